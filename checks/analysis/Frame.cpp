//===- Frame.cpp - The steps of one function ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Frame.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace firstuse {

/// Each restart goes one level further into the objects that are published.
constexpr unsigned MaxRestarts = 6;
/// A function that lends more objects to deferred calls lets them all escape.
constexpr unsigned MaxLent = 12;

std::optional<OperationKind> operationOf(StepKind Kind) {
  switch (Kind) {
  case StepKind::IndirectCall:
    return OperationKind::Call;
  case StepKind::VirtualCall:
    return OperationKind::VirtualCall;
  case StepKind::Dispose:
    return OperationKind::Dispose;
  case StepKind::Join:
    return OperationKind::Join;
  case StepKind::AtExit:
    return OperationKind::AtExit;
  case StepKind::AtThreadExit:
    return OperationKind::AtThreadExit;
  case StepKind::OnSignal:
    return OperationKind::OnSignal;
  case StepKind::Spawn:
    return OperationKind::Spawn;
  case StepKind::Detach:
    return OperationKind::Detach;
  default:
    return std::nullopt;
  }
}

Frame::Frame(Summarizer &Callees, const Routine &Code, unsigned Generation)
    : Callees(Callees), Graph(Callees.Graph), Terms(Graph.Terms),
      Whole(Graph.Whole), Code(Code), Max(Graph.Limits.boundsFor(Code)),
      Generation(Generation) {}

void Frame::solve(function_ref<void()> Pass) {
  for (unsigned Restarts = 0;;) {
    NeedsPass = false;
    Edges.clear();
    EdgeIndex.clear();
    Latents.clear();
    LatentIndex.clear();
    for (Slot &Each : concat<Slot>(Locals, make_second_range(Cells)))
      Each.WasRead = false;
    for (Object &Each : Objects)
      Each.WasRead = Each.EscapeRecorded = false;
    Pass();
    if (Publishing.empty()) {
      if (!NeedsPass)
        return;
      continue;
    }
    // Start again, with those objects on the heap from the first step.
    publish();
    MayPublish = ++Restarts < MaxRestarts;
    Locals.assign(Locals.size(), {});
    Cells.clear();
    Objects.clear();
    ObjectTerms = Published;
  }
}

bool Frame::mayLend() const { return Lent <= MaxLent; }

void Frame::publish() {
  MapVector<std::pair<std::uint64_t, std::uint64_t>, SymbolId> Holders;
  // What a static holds is not merely lent.
  for (bool IsLent : {false, true})
    for (const auto &Entry : Publishing)
      if ((Entry.second == Absent) == IsLent)
        forEachReachable(Entry.first, [&](Object &Each) {
          return Holders.insert({Each.Key, Entry.second}).second;
        });
  Publishing.clear();
  Lent += count(make_second_range(Holders), Absent);
  if (!mayLend()) {
    Graph.Limits.note(Budget::Lent, Code.Id);
    for (auto Each = Published.begin(); Each != Published.end();)
      if (auto Here = Each++; Terms.holderOf(Here->second) == Absent)
        Published.erase(Here);
  }
  for (auto [Key, Holder] : Holders) {
    auto [Step, Origin] = Key;
    std::uint64_t Place =
        Generation ? Absent : std::uint64_t(Code.Index) << 32 | Step;
    if (Holder != Absent || mayLend())
      Published[Key] = Terms.heap({Place, Origin}, Holder);
  }
}

void Frame::evaluateBody(ArrayRef<ValueSet> Arguments) {
  const Function &Body = *Code.Body;
  if (Body.Steps.empty())
    return;
  if (!Body.Blocks.empty())
    Flow.emplace(Body.Blocks);
  Locals.resize(Body.Locals);
  if (Body.Role == FunctionRole::Initializer)
    Building = Code.Id;
  solve([&] {
    Conditions.assign(1, Condition());
    for (unsigned Input = ResultOperand; Input < Body.Inputs; ++Input)
      write(Locals[Input], Input < Arguments.size()
                               ? Arguments[Input]
                               : Terms.leaf(TermKind::Parameter, Input));
    for (const Step &Action : Body.Steps)
      run(Action);
  });
}

const ValueSet &Frame::read(Slot &From) {
  From.WasRead = true;
  return From.Values;
}

void Frame::write(Slot &To, const ValueSet &Values) {
  bool Grew = false;
  for (TermId New : Values) {
    // What lies beyond a start covers every path from it.
    if (Terms[New].Depth > 0 && To.Values.size() >= Max.Paths &&
        !To.Values.contains(New))
      New = Terms.beyond(New);
    Grew |= To.Values.insert(New);
  }
  NeedsPass |= Grew && To.WasRead;
}

void Frame::bound(ValueSet &Values) {
  if (Values.size() <= Max.Paths)
    return;
  Slot Bounded;
  write(Bounded, Values);
  Values = std::move(Bounded.Values);
}

ValueSet Frame::operand(const Step &Action, unsigned Index) {
  ValueSet All;
  for (const Source &From : Action.operand(Index)) {
    auto Symbol = [&](TermKind Kind) {
      return Terms.leaf(Kind, Whole.id(Code.File, From.Id));
    };
    ValueSet One;
    switch (From.Kind) {
    case SourceKind::Local:
      One = read(Locals[From.Id]);
      break;
    case SourceKind::Static:
      One = Symbol(TermKind::Static);
      break;
    case SourceKind::Object:
      One = object(std::uint64_t(Code.Index) << 32 | From.Id, Absent);
      break;
    case SourceKind::Function:
      One = Symbol(TermKind::Function);
      break;
    case SourceKind::Class:
      One = Symbol(TermKind::Class);
      break;
    case SourceKind::Disposer:
      One = Symbol(TermKind::Disposer);
      break;
    case SourceKind::Constant:
      One = Terms.leaf(TermKind::Constant, From.Id);
      break;
    case SourceKind::Unknown:
      One = TermTable::Unknown;
      break;
    }
    All.insert(From.Field ? fields(One, From.Field, From.Field) : One);
  }
  return All;
}

Frame::Operands Frame::operands(const Step &Action) {
  unsigned Count = FirstArgumentOperand;
  for (const Source &From : Action.Sources)
    if (From.Operand != OwnerOperand)
      Count = std::max(Count, From.Operand + 1U);
  Operands Given;
  for (unsigned Index = 0; Index < Count; ++Index)
    Given.push_back(operand(Action, Index));
  // A disposer is a destructor, or a deleter that is given the pointer.
  if (Action.Kind == StepKind::Dispose)
    return {Given.front(), {}, Given.front(), Given.front()};
  return Given;
}

void Frame::run(const Step &Action) {
  Current = &Action;
  CurrentTrace = 0;
  auto Give = [&](const ValueSet &Values) {
    if (Action.Result != Absent)
      write(Locals[Action.Result], Values.empty() ? TermTable::Any : Values);
  };
  auto NamesCode = [](const Source &From) {
    return From.namesSymbol() && From.Kind != SourceKind::Class;
  };
  if (Action.Kind == StepKind::Empty)
    return;
  if (Action.Kind == StepKind::Load)
    return Give(load(operand(Action, 0)));
  if (Action.Kind == StepKind::Copy) {
    Give(operand(Action, 0));
    if (none_of(Action.Sources, NamesCode))
      return;
  }

  std::optional<Condition> If = conditionOf(Action.Block);
  if (!If)
    return;
  Occasion At{*If};
  for (const Source &From : make_filter_range(Action.Sources, NamesCode))
    if (From.Kind != SourceKind::Static ||
        (Action.Kind == StepKind::Copy && !From.Field))
      addEffect({EffectKind::Name, Whole.id(Code.File, From.Id)}, At);
  if (Action.Optional)
    At = At.weakened();
  SymbolId Target = Action.Target ? Whole.target({&Code, &Action}) : Absent;
  switch (Action.Kind) {
  case StepKind::Copy:
    return;
  case StepKind::Store:
    return store(operand(Action, 0), operand(Action, 1), At);
  case StepKind::Read:
    return access(OperationKind::Read, operand(Action, 0), At);
  case StepKind::Write:
    return access(OperationKind::Write, operand(Action, 0), At);
  case StepKind::Return:
    return addLatent({OperationKind::Return,
                      false,
                      Absent,
                      TermTable::Unknown,
                      {operand(Action, 0)}},
                     At);
  case StepKind::Initialize:
    if (const Variable *Var = Whole.variable(Target, Code.File);
        Var && Var->Facts->Dynamic)
      addEdge(Var->Initializer->Index, /*ToEffect=*/false, At);
    return addEffect({EffectKind::Build, Target}, At);
  default:
    break;
  }

  Operands Given = operands(Action);
  if (Action.Kind == StepKind::Call)
    return Give(call(Target, Given, At));
  Operation Does{*operationOf(Action.Kind), Action.Optional, Target};
  ValueSet Subjects = std::exchange(Given[CalleeOperand], {});
  if (Does.Kind >= OperationKind::Join)
    return keepCode(Does, Subjects, At);

  if (Does.Kind == OperationKind::VirtualCall)
    access(OperationKind::Read, Subjects, At);
  // A call that is not made yet leaves its result in a cell.
  if (Action.Result != Absent)
    Given[CalleeOperand] = object(
        std::uint64_t(Code.Index) << 32 | (Absent - stepNumber()), Absent);
  dispatch(Does, Subjects, Given, At);
  Give(load(Given[CalleeOperand]));
}

Outcome Frame::decide(const ValueSet &Tested, Relation Compares,
                      std::uint32_t Constant) const {
  if (Compares == Relation::Any || Tested.empty())
    return Outcome::Either;
  bool MayHold = false, MayFail = false;
  for (TermId Id : Tested) {
    Term Value = Terms[Id];
    TermKind Object = Terms.kind(Terms.objectOf(Id));
    // These only go beside an address.
    if (Value.Kind == TermKind::Class || Value.Kind == TermKind::Disposer)
      continue;
    bool IsAddress = Object == TermKind::Static || Object == TermKind::Fresh ||
                     Object == TermKind::Heap;
    if (Id == TermTable::Any ||
        (Value.Kind != TermKind::Constant && !(IsAddress && Constant == 0)))
      return Outcome::Either;
    (holds(IsAddress ? 1 : Value.Id, Compares, Constant) ? MayHold : MayFail) =
        true;
  }
  return MayHold == MayFail ? Outcome::Either
         : MayHold          ? Outcome::True
                            : Outcome::False;
}

/// Adds a test to a condition. Returns false if that can then never hold.
bool Frame::require(Condition &If, const ValueSet &Tested, Relation Compares,
                    std::uint32_t Constant) const {
  Outcome Result = decide(Tested, Compares, Constant);
  if (Result != Outcome::Either)
    return Result == Outcome::True;
  if (Term Only = Terms[Tested.empty() ? TermTable::Any : *Tested.begin()];
      Tested.size() == 1 && Only.Kind == TermKind::Parameter &&
      Compares != Relation::Any)
    If.add({Constant, std::uint16_t(Only.Id), Compares});
  else
    If.weaken();
  return true;
}

const std::optional<Condition> &Frame::conditionOf(std::uint32_t Wanted) {
  while (Conditions.size() <= Wanted) {
    const ControlFlow::Facts &Own = (*Flow)[Conditions.size()];
    SmallVector<Condition, 2> Ways;
    for (auto [From, Edge] : Own.Entries) {
      if (!Conditions[From])
        continue;
      Condition If = *Conditions[From];
      const Block &Before = Code.Body->Blocks[From];
      if (Edge->OnError)
        If.weaken(Likelihood::OnError);
      // An empty local leaves the test open, which stays right if it grows.
      if (Edge->Test != Relation::Any &&
          !Locals[Before.Tested].Values.empty()) {
        if (!require(If, read(Locals[Before.Tested]), Edge->Test,
                     Edge->Constant))
          continue;
      } else if (Before.Successors.size() > 1) {
        If.weaken();
      }
      Ways.push_back(If);
    }
    std::optional<Condition> If;
    if (Ways.size() == 1 && !Flow->followsDominator(Conditions.size()))
      If = Ways.front();
    else if (!Ways.empty())
      If = Conditions[Own.Dominator];
    if (If && Ways.size() > 1 && !Flow->followsDominator(Conditions.size()))
      If->weaken(std::max(Likelihood::Sometimes,
                          min_element(Ways, [](const auto &A, const auto &B) {
                            return A.When < B.When;
                          })->When));
    if (If && Own.Complains)
      If->weaken(Likelihood::OnFailure);
    if (If && Own.Fails)
      If->weaken(Likelihood::OnError);
    Conditions.push_back(If);
  }
  return Conditions[Wanted];
}

} // namespace firstuse
