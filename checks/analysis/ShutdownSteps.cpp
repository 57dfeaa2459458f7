//===- ShutdownSteps.cpp - Running a function over the flags --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Shutdown.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

constexpr unsigned MaxNesting = 48;

void Shutdown::merge(Reached &Into, const Reached &Other) {
  if (!Into || !Other) {
    Into = Into ? Into : Other;
    return;
  }
  // An object that was never built has no destructor to run.
  State Both;
  for (auto [Cell, Own] : *Into)
    if (auto Found = Other->find(Cell); Found != Other->end()) {
      auto [Low, High] = std::minmax(Own, Found->second);
      if (Low == High || High == Unbuilt)
        Both[Cell] = Low;
      else if (Low != 0 && High != 0)
        Both[Cell] = NonZero;
    }
  Into = std::move(Both);
}

Shutdown::Reached Shutdown::run(const Routine &Code, State Start,
                                Activation *Caller,
                                ArrayRef<ValueSet> Arguments) {
  if (Active.size() == MaxNesting)
    Budget = 0;
  if (Budget == 0 && !Active.empty())
    Effects.Graph.Limits.note(firstuse::Budget::Calls, Active.front()->Id);
  // A recursive call reaches nothing new, but may change anything.
  if (Budget == 0 || count(Active, &Code) > (Reentered ? 1 : 0))
    return State();
  --Budget;
  Active.push_back(&Code);
  Activation Own{Code, Frame(Effects.Functions, Code), Caller, Arguments};
  TermTable &Terms = Effects.Graph.Terms;
  SmallVector<ValueSet> Given(Arguments.size());
  for (auto [Index, Actual] : enumerate(Arguments))
    for (TermId Each : Actual)
      Given[Index].insert(
          Terms.isLatent(Each) ? Terms.leaf(TermKind::Parameter, Index) : Each);
  Given.resize(std::max<size_t>(Code.Body->Inputs, Given.size()),
               TermTable::Any);
  Own.Values.evaluateBody(Given);

  std::vector<Block> Blocks = Code.Body->Blocks;
  Blocks.resize(std::max<size_t>(Blocks.size(), 1));
  std::vector<SmallVector<const Step *>> Steps(Blocks.size());
  for (const Step &Action : Code.Body->Steps)
    Steps[Action.Block].push_back(&Action);
  std::optional<ControlFlow> Flow;
  if (ExitPaths != Paths::All)
    Flow.emplace(Blocks);
  std::vector<Reached> OnEntry(Blocks.size());
  OnEntry.front() = std::move(Start);
  Reached End;
  for (size_t Here = 0; Here < Blocks.size(); ++Here) {
    auto IsTested = [&](const Step *Action) {
      return Action->isCall() && Action->Result != Absent &&
             Action->Result == Blocks[Here].Tested;
    };
    auto RunBlock = [&](const Block::Edge *Leaving) {
      Reached Now = OnEntry[Here];
      for (const Step *Action : Steps[Here]) {
        Own.Leaving = IsTested(Action) ? Leaving : nullptr;
        if (Now)
          run(Own, *Action, Now);
      }
      return Now;
    };
    End = RunBlock(nullptr);
    // As in `if (!start())`, a callee's result may say what it has changed.
    bool DependsOnResult =
        End != OnEntry[Here] && any_of(Steps[Here], IsTested);
    size_t Next = Here;
    for (const Block::Edge &Edge : Blocks[Here].Successors) {
      Reached Taken = DependsOnResult ? RunBlock(&Edge) : End;
      if (std::uint32_t Local = Blocks[Here].Tested;
          Edge.Test != Relation::Any) {
        if (Own.Values.decide(Own.Values.local(Local), Edge.Test,
                              Edge.Constant) == Outcome::False)
          continue;
        assume(Own, Local, Edge.Test, Edge.Constant, Taken);
      }
      // What main does after an exception is not how it usually ends.
      if (!Goal && (Edge.OnError || (Flow && (*Flow)[Edge.To].Complains)))
        continue;
      Reached Before = OnEntry[Edge.To];
      merge(OnEntry[Edge.To], Taken);
      // Go round a loop until its first block learns no more.
      if (Edge.To <= Here && Edge.To > 0 && Before != OnEntry[Edge.To])
        Next = std::min<size_t>(Next, Edge.To - 1);
    }
    Here = Next;
  }
  // As in `if (View.data()) View = {};`, a reset is as a rule skipped only if
  // there is nothing to reset. In main, the branch may be about anything.
  if (End && !Effects.Whole.isMain(Code))
    for (auto [Cell, Nesting] : Emptied)
      if (Nesting == Active.size())
        (*End)[Cell] = 0;
  for (auto &[Cell, Nesting] : Emptied)
    Nesting = Nesting == Active.size() ? 0 : Nesting;
  Active.pop_back();
  return End;
}

ValueSet Shutdown::ground(Activation &Own, const ValueSet &Values,
                          bool WithContents) {
  TermTable &Terms = Effects.Graph.Terms;
  ValueSet Pending = Values, All;
  if (WithContents)
    Pending.insert(Own.Values.contentsOf(Values));
  ValueSet InCaller;
  for (TermId Each : Pending) {
    if (Own.Caller && Terms.kind(Terms[Each].Root) == TermKind::Parameter)
      InCaller.insert(Own.Caller->Values.substitute(Each, Own.Arguments));
    else
      All.insert(Terms.isLatent(Each) ? TermTable::Unknown : Each);
  }
  if (!InCaller.empty())
    All.insert(ground(*Own.Caller, InCaller, WithContents));
  return All;
}

ValueSet Shutdown::resolve(Activation &Own, const ValueSet &Values) {
  return Effects.phase(Time::AfterLoad)
      .resolve(ground(Own, Values, /*WithContents=*/false));
}

std::optional<TermId> Shutdown::cellAt(Activation &Own,
                                       const ValueSet &Addresses) {
  TermTable &Terms = Effects.Graph.Terms;
  ValueSet All = resolve(Own, Addresses);
  SmallVector<TermId> Cells;
  copy_if(All, std::back_inserter(Cells),
          [&](TermId Each) { return Terms.isAddress(Each); });
  if (Cells.size() != 1 || Cells.front() == TermTable::Unknown)
    return std::nullopt;
  // The fields of one element say nothing about the others.
  auto HasElements = [](const Variable *Var) {
    return Var->Facts->HasElements;
  };
  if (Term Own = Terms[Cells.front()];
      Own.Kind == TermKind::Field &&
      ((Own.InnerField & FieldOfElement) ||
       (Terms.kind(Own.Base) == TermKind::Static &&
        any_of(Effects.Whole.definitions(Terms[Own.Base].Id), HasElements))))
    return std::nullopt;
  return Cells.front();
}

void Shutdown::assume(Activation &Own, std::uint32_t Local, Relation Compares,
                      std::int32_t Constant, Reached &Now) {
  TermTable &Terms = Effects.Graph.Terms;
  const ValueSet &Value = Own.Values.local(Local);
  std::optional<TermId> Cell;
  if (Value.size() == 1 && Terms.kind(*Value.begin()) == TermKind::Load)
    Cell = cellAt(Own, Terms[*Value.begin()].Base);
  if (!Cell || !Now || IsBlind)
    return;
  if (Goal)
    Tested.insert(*Cell);
  auto Current = Now->find(*Cell);
  std::optional<Flag> Held;
  if (Current != Now->end())
    Held = Current->second;
  // As in `if (Stopped.exchange(true))`, the cell may have changed since.
  auto Loaded = Own.Loads.find(Local);
  bool IsStale = Loaded != Own.Loads.end() && Loaded->second != Held;
  if (IsStale)
    Held = Loaded->second;
  bool IsExact = Held && *Held < NonZero;
  if (IsExact ? !holds(*Held, Compares, Constant)
              : Held == NonZero && Compares == Relation::Equal && Constant == 0)
    return Now.reset();
  if (IsExact || IsStale || !Tested.contains(*Cell))
    return;
  if (Compares == Relation::Equal)
    (*Now)[*Cell] = Constant;
  else if (!holds(0, Compares, Constant))
    (*Now)[*Cell] = NonZero;
}

SmallVector<TermId, 2> Shutdown::cellsIn(Activation &Own,
                                         const ValueSet &Addresses) {
  TermTable &Terms = Effects.Graph.Terms;
  SmallVector<TermId, 2> Cells;
  for (TermId Address : resolve(Own, Addresses))
    for (TermId Cell : Tested)
      if (Term Whole = Terms[Address], Part = Terms[Cell];
          Cell == Address || Terms.objectOf(Cell) == Address ||
          (Whole.Kind == TermKind::Field && Whole.Id == Whole.InnerField &&
           Part.Kind == TermKind::Field && Part.Base == Whole.Base &&
           Part.Id == Whole.Id))
        Cells.push_back(Cell);
  return Cells;
}

void Shutdown::forget(Activation &Own, const ValueSet &Addresses, State &Now) {
  for (TermId Cell : cellsIn(Own, Addresses)) {
    Now.erase(Cell);
    Emptied.erase(Cell);
  }
  // We have not lost the way to a static if we see any part of it change.
  if (FollowsHandles)
    for (TermId Address : resolve(Own, Addresses))
      for (TermId Cell : Tested)
        if (Effects.Graph.Terms.objectOf(Address) ==
            Effects.Graph.Terms.objectOf(Cell))
          Assigned.insert(Cell);
}

void Shutdown::run(Activation &Own, const Step &Action, Reached &Now) {
  TermTable &Terms = Effects.Graph.Terms;
  if (Action.isCall())
    return call(Own, Action, Now);
  ValueSet Address = Own.Values.operand(Action, 0);
  if (Action.Kind == StepKind::Load) {
    std::optional<Flag> &Held = Own.Loads[Action.Result] = std::nullopt;
    if (std::optional<TermId> Cell = cellAt(Own, Address);
        Cell && Now->count(*Cell))
      Held = Now->at(*Cell);
  } else if (Action.Kind == StepKind::Store) {
    ValueSet Value = Own.Values.operand(Action, 1);
    forget(Own, Address, *Now);
    std::optional<TermId> Cell = cellAt(Own, Address);
    if (!Cell || !Tested.contains(*Cell) || Value.contains(TermTable::Any))
      return;
    Assigned.insert(*Cell);
    if (Value.size() == 1 && Terms.kind(*Value.begin()) == TermKind::Constant)
      (*Now)[*Cell] = std::int32_t(Terms[*Value.begin()].Id);
    else if (Own.Values.decide(Value, Relation::Equal, 0) == Outcome::False)
      (*Now)[*Cell] = NonZero;
    if (FollowsHandles && Now->count(*Cell) && Now->at(*Cell) == 0)
      Emptied[*Cell] = 0;
  } else if (Action.Kind == StepKind::Empty) {
    // The project's own constructor may well set a flag.
    if (FollowsHandles ||
        (Action.Target && !Action.Optional &&
         Effects.Whole.symbol(Effects.Whole.target({&Own.Code, &Action}))
             .InLibrary))
      empty(Own, Action, *Now);
  } else if (Action.Kind == StepKind::Return) {
    if (const Block::Edge *Edge = Own.Caller ? Own.Caller->Leaving : nullptr;
        Edge && Own.Values.decide(Address, Edge->Test, Edge->Constant) ==
                    Outcome::False)
      Now.reset();
  } else if (Action.Kind == StepKind::Initialize) {
    if (const Variable *Var = Effects.Whole.variable(
            Effects.Whole.target({&Own.Code, &Action}), Own.Code.File))
      build(*Var, Now);
  } else if (Action.Kind == StepKind::Read || Action.Kind == StepKind::Write) {
    if (Action.Kind == StepKind::Write)
      forget(Own, Address, *Now);
    if (Action.Kind == StepKind::Write && Release != Absent && !Goal)
      noteRelease(Own, Action, Address);
    if (Goal && Goal->isAccess())
      for (TermId Each : resolve(Own, Address))
        HasReachedGoal |=
            Terms.objectOf(Each) == Terms.leaf(TermKind::Static, Goal->Id);
  }
}

void Shutdown::build(const Variable &Var, Reached &Now) {
  TermTable &Terms = Effects.Graph.Terms;
  if (Reentered && Var.Id == Reentered->Id &&
      is_contained(Active, Var.Initializer)) {
    HasReachedGoal = true;
    return;
  }
  bool IsFirst = Goal.has_value();
  bool IsZero =
      !Var.Initializer && !Var.Facts->Const && !Var.Facts->HasElements;
  for (TermId Cell : Tested) {
    if (!Now || Terms.holderOf(Cell) != Var.Id || !Now->count(Cell) ||
        Now->at(Cell) != Unbuilt)
      continue;
    IsFirst = true;
    if (IsZero && Terms.kind(Terms.objectOf(Cell)) == TermKind::Static)
      (*Now)[Cell] = 0;
    else
      Now->erase(Cell);
  }
  if (!Now || !Var.Initializer || (!IsFirst && !matters(*Var.Initializer)))
    return;
  // What an initializer stores is a first value, and no assignment.
  SaveAndRestore Before(Assigned);
  Reached Built = run(*Var.Initializer, *Now);
  if (IsFirst && !Goal)
    Now = std::move(Built);
  else
    merge(Now, Built);
}

/// The calls that a function makes through its parameters.
static auto callbacksOf(Summarizer &Functions, const Routine &Code) {
  return make_filter_range(Functions.effectsOf(Code).Effects.Operations,
                           [](const Latent &Each) {
                             return Each.Kind == OperationKind::Call ||
                                    Each.Kind == OperationKind::VirtualCall;
                           });
}

bool Shutdown::matters(Activation &Own, const Routine &Callee,
                       ArrayRef<ValueSet> Arguments) {
  TermTable &Terms = Effects.Graph.Terms;
  auto IsGlobal = [&](TermId Each) {
    return Terms.holderOf(Each) != Absent ||
           Terms.kind(Each) == TermKind::Function;
  };
  auto IsWatched = [&](TermId Each) {
    SymbolId Holder = Terms.holderOf(Each);
    return Holder != Absent &&
           ((Goal && Goal->Id == Holder) || any_of(Tested, [&](TermId Cell) {
              return Terms.holderOf(Cell) == Holder;
            }));
  };
  ValueSet Given;
  for (const ValueSet &Each : Arguments)
    Given.insert(Each);
  if (any_of(Given, IsGlobal) || matters(Callee))
    return true;
  Given = ground(Own, Given, /*WithContents=*/true);
  for (const Latent &Call : callbacksOf(Effects.Functions, Callee))
    for (SymbolId Target : Own.Values.targetsOf(Call.Kind, Call.Target, Given))
      for (const Routine *Next : Effects.Whole.callees(Target, Callee.File))
        if (matters(*Next) || mayExit(*Next) ||
            !callbacksOf(Effects.Functions, *Next).empty())
          return true;
  return any_of(Given, IsWatched);
}

bool Shutdown::mayExit(const Routine &Callee) {
  return Effects.Graph.Sets.intersect(
      Exits,
      Effects.effectSet(Effects.rootOf(Callee, Time::AfterLoad), ExitPaths));
}

bool Shutdown::matters(const Routine &Callee) {
  Root Own = Effects.rootOf(Callee, Time::AfterLoad);
  return (Goal && Effects.may(Own, *Goal)) ||
         (Asked && Effects.may(Own, {EffectKind::Name, Asked->Code->Id})) ||
         any_of(Tested, [&](TermId Cell) {
           return Effects.may(Own, {EffectKind::Name,
                                    Effects.Graph.Terms.holderOf(Cell)}) ||
                  mayWrite(Own, Cell);
         });
}

bool Shutdown::mayWrite(const Root &Code, TermId Cell) {
  SymbolId Holder = Effects.Graph.Terms.holderOf(Cell);
  return Effects.may(Code, {EffectKind::Write, Holder}) ||
         Effects.may(Code, {EffectKind::Write, Holder, /*Behind=*/true});
}

void Shutdown::call(Activation &Own, const Step &Action, Reached &Now) {
  const Program &Whole = Effects.Whole;
  EffectSets &Sets = Effects.Graph.Sets;
  Reached Skipped;
  if (Action.Optional)
    Skipped = Now;
  for (const Source &Owner : Action.operand(OwnerOperand)) {
    Skipped = Now;
    assume(Own, Owner.Id, Relation::NotEqual, 0, Now);
  }
  if (!Now)
    return merge(Now, Skipped);
  HasReachedGoal |=
      Action.Kind == StepKind::Join && (!FollowsHandles || IsGoalInThread);

  SmallVector<ValueSet> Arguments = Own.Values.operands(Action);
  SymbolId Named = Action.Target ? Whole.target({&Own.Code, &Action}) : Absent;
  SmallVector<SymbolId, 2> Targets{Named};
  if (Action.Kind != StepKind::Call)
    Targets = Own.Values.targetsOf(*operationOf(Action.Kind), Named,
                                   resolve(Own, Arguments[CalleeOperand]));
  HasReachedGoal |=
      Targets.empty() && (Goal && Goal->Id == Whole.plugin()
                              ? true
                              : !Action.Optional && !FollowsHandles);
  for (SymbolId Target : Targets) {
    if (FollowsHandles && !callHandle(Own, Target, Arguments, *Now)) {
      merge(Skipped, Now);
      continue;
    }
    HasReachedGoal |= Goal && !Goal->isAccess() && Goal->Id == Target;
    if (FollowsHandles &&
        Sets.contains(Exits, Effects.Graph.idOf({EffectKind::Enter, Target})))
      merge(Exited, Now);
    TinyPtrVector<const Routine *> Callees =
        Whole.callees(Target, Own.Code.File);
    for (const Routine *Callee : Callees) {
      // A branch that calls such a function is on the way to an error.
      if (ExitPaths != Paths::All && !Goal && Action.Block > 0 &&
          Effects.Functions.effectsOf(*Callee).Effects.Fails &&
          mayExit(*Callee))
        continue;
      if (Action.Kind != StepKind::Join && matters(Own, *Callee, Arguments)) {
        merge(Skipped, run(*Callee, *Now, &Own, Arguments));
        continue;
      }
      merge(Skipped, Now);
      if (mayExit(*Callee))
        merge(Exited, Now);
    }
    if (!Callees.empty())
      continue;
    if (Sets.contains(Exits, Effects.Graph.idOf({EffectKind::Call, Target}))) {
      merge(Exited, Now);
    } else {
      State After = *Now;
      for (const ValueSet &Given : Arguments)
        forget(Own, Given, After);
      if (Whole.symbol(Target).Kind <= Category::System)
        forgetExposed(After);
      merge(Skipped, After);
    }
  }
  if (!Targets.empty())
    Now = std::move(Skipped);
  else
    forgetExposed(*Now);
}

/// Whoever resets a handle for the shutdown has seen to it that it stays so.
void Shutdown::forgetExposed(State &Now) {
  for (TermId Cell : Exposed)
    if (!Emptied.contains(Cell))
      Now.erase(Cell);
}

} // namespace firstuse
