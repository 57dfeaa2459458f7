//===- OrderAtExit.cpp - The order of destruction -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"

using namespace llvm;

namespace firstuse {

std::vector<Order::Conflict> Order::lateUses() {
  std::vector<Conflict> Found;
  for (const Timeline::ExitRoot &Root : Times.exitRoots()) {
    const Reach &Path = Times.afterLoad(*Root.Code);
    for (const auto &[Id, Use] : Path.Uses) {
      if (!Use.touchesObject() || Id == Root.Code->Id)
        continue;
      const Variable *Var = Whole.variable(Id, Use.Where.In->File);
      if (Var && isSpoiledAtExit(*Var) &&
          Whole.layout().shareProcess(Var->File, Root.Code->File) &&
          !checksFlagOf(Path, Times.afterLoad(*Var->Destructor)) &&
          !outlives(*Var, Root))
        Found.push_back({Var, &Path, &Use, Root.Registration});
    }
  }
  return Found;
}

bool Order::isSpoiledAtExit(const Variable &Var) {
  if (!Var.Destructor)
    return false;
  const Reach &Path = Times.afterLoad(*Var.Destructor);
  Reach::Use Own = Path.Uses.lookup(Var.Id);
  return Own.Write || Own.WriteBehind || !Path.OutsideCalls.empty() ||
         !Path.UnknownCalls.empty();
}

bool Order::outlives(const Variable &Var, const Timeline::ExitRoot &Root) {
  const Routine &Code = *Root.Code;
  if (Var.Facts->isLazy() && isBuiltOnlyBy(Var, Code))
    return true;
  // A thread's objects all go before the first static does.
  bool EndsThread = Code.Owner && Code.Owner->Facts->ThreadLocal;
  if (EndsThread != Var.Facts->ThreadLocal)
    return EndsThread;
  if (Root.Registration)
    return isBuiltBefore(Var, Root.Registration);
  if (!Code.Owner)
    return outlivesExitFunction(Var, Code);

  const Variable &User = *Code.Owner;
  if (Var.Facts->isLazy() && User.Facts->Dynamic &&
      Times.afterLoad(*User.Initializer).Initialized.contains(Var.Id))
    return true;
  if (!User.Facts->isLazy())
    return isBuiltBefore(Var, turnOf(User));
  // A file's thread_locals are built together, in the order of definition.
  if (EndsThread && Var.File == User.File &&
      Var.Facts->In != Static::Scope::Function &&
      User.Facts->In != Static::Scope::Function)
    return &Var < &User;
  return all_of(Times.flow().callers(User.Id),
                [&](Site Build) { return isBuiltBefore(Var, Build); });
}

/// The loader runs these after all that was registered since main began. A
/// shared library's own globals come later still, unless a priority says not.
bool Order::outlivesExitFunction(const Variable &Var,
                                 const Routine &Function) const {
  if (Var.Facts->isLazy())
    return false;
  const Layout &Links = Whole.layout();
  if (!Links.shareBinary(Var.File, Function.File))
    return Links.loadsBefore(Var.File, Function.File);
  return Function.Body->Priority == DefaultPriority &&
         all_of(Links.binariesOf(Var.File).set_bits(), [&](unsigned Binary) {
           LinkUnit::Kind Is = Links.units()[Binary].Is;
           return Is == LinkUnit::Kind::SharedLibrary ||
                  Is == LinkUnit::Kind::Module;
         });
}

bool Order::isBuiltBefore(const Variable &Var, InitPosition Later) {
  if (!Var.Facts->isLazy())
    return doubt(Var, Later) == UnorderedReason::None;
  return any_of(rootsBuilding(Var.Id), [&](const Routine *Root) {
    return doubtOfTurn(turnOf(*Root), Later) == UnorderedReason::None;
  });
}

bool Order::isBuiltBefore(const Variable &Var, Site Later) {
  ArrayRef<const Routine *> EarlyRoots = rootsReaching(*Later.In);
  if (!Var.Facts->isLazy())
    return all_of(EarlyRoots, [&](const Routine *Root) {
      return !Whole.layout().shareProcess(Root->File, Var.File) ||
             isBuiltBefore(Var, turnOf(*Root));
    });

  // Every way to the step, from every entry, must pass the static first.
  SmallVector<Site> Pending{Later};
  RoutineSet Seen;
  while (!Pending.empty()) {
    Site Here = Pending.pop_back_val();
    const Routine &Code = *Here.In;
    if (!Whole.layout().shareProcess(Code.File, Var.File) ||
        isBuiltEarlierIn(Var, Here) || !Seen.insert(&Code).second)
      continue;
    if (Code.Body->Is == Function::Role::Initializer && Code.Id == Var.Id)
      return false;
    if (Times.isLoadRoot(Code)) {
      if (is_contained(EarlyRoots, &Code) && !isBuiltBefore(Var, turnOf(Code)))
        return false;
      continue;
    }
    if (Times.isEntry(Code) && !isBuiltAtLoad(Var, Code.File))
      return false;
    append_range(Pending, Times.callersOf(Code));
  }
  return true;
}

bool Order::isBuiltEarlierIn(const Variable &Var, Site Later) {
  const RoutineSet &Leading = buildersOf(Var);
  for (const Step *Action = Later.In->Body->Steps.data(); Action != Later.At;
       ++Action) {
    Site Here{Later.In, Action};
    if (Action->Failing)
      continue;
    if (Action->Is == Step::Kind::Initialize && Whole.target(Here) == Var.Id)
      return true;
    if (any_of(Times.flow().callees(Here),
               [&](const Routine *Callee) { return Leading.contains(Callee); }))
      return true;
  }
  return false;
}

bool Order::isBuiltAtLoad(const Variable &Var, FileIndex From) {
  return any_of(rootsBuilding(Var.Id), [&](const Routine *Root) {
    return Whole.layout().shareProcess(Root->File, From);
  });
}

/// Then it is first built during exit, and destroyed after \p Root returns.
bool Order::isBuiltOnlyBy(const Variable &Var, const Routine &Root) {
  return none_of(buildersOf(Var), [&](const Routine *Code) {
    bool IsRoot = Code == &Root || (Code->Owner && Code->Id == Root.Id);
    return !IsRoot && Whole.layout().shareProcess(Code->File, Root.File) &&
           (Times.isEntry(*Code) || Times.isLoadRoot(*Code));
  });
}

const RoutineSet &Order::buildersOf(const Variable &Var) {
  auto [Entry, IsNew] = Builders.try_emplace(Var.Id);
  RoutineSet &Found = Entry->second;
  SmallVector<Site> Pending;
  if (IsNew)
    append_range(Pending, Times.flow().callers(Var.Id));
  while (!Pending.empty())
    if (const Routine *Code = Pending.pop_back_val().In;
        Found.insert(Code).second)
      append_range(Pending, Times.callersOf(*Code));
  return Found;
}

void Order::indexLoadRoots() {
  if (std::exchange(IsIndexed, true))
    return;
  for (const Routine *Root : Times.loadRoots()) {
    const Reach &Path = Times.atLoad(*Root);
    for (const Routine *Code : make_first_range(Path.Routines))
      RootsOfCode[Code].push_back(Root);
    for (SymbolId Lazy : make_first_range(Path.Initialized))
      RootsOfLazy[Lazy].push_back(Root);
  }
}

ArrayRef<const Routine *> Order::rootsReaching(const Routine &Code) {
  indexLoadRoots();
  return listAt(RootsOfCode, &Code);
}

ArrayRef<const Routine *> Order::rootsBuilding(SymbolId Lazy) {
  indexLoadRoots();
  return listAt(RootsOfLazy, Lazy);
}

} // namespace firstuse
