//===- Term.cpp - Symbolic values -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Term.h"

using namespace llvm;

namespace firstuse {

bool ValueSet::insert(TermId New) {
  if (empty() || Sorted.back() < New) {
    Sorted.push_back(New);
    return true;
  }
  auto *Position = lower_bound(Sorted, New);
  if (*Position == New)
    return false;
  Sorted.insert(Position, New);
  return true;
}

bool ValueSet::insert(const ValueSet &More) {
  if (More.size() == 1)
    return insert(*More.begin());
  if (std::includes(begin(), end(), More.begin(), More.end()))
    return false;
  llvm::SmallVector<TermId, 64> Both;
  std::set_union(begin(), end(), More.begin(), More.end(),
                 std::back_inserter(Both));
  Sorted.assign(Both.begin(), Both.end());
  return true;
}

TermTable::TermTable() {
  leaf(TermKind::Unknown, 0);
  leaf(TermKind::Constant, AnyNumber);
}

TermId TermTable::intern(Term New) {
  auto [Entry, IsNew] =
      Ids.try_emplace({std::uint64_t(New.Base) << 8 | std::uint8_t(New.Kind),
                       std::uint64_t(New.Id) << 32 | New.InnerField},
                      Terms.size());
  if (IsNew) {
    bool HasBase = New.Kind >= TermKind::Field && New.Kind <= TermKind::Beyond;
    New.Root = HasBase ? Terms[New.Base].Root : Entry->second;
    Terms.push_back(New);
  }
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
    return intern({TermKind::Field, Whole.Depth, Outer, Inner, Object});
  if (Whole.InnerField & (FieldHasElements | FieldOfElement))
    Inner |= FieldOfElement;
  return intern({TermKind::Field, Whole.Depth, Whole.Id, Inner, Whole.Base});
}

TermId TermTable::load(TermId Address) {
  assert(isAddress(Address));
  if (Address == Unknown || Terms[Address].Depth >= MaxDepth)
    return beyond(Address);
  if (!Terms[Address].Loaded) {
    TermId Made = Terms.size();
    Terms.push_back({TermKind::Load, std::uint8_t(Terms[Address].Depth + 1), 0,
                     0, Address, Terms[Address].Root});
    Terms[Address].Loaded = Made;
  }
  return Terms[Address].Loaded;
}

TermId TermTable::beyond(TermId Address) {
  return Address == Unknown ? Unknown
                            : intern({TermKind::Beyond, MaxDepth + 1, 0, 0,
                                      Terms[Address].Root});
}

SymbolId TermTable::holderOf(TermId Id) const {
  Term Root = Terms[Terms[Id].Root];
  if (Root.Kind == TermKind::Heap)
    return Holders[Root.Id];
  return Root.Kind == TermKind::Static ? Root.Id : Absent;
}

} // namespace firstuse
