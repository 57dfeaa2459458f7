//===- Timeline.cpp - What runs at load and at exit -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Timeline.h"

using namespace llvm;

namespace firstuse {

Timeline::Timeline(const Program &Whole) : Whole(Whole), Flow(Whole) {
  for (const Routine &Code : Whole.routines())
    if (isLoadRoot(Code))
      LoadRoots.push_back(&Code);
  findEarlyCode();
}

bool Timeline::isLoadRoot(const Routine &Code) const {
  return Code.Body->Is == Function::Role::RunsAtLoad ||
         (Code.Body->Is == Function::Role::Initializer &&
          Code.Owner->Facts->Dynamic && !Code.Owner->Facts->isLazy());
}

bool Timeline::isEntry(const Routine &Code) const {
  if (Code.Body->Is != Function::Role::Ordinary)
    return Code.Body->Is == Function::Role::Destructor ||
           Code.Body->Is == Function::Role::RunsAtExit;
  const Symbol &Name = Whole.symbol(Code.Id);
  return Name.Key == "main" || !Flow.mentions(Code.Id).empty() ||
         (Whole.isOpen(Code.File) &&
          (Code.Body->Virtual || (!Name.Internal && !Code.Body->Private)));
}

ArrayRef<Site> Timeline::callersOf(const Routine &Code) const {
  if (Code.Body->Is == Function::Role::Destructor)
    return {};
  return Flow.callers(Code.Id);
}

void Timeline::findEarlyCode() {
  std::vector<const Routine *> Pending = LoadRoots;
  for (const Variable &Var : Whole.variables())
    if (Var.Initializer && !Var.Facts->Dynamic)
      Pending.push_back(Var.Initializer);
  while (!Pending.empty()) {
    const Routine *Code = Pending.back();
    Pending.pop_back();
    if (!EarlyCode.insert(Code).second)
      continue;
    for (const Step &Action : Code->Body->Steps)
      if (Action.Is != Step::Kind::VirtualCall)
        append_range(Pending, Flow.callees({Code, &Action}));
  }
}

ArrayRef<Timeline::ExitRoot> Timeline::exitRoots() {
  if (ExitRoots)
    return *ExitRoots;
  ExitRoots.emplace();
  for (const Routine &Code : Whole.routines()) {
    if (Code.Body->Is == Function::Role::Destructor ||
        Code.Body->Is == Function::Role::RunsAtExit)
      ExitRoots->push_back({&Code, {}});
    for (const Step &Action : Code.Body->Steps) {
      if (Action.Is != Step::Kind::AtExit)
        continue;
      for (Source From : Action.Sources)
        for (Value Handler : Flow.values(Code, From))
          if (Handler.is(Value::Kind::Function))
            for (const Routine *Body : Whole.callees(Handler.Id, Code.File))
              ExitRoots->push_back({Body, {&Code, &Action}});
    }
  }
  return *ExitRoots;
}

const Reach &Timeline::reach(const Routine &Root, bool AtLoad) {
  std::unique_ptr<Reach> &Known = Reaches[{&Root, AtLoad}];
  if (!Known)
    Known = std::make_unique<Reach>(solve(Root, AtLoad, {}));
  return *Known;
}

Reach Timeline::solve(const Routine &Root, bool AtLoad, ReachOptions Options) {
  auto Initial = [&](const Variable &Var, SymbolId Slot) -> const ValueSet * {
    if (!Var.Initializer || Var.Initializer == &Root)
      return nullptr;
    auto Known = Reaches.find({Var.Initializer, true});
    if (Known != Reaches.end() && !Known->second)
      return nullptr;
    const auto &Slots = atLoad(*Var.Initializer).Slots;
    auto Found = Slots.find(Slot);
    return Found == Slots.end() || Found->second.empty() ? nullptr
                                                         : &Found->second;
  };
  auto Earlier = [&](SymbolId Slot) -> const ValueSet & {
    auto [Entry, IsNew] = SlotContents.try_emplace({Slot, Root.File, AtLoad});
    if (IsNew)
      Entry->second =
          Flow.contents(Slot, Root.File, AtLoad ? &EarlyCode : nullptr);
    return Entry->second;
  };
  auto IsRefilled = [&](const Variable &Var) {
    return Flow.isChangedDirectly(Var.Id);
  };
  Options.IsRefilled = IsRefilled;
  Options.Initial = Initial;
  Options.Earlier = Earlier;
  return findReach(Whole, Root, Options);
}

bool Timeline::isDeviceCall(SymbolId Callee) const {
  Symbol::Category Is = Whole.symbol(Callee).Is;
  return Is == Symbol::Category::DeviceApi ||
         Is == Symbol::Category::DeviceWrapper ||
         Is == Symbol::Category::Kernel;
}

std::optional<Reach::OutsideCall>
Timeline::deviceCall(const Reach &Path) const {
  for (const Reach::OutsideCall &Call : Path.OutsideCalls)
    if (isDeviceCall(Call.Callee))
      return Call;
  return std::nullopt;
}

} // namespace firstuse
