//===- LateCode.cpp - What may run at exit or on a signal -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/LateCode.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

LateCode::LateCode(Timeline &Times) : Times(Times), Whole(Times.program()) {
  std::vector<const Routine *> Roots, Entries;
  for (const Timeline::ExitRoot &Root : Times.exitRoots())
    Roots.push_back(Root.Code);
  AtExit = close(std::move(Roots), /*OnlyOpen=*/false);
  OnSignal = close(signalHandlers(), /*OnlyOpen=*/false);
  for (const Routine &Code : Whole.routines())
    if (Code.Body->Is == Function::Role::Ordinary && Times.isEntry(Code) &&
        Whole.symbol(Code.Id).Key != "main")
      Entries.push_back(&Code);
  for (const Variable &Var : Whole.variables())
    if (Var.Initializer && !Whole.symbol(Var.Id).Internal)
      Entries.push_back(Var.Initializer);
  FromOutside = close(std::move(Entries), /*OnlyOpen=*/true);
}

std::vector<const Routine *> LateCode::signalHandlers() const {
  NameSet Slots = catalogueList("signal-handlers");
  std::vector<const Routine *> Handlers;
  for (const Routine &Code : Whole.routines())
    for (const Step &Action : Code.Body->Steps) {
      if (Action.Is != Step::Kind::Store ||
          !Slots.contains(Whole.name(Whole.target({&Code, &Action}))))
        continue;
      for (Source From : Action.Sources)
        for (Value Handler : Times.flow().values(Code, From))
          if (Handler.Is == Value::Kind::Function)
            append_range(Handlers, Whole.callees(Handler.Id, Code.File));
    }
  return Handlers;
}

RoutineSet LateCode::close(std::vector<const Routine *> Pending,
                           bool OnlyOpen) const {
  RoutineSet Found;
  while (!Pending.empty()) {
    const Routine *Code = Pending.back();
    Pending.pop_back();
    if ((OnlyOpen && !Whole.isOpen(Code->File)) || !Found.insert(Code).second)
      continue;
    // In open code, whatever a pointer can lead to is an entry already.
    for (const Step &Action : Code->Body->Steps)
      addSuccessors({Code, &Action}, /*FollowPointers=*/!OnlyOpen, Pending);
  }
  return Found;
}

void LateCode::addSuccessors(Site Current, bool FollowPointers,
                             std::vector<const Routine *> &Successors) const {
  FileIndex File = Current.In->File;
  append_range(Successors, Times.flow().callees(Current));
  for (Source From : Current.At->Sources) {
    if (From.Is == Source::Kind::Function) {
      append_range(Successors, Whole.callees(Whole.id(File, From.Id), File));
    } else if (From.Is == Source::Kind::Address) {
      const Variable *Named = Whole.variable(Whole.id(File, From.Id), File);
      if (Named && Named->Initializer)
        Successors.push_back(Named->Initializer);
    } else if (Current.At->isDisposal()) {
      for (Value Held : Times.flow().values(*Current.In, From))
        if (Held.Is == Value::Kind::Object)
          if (SymbolId Destructor =
                  Whole.overrider(Held.Id, Whole.target(Current));
              Destructor != Absent)
            append_range(Successors, Whole.callees(Destructor, File));
    } else if (FollowPointers && From.Operand == 0 &&
               Current.At->Is == Step::Kind::IndirectCall) {
      for (Value Callee : Times.flow().values(*Current.In, From))
        if (Callee.Is == Value::Kind::Function)
          append_range(Successors, Whole.callees(Callee.Id, File));
    }
  }
}

Site LateCode::findUse(const RoutineSet &Code, const Variable &Var) const {
  auto Runs = [&](Site Where) {
    return Code.contains(Where.In) &&
           Whole.layout().shareProcess(Where.In->File, Var.File);
  };
  for (Site Where : Times.flow().mentions(Var.Id))
    if (Runs(Where))
      return Where;
  for (const FlowGraph::Touch &Use : Times.flow().touches(Var.Id))
    if (Runs(Use.Where))
      return Use.Where;
  return {};
}

Site LateCode::useAtThreadExit(const Variable &Var) const {
  std::vector<const Routine *> Roots;
  for (const Variable &Other : Whole.variables())
    if (Other.Facts->ThreadLocal && Other.Destructor && Other.Id != Var.Id)
      Roots.push_back(Other.Destructor);
  return findUse(close(std::move(Roots), /*OnlyOpen=*/false), Var);
}

bool LateCode::isExposed(const Variable &Var) const {
  bool IsInHeader = Var.Facts->Where.File != 0;
  bool CanBeNamed = Var.Facts->In != Static::Scope::Function &&
                    (IsInHeader || !Whole.symbol(Var.Id).Internal);
  return (CanBeNamed && Whole.isOpen(Var.File)) || findUse(FromOutside, Var);
}

} // namespace firstuse
