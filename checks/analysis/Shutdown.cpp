//===- Shutdown.cpp - What main has already put right ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Shutdown.h"

using namespace llvm;

namespace firstuse {

Shutdown::Shutdown(ProgramEffects &Effects)
    : Effects(Effects), Exits(Effects.callsOf("exits")) {}

bool Shutdown::findTests(const Root &User, Effect Does) {
  Tested.clear();
  Exposed.clear();
  Goal = Does;
  // If we can't retrace the way, we can't tell that it is closed either.
  return reachesGoal(User, {}) && !Tested.empty();
}

bool Shutdown::closes(const Root &User, Effect Does,
                      function_ref<Reached()> Before) {
  Goal.reset();
  Budget = MaxCalls;
  HasEmptiedPart = false;
  Reached End = Before();
  Goal = Does;
  return HasEmptiedPart || (End && Budget > 0 && !reachesGoal(User, *End));
}

bool Shutdown::rulesOut(const Root &User, Effect Does, const Variable *Used) {
  if (User.Runs != Time::AfterLoad || !findTests(User, Does))
    return false;
  if (Used && Used->Destructor &&
      closes(User, Does, [&] { return run(*Used->Destructor, {}); }))
    return true;
  return isClosedByMains(User, Does);
}

bool Shutdown::isClosedByMains(const Root &User, Effect Does) {
  SmallVector<const Routine *> Mains;
  for (const Routine *Main : Effects.mains())
    if (Effects.Whole.runTogether(Main->File, User.file()))
      Mains.push_back(Main);
  if (Mains.empty())
    return false;
  Reached Start = firstValues(User.file(), /*WithLocals=*/false);
  for (TermId Cell : Tested) {
    SymbolId Holder = Effects.Graph.Terms.holderOf(Cell);
    if (Start && isChangedAside(Holder, /*AtLoad=*/true))
      Start->erase(Cell);
    if (isChangedAside(Holder, /*AtLoad=*/false))
      Exposed.push_back(Cell);
  }
  return Start && all_of(Mains, [&](const Routine *Main) {
           return closes(User, Does, [&] {
             Reached End = runMain(*Main, *Start);
             runEarlierExitCode(User, End);
             return End;
           });
         });
}

Shutdown::Reached Shutdown::firstValues(FileIndex File, bool WithLocals) {
  SetVector<const Variable *> Holders;
  Reached Start = State();
  for (TermId Cell : Tested)
    if (SymbolId Holder = Effects.Graph.Terms.holderOf(Cell); Holder != Absent)
      if (const Variable *Var = Effects.Whole.variable(Holder, File)) {
        Holders.insert(Var);
        (*Start)[Cell] = Unbuilt;
      }
  Goal.reset();
  Budget = MaxCalls;
  for (const Variable *Var : Holders)
    if (WithLocals || Var->Facts->Scope != StaticScope::Function)
      build(*Var, Start);
  return Start;
}

bool Shutdown::isAssigned(std::uint32_t Field) const {
  return any_of(Effects.Whole.routines(), [&](const Routine &Code) {
    return !Code.Owner && !Code.Body->Constructs &&
           any_of(Code.Body->Steps, [&](const Step &Action) {
             return Action.Kind == StepKind::Store &&
                    any_of(Action.operand(0),
                           [&](Source To) { return To.Field == Field; });
           });
  });
}

bool Shutdown::isOverwritten(TermId Cell) {
  TermTable &Terms = Effects.Graph.Terms;
  SymbolId Holder = Terms.holderOf(Cell);
  if (Terms.kind(Cell) != TermKind::Field)
    return Effects.phase(Time::AfterLoad).isHeld(Holder);
  bool IsBehind = Terms.kind(Terms.objectOf(Cell)) != TermKind::Static;
  return any_of(Effects.touches(Holder), [&](const auto &Each) {
    return Each.Does.Kind == EffectKind::Write &&
           Each.Does.Behind == IsBehind &&
           Each.Where.Action->Kind == StepKind::Write &&
           none_of(Each.Where.Action->Sources,
                   [](Source To) { return To.Field != 0; });
  });
}

bool Shutdown::isClosedAtFirst(const Root &User, Effect Does, bool WithLocals,
                               function_ref<void(TermId, State &)> Revise) {
  Reached Start = firstValues(User.file(), WithLocals);
  if (!Start || Budget == 0)
    return false;
  for (TermId Cell : Tested)
    Revise(Cell, *Start);
  Goal = Does;
  return !reachesGoal(User, *Start);
}

bool Shutdown::isSwitchedOff(const Root &User, Effect Does) {
  TermTable &Terms = Effects.Graph.Terms;
  auto ForgetChanged = [&](TermId Cell, State &Start) {
    if (Start.count(Cell) && (isEverChanged(Cell) || isOverwritten(Cell) ||
                              (Terms.kind(Cell) == TermKind::Field &&
                               isAssigned(Terms[Cell].InnerField))))
      Start.erase(Cell);
  };
  return findTests(User, Does) &&
         isClosedAtFirst(User, Does, /*WithLocals=*/true, ForgetChanged);
}

Shutdown::Reached Shutdown::runMain(const Routine &Main, const State &Start) {
  auto RunFrom = [&](const State &First) {
    Exited.reset();
    Reached End = run(Main, First);
    if (!CountsReturn)
      return Exited;
    merge(End, Exited);
    return End;
  };
  Assigned.clear();
  Reached End = RunFrom(Start);
  // If some code changes a cell and we did not see main do so, we have lost
  // the way there, and its first value tells nothing.
  State Certain = Start;
  for (TermId Cell : Tested)
    if (Start.count(Cell) && !Assigned.contains(Cell) && isEverChanged(Cell))
      Certain.erase(Cell);
  return Certain == Start ? End : RunFrom(Certain);
}

bool Shutdown::isEverChanged(TermId Cell) {
  TermTable &Terms = Effects.Graph.Terms;
  if (all_of(Effects.touches(Terms.holderOf(Cell)), [](const auto &Each) {
        return Each.Does.Kind == EffectKind::Read;
      }))
    return false;
  if (Terms.kind(Cell) != TermKind::Field)
    return true;
  // Effects are of whole objects, so the steps must tell the fields apart.
  if (!ChangedFields) {
    ChangedFields.emplace();
    for (const Routine &Code : Effects.Whole.routines())
      for (const Step &Action : Code.Body->Steps)
        for (const Source &From : Action.Sources)
          if (From.Field && Action.Kind != StepKind::Load &&
              (Action.Kind != StepKind::Store || From.Operand != 0))
            ChangedFields->insert(From.Field);
  }
  return ChangedFields->contains(Terms[Cell].InnerField);
}

void Shutdown::runEarlierExitCode(const Root &User, Reached &Now) {
  auto IsOrdered = [](const Variable *Var) {
    return Var && !Var->Facts->isLazy() &&
           Var->Facts->Defined == DefinitionKind::Single &&
           Var->Facts->Priority == DefaultPriority;
  };
  for (const Root &Other : Effects.exitRoots()) {
    // The end of a flag's own holder is a finding of its own, or comes later.
    auto Changes = [&](TermId Cell) {
      return Effects.Graph.Terms.holderOf(Cell) != Other.Code->Id &&
             mayWrite(Other, Cell);
    };
    bool IsLater = IsOrdered(Other.owner()) && IsOrdered(User.owner()) &&
                   Other.file() == User.file() && Other.owner() < User.owner();
    if (Now && Other.Code->Id != User.Code->Id && !IsLater &&
        any_of(Tested, Changes) &&
        Effects.Whole.runTogether(Other.file(), User.file()))
      merge(Now, run(*Other.Code, *Now));
  }
}

bool Shutdown::isChangedAside(SymbolId Holder, bool AtLoad) {
  const Program &Whole = Effects.Whole;
  SetVector<NodeId> Writers;
  for (EffectKind Kind : {EffectKind::Write, EffectKind::Escape})
    for (bool Behind : {false, true})
      for (const auto &Each : Effects.arrivalsAt({Kind, Holder, Behind}))
        if (Kind == EffectKind::Write || !Behind)
          Writers.insert(Each.From);
  for (size_t Next = 0; Next < Writers.size(); ++Next) {
    const Routine &Code = *Effects.Graph[Writers[Next]].Code;
    bool IsCalled = false;
    for (const auto &Each : Effects.arrivalsAt(Writers[Next])) {
      IsCalled |= Effects.Graph[Each.From].Code != &Code;
      Writers.insert(Each.From);
    }
    if (Writers[Next] == Code.Index && Code.Id != Holder &&
        (AtLoad ? Effects.isLoadRoot(Code)
                : !IsCalled && !Code.Owner &&
                      (Code.Body->Virtual || !Whole.mentions(Code.Id).empty())))
      return true;
  }
  return false;
}

bool Shutdown::reachesGoal(const Root &User, const State &Start) {
  HasReachedGoal = false;
  Budget = MaxCalls;
  run(*User.Code, Start);
  return HasReachedGoal || Budget == 0;
}

} // namespace firstuse
