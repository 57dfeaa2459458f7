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

TermTable::TermTable() {
  leaf(TermKind::Unknown, 0);
  leaf(TermKind::Constant, AnyNumber);
}

TermId TermTable::add(Term New) {
  bool HasBase = New.Kind >= TermKind::Field && New.Kind <= TermKind::Beyond;
  New.Root = HasBase ? Terms[New.Base].Root : Terms.size();
  New.IsLatent = HasBase ? isLatent(New.Base) : New.Kind <= TermKind::Fresh;
  Terms.push_back(New);
  return Terms.size() - 1;
}

TermId TermTable::intern(Term New) {
  auto [Entry, IsNew] =
      Ids.try_emplace({std::uint64_t(New.Base) << 8 | std::uint8_t(New.Kind),
                       std::uint64_t(New.Id) << 32 | New.InnerField},
                      Terms.size());
  if (IsNew)
    add(New);
  return Entry->second;
}

TermId TermTable::heap(std::pair<std::uint64_t, std::uint64_t> Key,
                       SymbolId Holder) {
  auto [Entry, IsNew] = Objects.try_emplace(Key);
  if (IsNew) {
    Entry->second = leaf(TermKind::Heap, Holders.size());
    Holders.push_back(Holder);
  }
  return Entry->second;
}

TermId TermTable::field(TermId Object, std::uint32_t Outer,
                        std::uint32_t Inner) {
  assert(isAddress(Object));
  Term Whole = Terms[Object];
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
  std::uint8_t Depth = Terms[Address].Depth + 1;
  TermId Made = Address == Unknown || Depth > MaxDepth
                    ? beyond(Address)
                    : add({TermKind::Load, Depth, false, 0, 0, Address});
  return Terms[Address].Loaded = Made;
}

TermId TermTable::beyond(TermId Address) {
  TermId Root = Terms[Address].Root;
  if (Address != Unknown && !Terms[Root].Far) {
    TermId Made = add({TermKind::Beyond, MaxDepth + 1, false, 0, 0, Root});
    Terms[Root].Far = Made;
  }
  return Terms[Root].Far;
}

} // namespace firstuse
