//===- Term.cpp - Symbolic values -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Term.h"

using namespace llvm;

namespace firstuse {

bool ValueSet::insertWithin(TermId New) {
  auto *Position = lower_bound(Sorted, New);
  if (*Position == New)
    return false;
  Sorted.insert(Position, New);
  return true;
}

bool ValueSet::unite(const ValueSet &More) {
  if (empty()) {
    Sorted = More.Sorted;
    return !empty();
  }
  if (std::includes(begin(), end(), More.begin(), More.end()))
    return false;
  llvm::SmallVector<TermId, 64> Both;
  Both.resize_for_overwrite(size() + More.size());
  Sorted.assign(Both.begin(), std::set_union(begin(), end(), More.begin(),
                                             More.end(), Both.begin()));
  return true;
}

TermTable::TermTable(const TermTable *Shared) : Shared(Shared) {
  if (Shared) {
    SharedTerms = Shared->Terms.data();
    First = Shared->size();
    return;
  }
  leaf(TermKind::Unknown, 0);
  leaf(TermKind::Constant, AnyNumber);
}

TermId TermTable::add(Term New) {
  bool HasBase = New.Kind >= TermKind::Field && New.Kind <= TermKind::Beyond;
  New.Root = HasBase ? at(New.Base).Root : size();
  New.IsLatent = HasBase ? isLatent(New.Base) : New.Kind <= TermKind::Fresh;
  Terms.push_back(New);
  return size() - 1;
}

TermId TermTable::intern(Term New) {
  WordPair Key{std::uint64_t(New.Base) << 8 | std::uint8_t(New.Kind),
               std::uint64_t(New.Id) << 32 | New.InnerField};
  if (Shared && New.Base < First)
    if (auto Found = Shared->Ids.find(Key); Found != Shared->Ids.end())
      return Found->second;
  auto [Entry, IsNew] = Ids.try_emplace(Key, size());
  if (IsNew)
    add(New);
  return Entry->second;
}

TermId TermTable::addLinked(Term New, TermId Term::*Link) {
  if (New.Base < First)
    return intern(New);
  TermId Made = add(New);
  return Terms[New.Base - First].*Link = Made;
}

TermId TermTable::heap(WordPair Key, SymbolId Holder) {
  if (TermId Known = Shared ? Shared->Objects.lookup(Key) : 0)
    return Known;
  auto [Entry, IsNew] = Objects.try_emplace(Key, size());
  if (IsNew)
    add({TermKind::Heap, 0, false, Holder});
  return Entry->second;
}

TermId TermTable::field(TermId Object, std::uint32_t Outer,
                        std::uint32_t Inner) {
  assert(isAddress(Object));
  Term Whole = at(Object);
  if (Object == Unknown || Whole.Kind == TermKind::Beyond)
    return Object;
  if (Whole.Kind != TermKind::Field)
    return intern({TermKind::Field, Whole.Depth, false, Outer, Inner, Object});
  if (Whole.InnerField & (FieldHasElements | FieldOfElement))
    Inner |= FieldOfElement;
  return intern(
      {TermKind::Field, Whole.Depth, false, Whole.Id, Inner, Whole.Base});
}

TermId TermTable::addLoad(TermId Address) {
  assert(isAddress(Address));
  std::uint8_t Depth = at(Address).Depth + 1;
  if (Address == Unknown || Depth > MaxDepth)
    return beyond(Address);
  return addLinked({TermKind::Load, Depth, false, 0, 0, Address},
                   &Term::Loaded);
}

TermId TermTable::beyond(TermId Address) {
  TermId Root = at(Address).Root;
  if (Address == Unknown || at(Root).Far)
    return at(Root).Far;
  return addLinked({TermKind::Beyond, MaxDepth + 1, false, 0, 0, Root},
                   &Term::Far);
}

} // namespace firstuse
