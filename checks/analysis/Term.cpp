//===- Term.cpp - Symbolic values -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Term.h"

using namespace llvm;

namespace firstuse {

bool ValueSet::insert(TermId New) {
  auto *Position = lower_bound(Sorted, New);
  if (Position != Sorted.end() && *Position == New)
    return false;
  Sorted.insert(Position, New);
  return true;
}

bool ValueSet::insert(const ValueSet &More) {
  size_t Before = size();
  if (empty())
    Sorted = More.Sorted;
  else if (this != &More)
    for (TermId New : More)
      insert(New);
  return size() != Before;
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
  if (Whole.Kind == TermKind::Field)
    return intern({TermKind::Field, Whole.Depth, Whole.Id, Inner, Whole.Base});
  return intern({TermKind::Field, Whole.Depth, Outer, Inner, Object});
}

TermId TermTable::load(TermId Address) {
  assert(isAddress(Address));
  if (Address == Unknown || Terms[Address].Depth >= MaxDepth)
    return beyond(Address);
  return intern(
      {TermKind::Load, std::uint8_t(Terms[Address].Depth + 1), 0, 0, Address});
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
