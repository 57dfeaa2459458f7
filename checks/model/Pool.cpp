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

std::vector<Digest> Pack::ids() const {
  std::vector<Digest> All;
  auto List = [&](const auto &Items) {
    for (const auto &Item : Items)
      All.push_back(Item.Id);
  };
  List(Files);
  List(Symbols);
  List(Statics);
  List(Functions);
  List(Classes);
  return All;
}

Manifest manifestOf(const Summary &Facts) {
  Manifest Made{Facts, {}};
  auto List = [&](const auto &Items) {
    for (const auto *Item : Items)
      Made.Entries.push_back(Item->Id);
  };
  List(Facts.Files);
  List(Facts.Symbols);
  sort(drop_begin(Made.Entries, Facts.Files.size()));
  List(Facts.Statics);
  List(Facts.Functions);
  List(Facts.Classes);
  return Made;
}

template <typename T>
void Pool::add(std::vector<T> &Items, std::vector<Entry> &All) {
  size_t NewCount = 0;
  for (T &Item : Items) {
    // Symbols and files have theirs already, since definitions name them so.
    if (!Item.Id)
      Item.Id = digestOf(toBytes(Item));
    NewCount += !find(Item.Id);
  }
  std::vector<T> New;
  New.reserve(NewCount);
  for (T &Item : Items) {
    Entry Found = find(Item.Id);
    if (!Found) {
      const T &Own = New.emplace_back(std::move(Item));
      Found = Entries[Own.Id] = &Own;
    }
    All.push_back(Found);
  }
  Items = std::move(New);
}

std::vector<Pool::Entry> Pool::add(Pack More) {
  std::vector<Entry> All;
  std::apply([&](auto &...Lists) { (add(Lists, All), ...); }, More.fields());
  Kept.push_back(std::move(More));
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
  // Symbols have no order, and that of their addresses makes long runs.
  auto Symbols = find_if(Listed, IsaPred<const Symbol *>);
  llvm::sort(Symbols,
             std::find_if_not(Symbols, Listed.end(), IsaPred<const Symbol *>));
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
          RunList<const Symbol *>(entriesOfKind<Symbol>(Listed)),
          entriesOfKind<Static>(Listed),
          RunList<const Function *>(entriesOfKind<Function>(Listed)),
          entriesOfKind<Class>(Listed)};
}

template <typename T>
static void copyOfKind(ArrayRef<Pool::Entry> All, std::vector<T> &Into) {
  for (const T *Item : entriesOfKind<T>(All))
    Into.push_back(*Item);
}

Pack Pool::pack(ArrayRef<Digest> Wanted) const {
  std::vector<Entry> Listed;
  for (Digest Id : Wanted)
    Listed.push_back(find(Id));
  Pack Made;
  std::apply([&](auto &...Lists) { (copyOfKind(Listed, Lists), ...); },
             Made.fields());
  // A file that has one member of a class tends to have the next.
  sort(Made.Symbols, [](const Symbol &A, const Symbol &B) {
    return std::tie(A.Key, A.Id) < std::tie(B.Key, B.Id);
  });
  return Made;
}

Summary emptySummary(const std::string &Source) {
  auto Storage = std::make_shared<Pool>();
  Digest Key = digestOf(Source);
  return Storage->resolve({Key}, Storage->add({{{Key, Source}}}));
}

} // namespace firstuse
