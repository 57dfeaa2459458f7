//===- Shutdown.cpp - What main has already put right ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Shutdown.h"
#include "checks/analysis/Frame.h"

using namespace llvm;

namespace firstuse {

constexpr unsigned MaxCalls = 2000, MaxNesting = 48;

struct Shutdown::Activation {
  const Routine &Code;
  Frame Values;
  /// What a cell held when it was loaded into a local.
  DenseMap<std::uint32_t, std::optional<Flag>> Loads{};
};

bool Shutdown::rulesOut(const Root &User, Effect Does, const Variable *Used) {
  Tested.clear();
  Exposed.clear();
  Goal = Does;
  // If we can't retrace the way, we can't tell that it is closed either.
  if (User.Runs != Time::AfterLoad || !reachesGoal(User, {}) || Tested.empty())
    return false;
  auto Closes = [&](const Routine *Before, const State &Start) {
    Goal.reset();
    Budget = MaxCalls;
    Reached End = run(*Before, {}, Start);
    Goal = Does;
    return End && Budget > 0 && !reachesGoal(User, *End);
  };
  if (Used && Used->Destructor && Closes(Used->Destructor, {}))
    return true;

  SmallVector<const Routine *> Mains;
  for (const Routine *Main : Effects.mains())
    if (Effects.Whole.runTogether(Main->File, User.file()))
      Mains.push_back(Main);
  if (Mains.empty())
    return false;
  SetVector<const Variable *> Holders;
  Reached Start = State();
  for (TermId Cell : Tested)
    if (SymbolId Holder = Effects.Graph.Terms.holderOf(Cell); Holder != Absent)
      if (const Variable *Var = Effects.Whole.variable(Holder, User.file())) {
        Holders.insert(Var);
        (*Start)[Cell] = Unbuilt;
      }
  Goal.reset();
  Budget = MaxCalls;
  for (const Variable *Var : Holders)
    if (Var->Facts->Scope != StaticScope::Function)
      build(*Var, Start);
  for (TermId Cell : Tested) {
    SymbolId Holder = Effects.Graph.Terms.holderOf(Cell);
    if (Start && isChangedAside(Holder, /*AtLoad=*/true))
      Start->erase(Cell);
    if (isChangedAside(Holder, /*AtLoad=*/false))
      Exposed.push_back(Cell);
  }
  return Start && all_of(Mains, [&](const Routine *Main) {
           return Closes(Main, *Start);
         });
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
  run(*User.Code, {}, Start);
  return HasReachedGoal || Budget == 0;
}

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

Shutdown::Reached Shutdown::run(const Routine &Code,
                                ArrayRef<ValueSet> Arguments, State Start) {
  if (Active.size() == MaxNesting)
    Budget = 0;
  // A recursive call reaches nothing new, but may change anything.
  if (Budget == 0 || is_contained(Active, &Code))
    return State();
  --Budget;
  Active.push_back(&Code);
  Activation Own{Code, Frame(Effects.Functions, Code)};
  SmallVector<ValueSet> Given(Arguments);
  Given.resize(std::max<size_t>(Code.Body->Inputs, Given.size()),
               TermTable::Any);
  Own.Values.evaluateBody(Given);

  std::vector<Block> Blocks = Code.Body->Blocks;
  Blocks.resize(std::max<size_t>(Blocks.size(), 1));
  std::vector<SmallVector<const Step *>> Steps(Blocks.size());
  for (const Step &Action : Code.Body->Steps)
    Steps[Action.Block].push_back(&Action);
  std::vector<Reached> OnEntry(Blocks.size());
  OnEntry.front() = std::move(Start);
  Reached End;
  for (size_t Here = 0; Here < Blocks.size(); ++Here) {
    End = OnEntry[Here];
    for (const Step *Action : Steps[Here])
      if (End)
        run(Own, *Action, End);
    size_t Next = Here;
    for (const Block::Edge &Edge : Blocks[Here].Successors) {
      Reached Taken = End;
      if (std::uint32_t Local = Blocks[Here].Tested;
          Edge.Test != Relation::Any) {
        if (Own.Values.decide(Own.Values.local(Local), Edge.Test,
                              Edge.Constant) == Outcome::False)
          continue;
        assume(Own, Local, Edge.Test, Edge.Constant, Taken);
      }
      // What main does after an exception is not how it usually ends.
      if (Edge.OnError && !Goal)
        continue;
      Reached Before = OnEntry[Edge.To];
      merge(OnEntry[Edge.To], Taken);
      // Go round a loop until its first block learns no more.
      if (Edge.To <= Here && Edge.To > 0 && Before != OnEntry[Edge.To])
        Next = std::min<size_t>(Next, Edge.To - 1);
    }
    Here = Next;
  }
  Active.pop_back();
  return End;
}

std::optional<TermId> Shutdown::cellAt(const ValueSet &Addresses) {
  TermTable &Terms = Effects.Graph.Terms;
  ValueSet All = Effects.phase(Time::AfterLoad).resolve(Addresses);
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
    Cell = cellAt(Terms[*Value.begin()].Base);
  if (!Cell || !Now)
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

void Shutdown::forget(const ValueSet &Addresses, State &Now) {
  TermTable &Terms = Effects.Graph.Terms;
  for (TermId Address : Effects.phase(Time::AfterLoad).resolve(Addresses))
    for (TermId Cell : Tested)
      if (Term Whole = Terms[Address], Part = Terms[Cell];
          Cell == Address || Terms.objectOf(Cell) == Address ||
          (Whole.Kind == TermKind::Field && Whole.Id == Whole.InnerField &&
           Part.Kind == TermKind::Field && Part.Base == Whole.Base &&
           Part.Id == Whole.Id))
        Now.erase(Cell);
}

void Shutdown::run(Activation &Own, const Step &Action, Reached &Now) {
  TermTable &Terms = Effects.Graph.Terms;
  if (Action.isCall())
    return call(Own, Action, Now);
  ValueSet Address = Own.Values.operand(Action, 0);
  if (Action.Kind == StepKind::Load) {
    std::optional<Flag> &Held = Own.Loads[Action.Result] = std::nullopt;
    if (std::optional<TermId> Cell = cellAt(Address); Cell && Now->count(*Cell))
      Held = Now->at(*Cell);
  } else if (Action.Kind == StepKind::Store) {
    ValueSet Value = Own.Values.operand(Action, 1);
    forget(Address, *Now);
    std::optional<TermId> Cell = cellAt(Address);
    if (!Cell || !Tested.contains(*Cell) || Value.contains(TermTable::Any))
      return;
    if (Value.size() == 1 && Terms.kind(*Value.begin()) == TermKind::Constant)
      (*Now)[*Cell] = std::int32_t(Terms[*Value.begin()].Id);
    else if (Own.Values.decide(Value, Relation::Equal, 0) == Outcome::False)
      (*Now)[*Cell] = NonZero;
  } else if (Action.Kind == StepKind::Initialize) {
    if (const Variable *Var = Effects.Whole.variable(
            Effects.Whole.target({&Own.Code, &Action}), Own.Code.File))
      build(*Var, Now);
  } else if (Action.Kind == StepKind::Read || Action.Kind == StepKind::Write) {
    if (Action.Kind == StepKind::Write)
      forget(Address, *Now);
    if (Goal && Goal->isAccess())
      for (TermId Each : Effects.phase(Time::AfterLoad).resolve(Address))
        HasReachedGoal |=
            Terms.objectOf(Each) == Terms.leaf(TermKind::Static, Goal->Id);
  }
}

void Shutdown::build(const Variable &Var, Reached &Now) {
  bool IsFirst = Goal.has_value();
  for (TermId Cell : Tested)
    if (Now && Effects.Graph.Terms.holderOf(Cell) == Var.Id &&
        Now->count(Cell) && Now->at(Cell) == Unbuilt)
      IsFirst |= Now->erase(Cell);
  if (!Now || !Var.Initializer || (!IsFirst && !matters(*Var.Initializer, {})))
    return;
  Reached Built = run(*Var.Initializer, {}, *Now);
  if (IsFirst && !Goal)
    Now = std::move(Built);
  else
    merge(Now, Built);
}

bool Shutdown::matters(const Routine &Callee, ArrayRef<ValueSet> Arguments) {
  TermTable &Terms = Effects.Graph.Terms;
  if (any_of(Arguments, [&](const ValueSet &Given) {
        return any_of(Given, [&](TermId Each) {
          return Terms.holderOf(Each) != Absent ||
                 Terms.kind(Each) == TermKind::Function;
        });
      }))
    return true;
  Root Own = Effects.rootOf(Callee, Time::AfterLoad);
  return (Goal && Effects.may(Own, *Goal)) || any_of(Tested, [&](TermId Cell) {
           SymbolId Holder = Terms.holderOf(Cell);
           return Effects.may(Own, {EffectKind::Name, Holder}) ||
                  Effects.may(Own, {EffectKind::Write, Holder}) ||
                  Effects.may(Own,
                              {EffectKind::Write, Holder, /*Behind=*/true});
         });
}

void Shutdown::call(Activation &Own, const Step &Action, Reached &Now) {
  const Program &Whole = Effects.Whole;
  TermTable &Terms = Effects.Graph.Terms;
  Reached Skipped;
  if (Action.Optional)
    Skipped = Now;
  for (const Source &Owner : Action.operand(OwnerOperand)) {
    Skipped = Now;
    assume(Own, Owner.Id, Relation::NotEqual, 0, Now);
  }
  if (!Now)
    return merge(Now, Skipped);
  HasReachedGoal |= Action.Kind == StepKind::Join;

  SmallVector<ValueSet> Arguments;
  for (const ValueSet &Given : Own.Values.operands(Action)) {
    ValueSet &Known = Arguments.emplace_back();
    for (TermId Each : Given)
      Known.insert(Terms.isLatent(Each) ? TermTable::Unknown : Each);
  }
  SymbolId Named = Action.Target ? Whole.target({&Own.Code, &Action}) : Absent;
  SmallVector<SymbolId, 2> Targets{Named};
  if (Action.Kind != StepKind::Call)
    Targets = Own.Values.targetsOf(
        *operationOf(Action.Kind), Named,
        Effects.phase(Time::AfterLoad).resolve(Arguments[CalleeOperand]));
  HasReachedGoal |= Targets.empty() && !Action.Optional;
  for (SymbolId Target : Targets) {
    HasReachedGoal |=
        Goal && Goal->Kind == EffectKind::Call && Goal->Id == Target;
    TinyPtrVector<const Routine *> Callees =
        Whole.callees(Target, Own.Code.File);
    for (const Routine *Callee : Callees)
      merge(Skipped,
            Action.Kind != StepKind::Join && matters(*Callee, Arguments)
                ? run(*Callee, Arguments, *Now)
                : Now);
    if (Callees.empty()) {
      State After = *Now;
      for (const ValueSet &Given : Arguments)
        forget(Given, After);
      if (Whole.symbol(Target).Kind == Category::Other)
        for (TermId Cell : Exposed)
          After.erase(Cell);
      merge(Skipped, After);
    }
  }
  if (!Targets.empty())
    Now = std::move(Skipped);
  else
    for (TermId Cell : Exposed)
      Now->erase(Cell);
}

} // namespace firstuse
