//===- FrameMemory.cpp - Loads, stores and accesses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Frame.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace firstuse {

TermId Frame::object(std::uint64_t Origin, std::uint64_t Step) {
  auto [Entry, IsNew] = ObjectTerms.try_emplace({Step, Origin});
  if (IsNew) {
    Entry->second = Terms.leaf(TermKind::Fresh, Objects.size());
    Objects.push_back({Entry->first});
  }
  return Entry->second;
}

Frame::Object *Frame::freshObject(TermId Address) {
  Term Whole = Terms[Terms.objectOf(Address)];
  return Whole.Kind == TermKind::Fresh ? &Objects[Whole.Id] : nullptr;
}

bool Frame::isLost(TermId Object) const {
  TermKind Form = Terms.kind(Object);
  return Form == TermKind::Unknown || Form == TermKind::Beyond ||
         (Form == TermKind::Load && Graph.isInOpaqueStatic(Object));
}

ValueSet Frame::fields(const ValueSet &Wholes, std::uint32_t Outer,
                       std::uint32_t Inner) {
  ValueSet Parts;
  for (TermId Each : Wholes)
    if (Terms.isAddress(Each))
      Parts.insert(Terms.field(Each, Outer, Inner));
  return Parts;
}

ValueSet Frame::load(const ValueSet &Addresses) {
  ValueSet Values;
  for (TermId Address : Addresses) {
    Object *Own = freshObject(Address);
    if (Terms.isAddress(Address) && (!Own || Own->IsShared))
      Values.insert(Graph.isInOpaqueStatic(Address) ? Terms.beyond(Address)
                                                    : Terms.load(Address));
    if (!Own)
      continue;
    Own->WasRead = true;
    Values.insert(read(Cells[Address]));
    // Memory keeps no numbers, so any cell may be null.
    Values.insert(Own->HasEscaped ? TermTable::Unknown : TermTable::Any);
  }
  bound(Values);
  return Values;
}

void Frame::store(const ValueSet &Addresses, const ValueSet &Given,
                  const Occasion &At) {
  ValueSet Values;
  for (TermId Each : Given)
    if (Terms.kind(Each) != TermKind::Constant)
      Values.insert(Each);
  if (Values.empty())
    return;
  for (TermId Address : Addresses) {
    if (Object *Own = freshObject(Address)) {
      Slot &Cell = Cells[Address];
      if (Cell.Values.empty())
        Own->Cells.push_back(Address);
      write(Cell, Values);
      if (Own->IsShared)
        share(Values);
      if (Own->HasEscaped)
        escape(Values, At);
    } else if (Address == TermTable::Unknown ||
               Terms.kind(Address) == TermKind::Beyond ||
               Graph.isInOpaqueStatic(Address)) {
      escape(Values, At);
    } else if (Terms.isLatent(Address)) {
      addLatent({OperationKind::Store, false, Absent, Address, {Values}}, At);
    } else if (Terms.isAddress(Address)) {
      storeInStatic(Address, Values, At);
    }
  }
}

void Frame::storeInStatic(TermId Address, const ValueSet &Values,
                          const Occasion &At) {
  ValueSet Now, Later;
  bool Waits = Terms.holderOf(Address) != Absent || At.Age < MaxAge;
  for (TermId Each : Values)
    (Waits && Terms.isLatent(Each) && !freshObject(Each) ? Later : Now)
        .insert(Each);
  if (!Later.empty())
    addLatent({OperationKind::Store, false, Absent, Address, {Later}}, At);
  if (!Now.empty())
    addDeferred({OperationKind::Store,
                 false,
                 Absent,
                 Address,
                 {ground(Now, Terms.holderOf(Address), At)}},
                At);
}

bool Frame::hasOneTarget(const ValueSet &Addresses) const {
  std::optional<TermId> Only;
  for (TermId Each : Addresses) {
    // These only go beside an address.
    if (Terms.kind(Each) == TermKind::Class ||
        Terms.kind(Each) == TermKind::Disposer)
      continue;
    if (Only && *Only != Terms.objectOf(Each))
      return false;
    Only = Terms.objectOf(Each);
  }
  return true;
}

void Frame::access(OperationKind Kind, const ValueSet &Addresses,
                   const Occasion &Surely) {
  if (Kind != OperationKind::Escape && !isRecording())
    return;
  // A pointer that may be one of several is not sure to be any of them.
  std::optional<Occasion> Weaker;
  const Occasion &At = Addresses.size() < 2 || hasOneTarget(Addresses)
                           ? Surely
                           : Weaker.emplace(Surely.weakened());
  EffectKind Made = Kind == OperationKind::Read    ? EffectKind::Read
                    : Kind == OperationKind::Write ? EffectKind::Write
                                                   : EffectKind::Escape;
  for (TermId Address : Addresses) {
    if (!Terms.isAddress(Address))
      continue;
    TermId Subject = Terms.objectOf(Address);
    if (Object *Own = freshObject(Subject)) {
      if (Kind == OperationKind::Escape)
        escapeObject(*Own, At);
      continue;
    }
    if (Terms.isLatent(Subject)) {
      addLatent({Kind, false, Absent, Subject}, At);
      continue;
    }
    TermKind Form = Terms.kind(Subject);
    if (SymbolId Holder = Terms.holderOf(Subject);
        Holder != Absent && Holder != Building)
      addEffect({Made, Holder, /*Behind=*/Form != TermKind::Static}, At);
    if (isLost(Subject) && Kind != OperationKind::Escape)
      addEffect({Kind == OperationKind::Read ? EffectKind::UnknownRead
                                             : EffectKind::UnknownWrite},
                At);
    else if (Form == TermKind::Load ||
             (Kind == OperationKind::Escape && Form != TermKind::Unknown))
      addDeferred({Kind, false, Building, Subject}, At);
  }
}

void Frame::escapeObject(Object &First, const Occasion &At) {
  ValueSet Held;
  forEachReachable(ObjectTerms.at(First.Key), [&](Object &Each) {
    if (std::exchange(Each.EscapeRecorded, true))
      return false;
    NeedsPass |= !std::exchange(Each.HasEscaped, true) && Each.WasRead;
    for (TermId Cell : Each.Cells)
      for (TermId Value : Cells[Cell].Values)
        if (!freshObject(Value))
          Held.insert(Value);
    return true;
  });
  escape(Held, At);
}

void Frame::forEachReachable(const ValueSet &Values,
                             function_ref<bool(Object &)> Visit) {
  for (SmallVector<TermId> Pending(Values.begin(), Values.end());
       !Pending.empty();) {
    Object *Own = freshObject(Terms[Pending.pop_back_val()].Root);
    if (Own && Visit(*Own))
      for (TermId Cell : Own->Cells)
        append_range(Pending, Cells[Cell].Values);
  }
}

ValueSet Frame::contentsOf(const ValueSet &Values) {
  ValueSet Held;
  SmallPtrSet<const Object *, 8> Seen;
  forEachReachable(Values, [&](Object &Each) {
    if (!Seen.insert(&Each).second)
      return false;
    for (TermId Cell : Each.Cells)
      for (TermId Value : Cells[Cell].Values)
        if (!freshObject(Value))
          Held.insert(Value);
    return true;
  });
  return Held;
}

void Frame::share(const ValueSet &Values) {
  forEachReachable(Values, [&](Object &Each) {
    if (std::exchange(Each.IsShared, true))
      return false;
    NeedsPass |= Each.WasRead;
    return true;
  });
}

ValueSet Frame::ground(const ValueSet &Values, SymbolId Holder,
                       const Occasion &At) {
  ValueSet Kept;
  for (TermId Each : Values) {
    if (!Terms.isLatent(Each)) {
      Kept.insert(Each);
    } else if (freshObject(Each) && MayPublish &&
               (Holder != Absent || mayLend())) {
      Publishing.emplace_back(Each, Holder);
    } else {
      escape(Each, At);
      Kept.insert(TermTable::Unknown);
    }
  }
  return Kept;
}

} // namespace firstuse
