//===- Pool.cpp - Each definition once ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Pool.h"
#include "checks/model/Serialize.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse {

Digest digestOf(StringRef Bytes) { return (xxh3_64bits(Bytes) >> 2) + 1; }

const Symbol &Summary::symbol(Digest Id) const {
  return *cast<const Symbol *>(Storage->find(Id));
}

const std::string &Summary::path(Point Where) const {
  return cast<const FileName *>(Storage->find(Where.File))->Path;
}

Manifest manifestOf(const Summary &Facts) {
  Manifest Made{Facts, {}};
  auto List = [&](const auto &Items) {
    for (const auto *Item : Items)
      Made.Entries.push_back(Item->Id);
  };
  List(Facts.Files);
  List(Facts.Symbols);
  List(Facts.Statics);
  List(Facts.Functions);
  List(Facts.Classes);
  return Made;
}

std::vector<Pool::Entry> Pool::add(Pack More) {
  std::vector<Entry> All;
  More.forEach([&](auto &Item) {
    // Symbols and files have theirs already, since definitions name them so.
    if (!Item.Id)
      Item.Id = digestOf(toBytes(Item));
    Entry Found = find(Item.Id);
    if (!Found) {
      auto &List = std::get<std::deque<std::decay_t<decltype(Item)>>>(Kept);
      const auto &New = List.emplace_back(std::move(Item));
      Found = Entries[New.Id] = &New;
    }
    All.push_back(Found);
  });
  return All;
}

Pool::Entry Pool::find(Digest Id) const {
  Entry Found = Entries.lookup(Id);
  return !Found && Below ? Below->find(Id) : Found;
}

Expected<Summary> Pool::resolve(Manifest Stored) const {
  std::vector<Entry> Listed;
  Listed.reserve(Stored.Entries.size());
  for (Digest Id : Stored.Entries)
    if (!Listed.emplace_back(find(Id)))
      return createStringError("a definition that it lists is missing");
  return resolve(std::move(Stored.Own), Listed);
}

template <typename T>
static std::vector<const T *> entriesOfKind(ArrayRef<Pool::Entry> All) {
  std::vector<const T *> Found;
  // A large program has millions of these, so none has room to spare.
  Found.reserve(count_if(All, IsaPred<const T *>));
  for (Pool::Entry Each : All)
    if (const auto *Item = dyn_cast<const T *>(Each))
      Found.push_back(Item);
  return Found;
}

Summary Pool::resolve(FileFacts Own, ArrayRef<Entry> Listed) const {
  return {std::move(Own),
          shared_from_this(),
          entriesOfKind<FileName>(Listed),
          entriesOfKind<Symbol>(Listed),
          entriesOfKind<Static>(Listed),
          entriesOfKind<Function>(Listed),
          entriesOfKind<Class>(Listed)};
}

Pack Pool::pack(ArrayRef<Digest> Wanted) const {
  Summary Listed = cantFail(resolve({{}, Wanted}));
  Pack Made;
  append_range(Made.Files, make_pointee_range(Listed.Files));
  append_range(Made.Symbols, make_pointee_range(Listed.Symbols));
  append_range(Made.Statics, make_pointee_range(Listed.Statics));
  append_range(Made.Functions, make_pointee_range(Listed.Functions));
  append_range(Made.Classes, make_pointee_range(Listed.Classes));
  return Made;
}

Summary emptySummary(const std::string &Source) {
  auto Storage = std::make_shared<Pool>();
  Digest Key = digestOf(Source);
  return Storage->resolve({Key}, Storage->add({{{Key, Source}}}));
}

} // namespace firstuse
