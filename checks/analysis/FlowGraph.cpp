//===- FlowGraph.cpp - Where values can go, on any path -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/FlowGraph.h"
#include <deque>
#include <set>

using namespace llvm;

namespace firstuse {

static bool isOwnedBy(const Routine &Code, SymbolId Static) {
  return Code.Owner && Code.Id == Static;
}

FlowGraph::FlowGraph(const Program &Whole) : Whole(Whole) {
  for (const Routine &Code : Whole.routines()) {
    FirstLocal.push_back(NodeCount);
    NodeCount += Code.Body->Locals;
  }
  for (const Routine &Code : Whole.routines())
    for (const Step &Action : Code.Body->Steps)
      add({&Code, &Action});
}

FlowGraph::Node FlowGraph::slot(SymbolId Slot) {
  auto [Entry, IsNew] = Slots.try_emplace(Slot, NodeCount);
  NodeCount += IsNew;
  if (IsNew && Whole.definitions(Slot).empty())
    SharedSlots.insert(Entry->second);
  return Entry->second;
}

void FlowGraph::add(Site Where) {
  const Routine &In = *Where.In;
  const Step &Action = *Where.At;
  for (Source From : Action.Sources)
    if (From.Is == Source::Kind::Address || From.Is == Source::Kind::Function)
      Mentions[Whole.id(In.File, From.Id)].push_back(Where);

  switch (Action.Is) {
  case Step::Kind::Fetch:
  case Step::Kind::FetchHolder:
    if (Action.Target != Absent)
      connect(In, slot(Whole.target(Where)), local(In, Action.Result),
              Step::Kind::Copy);
    [[fallthrough]];
  case Step::Kind::Copy:
  case Step::Kind::Hold:
    for (Source From : Action.Sources) {
      flow(In, From, local(In, Action.Result), Action.Is);
      if (Action.Result == ResultLocal && In.Body->ReturnsMutable &&
          Whole.isOpen(In.File) && !Whole.symbol(In.Id).Internal)
        sink(Where, From, /*Changes=*/true);
    }
    return;
  case Step::Kind::Store:
    for (Source From : Action.Sources)
      flow(In, From, slot(Whole.target(Where)), Step::Kind::Copy);
    return;
  case Step::Kind::Read:
  case Step::Kind::Write:
    for (Source From : Action.Sources)
      sink(Where, From, Action.Is == Step::Kind::Write);
    return;
  case Step::Kind::Initialize:
    Callers[Whole.target(Where)].push_back(Where);
    return;
  case Step::Kind::Call:
  case Step::Kind::VirtualCall:
  case Step::Kind::IndirectCall:
    return addCall(Where);
  case Step::Kind::AtExit:
    return;
  }
}

void FlowGraph::addCall(Site Where) {
  const Routine &In = *Where.In;
  const Step &Call = *Where.At;
  // By its slot alone, it would lead to the destructor of every callable.
  if (Call.isDisposal())
    return;
  if (Call.Is == Step::Kind::Call)
    Callers[Whole.target(Where)].push_back(Where);
  else if (Call.Is == Step::Kind::VirtualCall)
    for (SymbolId Overrider : Whole.overriders(Whole.target(Where)))
      Callers[Overrider].push_back(Where);

  SmallVector<const Routine *, 2> Callees = callees(Where);
  if (Callees.empty() && !Call.Optional)
    for (Source From : Call.Sources)
      if (Call.Is != Step::Kind::IndirectCall || From.Operand != 0)
        sink(Where, From, /*Changes=*/true);
  for (const Routine *Callee : Callees) {
    for (Source From : Call.Sources)
      if (ThisLocal + From.Operand < Callee->Body->Locals)
        flow(In, From, local(*Callee, ThisLocal + From.Operand),
             Step::Kind::Copy);
    if (Call.Result != Absent)
      connect(In, local(*Callee, ResultLocal), local(In, Call.Result),
              Step::Kind::Copy);
  }
}

SmallVector<const Routine *, 2> FlowGraph::callees(Site Call) const {
  SmallVector<const Routine *, 2> Found;
  FileIndex From = Call.In->File;
  if (Call.At->Is == Step::Kind::Call) {
    append_range(Found, Whole.callees(Whole.target(Call), From));
  } else if (Call.At->Is == Step::Kind::VirtualCall && !Call.At->isDisposal()) {
    for (SymbolId Overrider : Whole.overriders(Whole.target(Call)))
      append_range(Found, Whole.callees(Overrider, From));
  } else if (Call.At->Is == Step::Kind::Initialize) {
    const Variable *Var = Whole.variable(Whole.target(Call), From);
    if (Var && Var->Initializer)
      Found.push_back(Var->Initializer);
  }
  return Found;
}

void FlowGraph::flow(const Routine &In, Source From, Node To,
                     Step::Kind Action) {
  if (From.Is == Source::Kind::Local)
    return connect(In, local(In, From.Id), To, Action);
  if (From.Is == Source::Kind::Constant)
    return;
  std::optional<Value> Result = Value::of(Whole, In.File, From).after(Action);
  if (!Result)
    return;
  Origins[To].push_back({*Result, &In});
  if (From.Is == Source::Kind::Address && !isOwnedBy(In, Result->Id))
    Seeds[Result->Id].push_back({To, *Result});
}

void FlowGraph::connect(const Routine &In, Node From, Node To,
                        Step::Kind Action) {
  Forward[From].push_back({To, Action, &In});
  Backward[To].push_back({From, Action, &In});
}

void FlowGraph::sink(Site Where, Source From, bool Changes) {
  Touch Use{Where, Changes, /*Behind=*/false};
  if (From.Is == Source::Kind::Local)
    Sinks[local(*Where.In, From.Id)].push_back(Use);
  else if (From.Is == Source::Kind::Address &&
           !isOwnedBy(*Where.In, Whole.id(Where.In->File, From.Id)))
    DirectTouches[Whole.id(Where.In->File, From.Id)].push_back(Use);
}

ValueSet FlowGraph::contents(SymbolId Slot, FileIndex From,
                             const RoutineSet *Only) const {
  auto Start = Slots.find(Slot);
  return Start == Slots.end() ? ValueSet() : origins(Start->second, From, Only);
}

ValueSet FlowGraph::values(const Routine &Code, Source From) const {
  if (From.Is == Source::Kind::Local)
    return origins(local(Code, From.Id), Code.File, nullptr);
  ValueSet One;
  One.insert(Value::of(Whole, Code.File, From));
  return One;
}

ValueSet FlowGraph::origins(Node Start, FileIndex From,
                            const RoutineSet *Only) const {
  auto Runs = [&](const Routine *Code) {
    return (!Only || Only->contains(Code)) &&
           Whole.layout().shareProcess(Code->File, From);
  };

  // Walking backwards, we meet the steps that a value went through last first.
  // What they add up to is whether the value must be held here, and whether it
  // is held when it arrives.
  enum Form : std::uint8_t { AsItIs, Wrapped, Unwrapped, StillWrapped };
  ValueSet Found;
  std::vector<std::pair<Node, Form>> Pending{{Start, AsItIs}};
  DenseSet<std::pair<Node, unsigned>> Seen;
  while (!Pending.empty()) {
    auto [Here, Becomes] = Pending.back();
    Pending.pop_back();
    if (!Seen.insert({Here, Becomes}).second)
      continue;
    for (const Origin &Made : listAt(Origins, Here)) {
      bool NeedsHeld = Becomes == Unwrapped || Becomes == StillWrapped;
      if (Runs(Made.In) && (Made.Is.Held || !NeedsHeld))
        Found.insert({Made.Is.Is,
                      Becomes == AsItIs ? Made.Is.Held : Becomes != Unwrapped,
                      Made.Is.Id});
    }
    for (const Edge &Before : listAt(Backward, Here)) {
      if (!Runs(Before.In))
        continue;
      Form Earlier = Becomes;
      if (Before.Action == Step::Kind::Hold)
        Earlier = Becomes == Unwrapped ? AsItIs : Wrapped;
      else if (Before.Action == Step::Kind::FetchHolder)
        Earlier = Becomes == Unwrapped ? Unwrapped : StillWrapped;
      else if (Before.Action == Step::Kind::Fetch && Becomes == AsItIs)
        Earlier = Unwrapped;
      else if (Before.Action == Step::Kind::Fetch && Becomes == Wrapped)
        Earlier = StillWrapped;
      else if (Before.Action == Step::Kind::Fetch)
        continue;
      Pending.emplace_back(Before.Other, Earlier);
    }
  }
  return Found;
}

const std::vector<FlowGraph::Touch> &FlowGraph::touches(SymbolId Static) const {
  auto [Entry, IsNew] = KnownTouches.try_emplace(Static);
  if (IsNew)
    Entry->second = findTouches(Static, /*ThroughObjects=*/true);
  return Entry->second;
}

bool FlowGraph::isChangedDirectly(SymbolId Static) const {
  auto [Entry, IsNew] = KnownChanged.try_emplace(Static);
  if (IsNew)
    Entry->second = any_of(
        findTouches(Static, /*ThroughObjects=*/false), [](const Touch &Use) {
          return Use.Changes && Use.Where.At->Is != Step::Kind::Copy;
        });
  return Entry->second;
}

std::vector<FlowGraph::Touch>
FlowGraph::findTouches(SymbolId Static, bool ThroughObjects) const {
  std::vector<Touch> Found;
  append_range(Found, listAt(DirectTouches, Static));
  // Breadth first, so that the nearest touch is the one that a message names.
  std::deque<std::pair<Node, Value>> Pending;
  append_range(Pending, listAt(Seeds, Static));
  std::set<std::pair<Node, Value>> Seen;
  for (; !Pending.empty(); Pending.pop_front()) {
    auto [Here, Carried] = Pending.front();
    if ((!ThroughObjects && SharedSlots.contains(Here)) ||
        !Seen.insert(Pending.front()).second)
      continue;
    if (!Carried.Held)
      for (const Touch &Use : listAt(Sinks, Here))
        Found.push_back(
            {Use.Where, Use.Changes, Carried.Is == Value::Kind::Behind});
    for (const Edge &Next : listAt(Forward, Here))
      if (std::optional<Value> Result = Carried.after(Next.Action))
        Pending.emplace_back(Next.Other, *Result);
  }
  return Found;
}

ArrayRef<Site> FlowGraph::mentions(SymbolId Id) const {
  return listAt(Mentions, Id);
}

ArrayRef<Site> FlowGraph::callers(SymbolId Id) const {
  return listAt(Callers, Id);
}

} // namespace firstuse
