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

const Symbol &Summary::symbol(Digest Id) const { return Storage->symbol(Id); }

Manifest manifestOf(const Summary &Facts) {
  Manifest Made{Facts, {}};
  auto List = [&](const auto &Items) {
    for (const auto *Item : Items)
      Made.Entries.push_back(Item->Id);
  };
  List(Facts.Symbols);
  List(Facts.Statics);
  List(Facts.Functions);
  List(Facts.Classes);
  return Made;
}

Summary Pool::summarize(FileFacts Own, Pack Definitions) {
  Manifest Listed{std::move(Own), {}};
  auto List = [&](auto &Items) {
    for (auto &Item : Items) {
      // A symbol has its digest already, since definitions name it by that.
      if (!Item.Id)
        Item.Id = digestOf(toBytes(Item));
      Listed.Entries.push_back(Item.Id);
    }
  };
  std::apply([&](auto &...Lists) { (List(Lists), ...); }, Definitions.fields());
  auto Made = std::make_shared<Pool>();
  Made->add(std::move(Definitions));
  return cantFail(Made->resolve(std::move(Listed)));
}

void Pool::add(Pack More) {
  auto Take = [&](auto &Items, auto &Kept) {
    for (auto &Item : Items)
      if (auto [Entry, IsNew] = Entries.try_emplace(Item.Id); IsNew)
        Entry->second = &std::as_const(Kept.emplace_back(std::move(Item)));
  };
  Take(More.Symbols, Symbols);
  Take(More.Statics, Statics);
  Take(More.Functions, Functions);
  Take(More.Classes, Classes);
}

Expected<Summary> Pool::resolve(Manifest Stored) const {
  Summary Made{std::move(Stored.Own), shared_from_this()};
  for (Digest Id : Stored.Entries) {
    auto Entry = Entries.lookup(Id);
    if (!Entry)
      return createStringError("a definition that it lists is missing");
    if (const auto *Named = dyn_cast<const Symbol *>(Entry))
      Made.Symbols.push_back(Named);
    else if (const auto *Variable = dyn_cast<const Static *>(Entry))
      Made.Statics.push_back(Variable);
    else if (const auto *Body = dyn_cast<const Function *>(Entry))
      Made.Functions.push_back(Body);
    else
      Made.Classes.push_back(cast<const Class *>(Entry));
  }
  return Made;
}

Pack Pool::pack(ArrayRef<Digest> Wanted) const {
  Summary Listed = cantFail(resolve({{}, Wanted}));
  Pack Made;
  append_range(Made.Symbols, make_pointee_range(Listed.Symbols));
  append_range(Made.Statics, make_pointee_range(Listed.Statics));
  append_range(Made.Functions, make_pointee_range(Listed.Functions));
  append_range(Made.Classes, make_pointee_range(Listed.Classes));
  return Made;
}

} // namespace firstuse
