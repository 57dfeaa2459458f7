//===- ShutdownHandles.cpp - Objects that may have been reset -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"
#include "checks/analysis/Shutdown.h"
#include "checks/model/CatalogueList.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

/// How many of the functions that change a static are tried as its cleaner.
constexpr unsigned MaxCleaners = 64;

bool Shutdown::usesRuntime(const Routine &Code) {
  return any_of(Effects.effectsOf(Effects.rootOf(Code, Time::AfterLoad),
                                  Paths::WithoutFailures),
                [&](Effect Each) {
                  bool Calls = Each.Kind == EffectKind::Call ||
                               Each.Kind == EffectKind::UnknownCall;
                  return (Calls &&
                          (Each.Id == Absent ||
                           !Effects.Whole.symbol(Each.Id).InLibrary)) ||
                         (Each.Kind == EffectKind::Enter &&
                          Effects.Whole.hasRole(Each.Id, RuntimeRole::Uses));
                });
}

bool Shutdown::hasElements(TermId Cell) const {
  Term Own = Effects.Graph.Terms[Cell];
  if (Own.Kind == TermKind::Field)
    return Own.InnerField & FieldHasElements;
  return Own.Kind != TermKind::Static ||
         any_of(Effects.Whole.definitions(Own.Id),
                [](const Variable *Var) { return Var->Facts->HasElements; });
}

bool Shutdown::isInOwner(Activation &Own, const ValueSet &Addresses) {
  return Asked && any_of(resolve(Own, Addresses), [&](TermId Each) {
           return Effects.Graph.Terms.holderOf(Each) == Asked->Code->Id;
         });
}

void Shutdown::empty(Activation &Own, const Step &Action, State &Now) {
  const Program &Whole = Effects.Whole;
  // A new dictionary is not an empty handle.
  if (Action.Target &&
      any_of(Whole.callees(Whole.target({&Own.Code, &Action}), Own.Code.File),
             [&](const Routine *Maker) { return usesRuntime(*Maker); }))
    return;
  ValueSet Address = Own.Values.operand(Action, 0);
  // A container's elements lie at its own address.
  std::optional<TermId> Only = cellAt(Own, Address);
  if (Action.Optional || !Only ||
      (isInLoop({&Own.Code, &Action}) && hasElements(*Only)))
    HasEmptiedPart |= !Goal && isInOwner(Own, Address);
  for (TermId Cell : cellsIn(Own, Address)) {
    Now[Cell] = 0;
    Assigned.insert(Cell);
    if (FollowsHandles)
      Emptied[Cell] = Active.size();
  }
}

bool Shutdown::onlyRemoves(const Routine &Code, const Root &User) {
  return User.owner() && User.owner()->Facts->Container &&
         all_of(Effects.effectsOf(Effects.rootOf(Code, Time::AfterLoad),
                                  Paths::WithoutFailures),
                [&](Effect Each) {
                  return Each.Kind != EffectKind::Enter ||
                         Effects.may(User, Each);
                });
}

/// A function such as MPI_Comm_free makes its argument null, in a way of its
/// own.
void Shutdown::noteRelease(Activation &Own, const Step &Write,
                           const ValueSet &Address) {
  if (callAt(Effects.Whole, {&Own.Code, &Write}) != Release ||
      !isInOwner(Own, Address))
    return;
  // A part that is destroyed may well be replaced by another.
  Activation *Destroyer = nullptr;
  for (Activation *Each = &Own; Each->Caller; Each = Each->Caller)
    if (Effects.Whole.isDestructor(Each->Code.Id) &&
        isInOwner(*Each->Caller, Each->Arguments[ThisOperand]))
      Destroyer = Each->Caller;
  HasEmptiedPart |= !Destroyer || onlyRemoves(Destroyer->Code, *Asked);
}

/// Whether the step adds a reference that nothing is given to own.
static bool isLeak(const Program &Whole, Site Where) {
  const Step &Call = *Where.Action;
  auto IsResult = [&](const Source &From) {
    return From.Kind == SourceKind::Local && From.Id == Call.Result;
  };
  return Call.Kind == StepKind::Call && !Where.Code->Body->Constructs &&
         Whole.hasRole(Whole.target(Where), RuntimeRole::Leaks) &&
         none_of(Where.Code->Body->Steps, [&](const Step &Later) {
           return any_of(Later.Sources, IsResult);
         });
}

/// Whether code adds a reference by hand to the static, or its initializer does
/// to what the static then keeps.
bool Shutdown::leaksReference(const Variable &Var) {
  const Program &Whole = Effects.Whole;
  if (any_of(Effects.touches(Var.Id),
             [&](const auto &Each) { return isLeak(Whole, Each.Where); }))
    return true;
  auto Leaks = [&](const Routine *Code) {
    return Code->Body->Where.File == Var.Initializer->Body->Where.File &&
           any_of(Code->Body->Steps, [&](const Step &Action) {
             return isLeak(Whole, {Code, &Action});
           });
  };
  return Var.Initializer &&
         any_of(Effects.calleesOf(*Var.Initializer), Leaks) &&
         !Effects.isWritten(Var.Id);
}

/// Whether the static keeps what its initializer gave it, does not own that,
/// and has a destructor that frees nothing else.
bool Shutdown::onlyBorrows(const Root &User) {
  const Variable *Var = User.owner();
  const Routine *First = Var ? Var->Initializer : nullptr;
  if (!Var || Effects.isOpen(*Var) ||
      (First && (First->Body->UsesLocals || usesRuntime(*First))))
    return false;
  return all_of(Effects.touches(Var->Id),
                [&](const auto &Each) {
                  return Each.Does.Kind == EffectKind::Read ||
                         (Each.Does.Behind && !Var->Facts->Container &&
                          !Order::isSoleOwner(*Var));
                }) &&
         none_of(
             Effects.effectsOf(User, Paths::WithoutFailures), [&](Effect Each) {
               return Each.Kind == EffectKind::Write && Each.Id != Var->Id &&
                      !Effects.Whole.definitions(Each.Id).empty();
             });
}

/// A handle's state is kept at its own address, as a container's is.
bool Shutdown::callHandle(Activation &Own, SymbolId Method,
                          ArrayRef<ValueSet> Arguments, State &Now) {
  const Program &Whole = Effects.Whole;
  if (Whole.hasRole(Method, RuntimeRole::Exempt))
    return false;
  if (!Whole.hasRole(Method, RuntimeRole::Handle) || IsBlind)
    return true;
  if (!Emptiers)
    Emptiers = catalogueList("emptiers");
  bool Resets = Emptiers->contains(("::" + Whole.lastName(Method)).str());
  std::optional<TermId> Cell = cellAt(Own, Arguments[ThisOperand]);
  if (Resets && !Goal && (!Cell || hasElements(*Cell)))
    HasEmptiedPart |= isInOwner(Own, Arguments[ThisOperand]);
  if (!Cell)
    return true;
  if (Whole.isDestructor(Method)) {
    if (Goal)
      Tested.insert(*Cell);
    return !Now.count(*Cell) || Now.at(*Cell) != 0;
  }
  for (const Routine *Code : Whole.callees(Method, Own.Code.File)) {
    bool Takes = Code->Body->Inputs > FirstArgumentOperand;
    if (Takes) {
      forget(Own, Arguments[ThisOperand], Now);
    } else if (Tested.contains(*Cell) && (Code->Body->Constructs || Resets)) {
      Now[*Cell] = 0;
      Assigned.insert(*Cell);
      return false;
    }
  }
  return true;
}

/// Whether what nothing ever changes starts out with nothing to let go of.
bool Shutdown::isNeverFilled(const Root &User, Effect Does) {
  bool Frees = Effects.Whole.hasRole(Does.Id, RuntimeRole::Frees);
  auto Revise = [&](TermId Cell, State &Start) {
    SymbolId Holder = Effects.Graph.Terms.holderOf(Cell);
    const Variable *Var = Holder == Absent
                              ? nullptr
                              : Effects.Whole.variable(Holder, User.file());
    if (!Var || isEverChanged(Cell))
      Start.erase(Cell);
    // It can only have borrowed what it holds.
    else if (Frees && !Start.count(Cell) && Var->Initializer &&
             !Var->Initializer->Body->UsesLocals &&
             !usesRuntime(*Var->Initializer))
      Start[Cell] = 0;
  };
  return isClosedAtFirst(User, Does, /*WithLocals=*/true, Revise);
}

bool Shutdown::hasCleaner(const Root &User, Effect Does) {
  SetVector<SymbolId> Holders;
  Holders.insert(User.Code->Id);
  for (TermId Cell : Tested)
    if (SymbolId Holder = Effects.Graph.Terms.holderOf(Cell); Holder != Absent)
      Holders.insert(Holder);
  SetVector<const Routine *> Writers;
  for (SymbolId Holder : Holders)
    for (bool Behind : {false, true})
      for (const auto &Each :
           Effects.arrivalsAt({EffectKind::Write, Holder, Behind}))
        if (const Routine *Code = Effects.Graph[Each.From].Code;
            !Code->Owner && Code != User.Code)
          Writers.insert(Code);
  return any_of(
      Writers.getArrayRef().take_front(MaxCleaners), [&](const Routine *Code) {
        return Effects.Whole.layout().shareProcess(Code->File, User.file()) &&
               closes(User, Does, [&] { return run(*Code, {}); }) &&
               Effects.isCalledAside(*Code,
                                     [](const Routine &) { return false; });
      });
}

std::optional<bool> Shutdown::closesItself(const Root &User, Effect Does) {
  // The second run knows the cells that the first has found.
  findTests(User, Does);
  if (reachesGoal(User, {}))
    return std::nullopt;
  // If we can't retrace the way, we can't tell that it is closed either.
  IsBlind = true;
  bool IsRetraced = reachesGoal(User, {});
  IsBlind = false;
  if (IsRetraced || IsGoalInThread)
    return IsRetraced;
  IsGoalInThread = true;
  return closesItself(User, Does);
}

bool Shutdown::prevents(const Root &Start, Effect Does) {
  SaveAndRestore Following(FollowsHandles, true);
  return closesItself(Start, Does).value_or(false);
}

Shutdown::Remains Shutdown::remainsFor(const Root &User, Effect Does,
                                       Paths Which, EffectSet Ends) {
  SaveAndRestore Following(FollowsHandles, true);
  SaveAndRestore Counted(ExitPaths, Which);
  Asked = &User;
  Emptied.clear();
  if (std::optional<bool> IsClosed = closesItself(User, Does))
    return *IsClosed ? Remains::Nothing : Remains::Something;
  // A destructor that frees only under a test is taken to test for null.
  if (Effects.Whole.hasRole(Does.Id, RuntimeRole::Frees) &&
      (!Tested.empty() || Effects.does(User, Does) != Answer::Always))
    Release = Does.Id;
  if (isNeverFilled(User, Does) || (Release != Absent && onlyBorrows(User)) ||
      (User.owner() && leaksReference(*User.owner())))
    return Remains::Nothing;
  if (isClosedByMains(User, Does))
    return Remains::CleanedByMain;
  if (Ends) {
    SaveAndRestore Ending(Exits, Ends);
    SaveAndRestore Returning(CountsReturn, false);
    if (isClosedByMains(User, Does))
      return Remains::CleanedByMain;
  }
  return hasCleaner(User, Does) ? Remains::UnlessCleaned : Remains::Something;
}

/// Whether \p Ender calls a function that only takes elements out of the
/// container. Its start is taken to have put just those in.
bool Shutdown::shrinks(const Routine &Ender, const Root &User, Effect Does) {
  const Program &Whole = Effects.Whole;
  auto Removes = [&](const Routine *Code) {
    Root Own = Effects.rootOf(*Code, Time::AfterLoad);
    return Effects.may(Own, {EffectKind::Write, User.Code->Id}) &&
           Effects.may(Own, Does) && onlyRemoves(*Code, User);
  };
  return any_of(Ender.Body->Steps, [&](const Step &Call) {
    return Call.Kind == StepKind::Call &&
           any_of(Whole.callees(Whole.target({&Ender, &Call}), Ender.File),
                  Removes);
  });
}

bool Shutdown::isCleanedBy(const Routine &Ender, const Root &User, Effect Does,
                           EffectSet Ends) {
  FollowsHandles = true;
  CountsReturn = false;
  ExitPaths = Paths::WithoutFailures;
  Exits = Ends;
  Asked = &User;
  return shrinks(Ender, User, Does) ||
         (!closesItself(User, Does) &&
          closes(User, Does, [&] { return runMain(Ender, {}); }));
}

bool Shutdown::isOffAtLoad(const Root &User, Effect Does) {
  auto ForgetChanged = [&](TermId Cell, State &Start) {
    if (SymbolId Holder = Effects.Graph.Terms.holderOf(Cell);
        Holder == User.Code->Id || isChangedAside(Holder, /*AtLoad=*/true))
      Start.erase(Cell);
  };
  return findTests(User, Does) &&
         isClosedAtFirst(User, Does, /*WithLocals=*/false, ForgetChanged);
}

bool Shutdown::preventsReentry(const Routine &Holder, const Variable &Var) {
  SaveAndRestore Watching(Reentered, &Var);
  return prevents(Effects.rootOf(Holder, Time::AfterLoad),
                  {EffectKind::Build, Var.Id});
}

} // namespace firstuse
