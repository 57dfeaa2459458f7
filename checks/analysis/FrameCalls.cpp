//===- FrameCalls.cpp - Applying a callee's effects -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Frame.h"

using namespace llvm;

namespace firstuse {

/// How deep callbacks may nest within one call.
constexpr unsigned MaxNesting = 8;
/// A call with more targets counts as the last generation.
constexpr unsigned FewTargets = 4;
/// A callee with no more latent operations is cheap to apply.
constexpr unsigned FewLatent = 12;

/// Turns a callee's terms into the caller's.
class Frame::Substitution {
public:
  Substitution(Frame &Caller, const FunctionEffects &Callee,
               ArrayRef<ValueSet> Given, const Occasion &At)
      : Caller(Caller), Terms(Caller.Terms), Callee(Callee), Given(Given),
        At(At), Number(++Caller.Callees.Substitutions.Calls) {}

  ValueSet argument(unsigned Index) const {
    return Index < Given.size() && !Given[Index].empty() ? Given[Index]
                                                         : TermTable::Any;
  }

  ValueSet of(const ValueSet &Values) {
    ValueSet All;
    for (TermId Each : Values)
      if (Terms.isLatent(Each))
        All.insert(ofLatent(Each));
      else
        All.insert(Each);
    Caller.bound(All);
    return All;
  }

private:
  /// Paths share their starts. If a cell grows later, there is another pass.
  /// The result lasts until the next call.
  const ValueSet &ofLatent(TermId Id) {
    auto &Known = Caller.Callees.Substitutions.ByTerm;
    if (Id >= Known.size())
      Known.resize(Terms.size());
    if (Known[Id].Call != Number) {
      Done.push_back(follow(Id));
      Known[Id] = {Number, std::uint32_t(Done.size() - 1)};
    }
    return Done[Known[Id].Position];
  }

  ValueSet follow(TermId Id) {
    Term Own = Terms[Id];
    switch (Own.Kind) {
    case TermKind::Parameter:
      return argument(Own.Id);
    case TermKind::Fresh:
      // Each call makes objects of its own.
      return Caller.object(Callee.Origins[Own.Id], Caller.stepNumber());
    case TermKind::Field:
      return Caller.fields(ofLatent(Own.Base), Own.Id, Own.InnerField);
    case TermKind::Load: {
      ValueSet Loaded = Caller.load(ofLatent(Own.Base));
      return Loaded.empty() ? TermTable::Any : Loaded;
    }
    default:
      break;
    }
    ValueSet Far;
    for (TermId Start : ofLatent(Own.Base)) {
      if (Caller.freshObject(Start)) {
        Caller.escape(Start, At);
        Far.insert(TermTable::Unknown);
      } else if (Terms.isAddress(Start)) {
        Far.insert(Terms.beyond(Start));
      }
    }
    return Far.empty() ? TermTable::Any : Far;
  }

  Frame &Caller;
  TermTable &Terms;
  const FunctionEffects &Callee;
  ArrayRef<ValueSet> Given;
  const Occasion &At;
  std::uint32_t Number;
  SmallVector<ValueSet, 64> Done;
};

ValueSet Frame::substitute(TermId Formal, ArrayRef<ValueSet> Given) {
  return Substitution(*this, FunctionEffects(), Given, Occasion()).of(Formal);
}

ValueSet Frame::call(SymbolId Callee, ArrayRef<ValueSet> Given,
                     const Occasion &At) {
  if (Whole.partOf(Callee).Roles.isTraced())
    addEffect({EffectKind::Enter, Callee}, At);
  TinyPtrVector<const Routine *> Definitions;
  if (Whole.symbol(Callee).Kind != Category::DeviceWrapper)
    Definitions = Whole.callees(Callee, Code.File);
  if (Definitions.empty()) {
    addEffect({EffectKind::Call, Callee}, At);
    if (const ModelledCall *Model = Whole.modelOf(Callee))
      callDevice(*Model, At);
    // A method that we can't see surely uses its object.
    if (Current && Current->Kind == StepKind::Call && !At.Caller)
      access(OperationKind::Read, Given[ThisOperand], At);
    for (const ValueSet &Argument : Given.drop_front())
      escape(Argument, At);
    return TermTable::Unknown;
  }
  ValueSet Result;
  for (const Routine *Each : Definitions) {
    Occasion Own = Definitions.size() > 1 ? At.weakened() : At;
    // A branch that calls such a function is on the way to an error.
    if ((At.If.When != Likelihood::Always || At.If.isGuarded()) &&
        Callees.effectsOf(*Each).Effects.Fails)
      Own.If.weaken(Likelihood::OnFailure);
    Result.insert(instantiate(*Each, Given, Own));
  }
  return Result;
}

void Frame::callDevice(const ModelledCall &Model, const Occasion &At) {
  using Frequency = FunctionModel::Frequency;
  if (Model.DeviceCall == Absent)
    return;
  Occasion Own = Model.Does.When == Frequency::Always ? At : At.weakened();
  if (Model.Does.When == Frequency::OnError)
    Own.If.weaken(Likelihood::OnFailure);
  addEffect({EffectKind::Call, Model.DeviceCall}, Own);
}

ValueSet Frame::instantiate(const Routine &Callee, ArrayRef<ValueSet> Given,
                            const Occasion &At) {
  auto [Known, IsComplete] = Callees.effectsOf(Callee);
  addEdge(Callee.Index, /*ToEffect=*/false, At);
  ValueSet Result;
  Callbacks = Active.empty() ? 0 : Callbacks + 1;
  bool IsTooDeep = Active.size() == MaxNesting || Callbacks > Max.Callbacks ||
                   count(Active, &Callee) > (Callbacks < MaxNesting ? 1 : 0);
  if (!IsComplete || IsTooDeep) {
    for (const ValueSet &Argument : Given.drop_front())
      escape(Argument, At);
    for (NodeId Guarded : Graph[Callee.Index].Guarded)
      addEdge(Guarded, /*ToEffect=*/false, At.weakened());
    Result.insert(TermTable::Unknown);
  }
  if (IsTooDeep) {
    Graph.Limits.note(Budget::Callbacks, Code.Id);
    for (const Latent &Each : Known.Operations)
      if (Each.Kind == OperationKind::Call ||
          Each.Kind == OperationKind::VirtualCall)
        addEffect({EffectKind::UnknownCall, Each.Target}, At.weakened());
    return Result;
  }

  Active.push_back(&Callee);
  Substitution Actual(*this, Known, Given, At);
  for (const Latent &Each : Known.Operations) {
    bool OnlyTouches = (Each.Kind == OperationKind::Read ||
                        Each.Kind == OperationKind::Write) &&
                       Terms.kind(Each.Subject) != TermKind::Beyond;
    if (OnlyTouches && !isRecording())
      continue;
    Condition Own{Each.When};
    Occasion Inner{At.If, At.FollowsStep,
                   std::uint8_t(std::min(Each.Age + 1, 200)), &At, Each.Path};
    if (!all_of(Each.Details->Tests, [&](Test Needed) {
          return Needed.Compares == Relation::Any ||
                 require(Own, Actual.argument(Needed.Parameter),
                         Needed.Compares, Needed.Constant);
        }))
      continue;
    Inner.FollowsStep &= Own.When == Likelihood::Always && !Own.isGuarded();
    Inner.If.weaken(Own.When);
    for (Test Open : Own.Tests)
      if (Open.Compares != Relation::Any)
        Inner.If.add(Open);

    Operands Values;
    for (const ValueSet &Operand : Each.Details->Operands)
      Values.push_back(Actual.of(Operand));
    if (Each.Kind == OperationKind::Return)
      Result.insert(Values.front());
    else
      perform({Each.Kind, Each.Optional, Each.Target}, Actual.of(Each.Subject),
              Values, Inner);
  }
  Active.pop_back();
  return Result;
}

void Frame::perform(const Operation &Does, const ValueSet &Subjects,
                    ArrayRef<ValueSet> Given, const Occasion &At) {
  if (Does.Kind == OperationKind::Store)
    store(Subjects, Given.front(), At);
  else if (Does.Kind <= OperationKind::Escape)
    access(Does.Kind, Subjects, At);
  else if (Does.Kind <= OperationKind::Dispose)
    dispatch(Does, Subjects, Given, At);
  else if (Does.Kind == OperationKind::Include)
    addEdge(Does.Target, /*ToEffect=*/false, At);
  else
    keepCode(Does, Given.front(), At);
}

SmallVector<SymbolId, 2> Frame::targetsOf(OperationKind Kind, SymbolId Method,
                                          const ValueSet &Subjects) const {
  TermKind Wanted = Kind == OperationKind::VirtualCall ? TermKind::Class
                    : Kind == OperationKind::Dispose   ? TermKind::Disposer
                                                       : TermKind::Function;
  SmallVector<SymbolId, 2> Targets;
  for (TermId Each : Subjects) {
    if (Terms.kind(Each) != Wanted)
      continue;
    SymbolId Named = Terms[Each].Id;
    for (SymbolId Target : Kind == OperationKind::VirtualCall
                               ? Whole.overriders(Named, Method)
                               : ArrayRef(Named))
      if (Target != Absent && !is_contained(Targets, Target))
        Targets.push_back(Target);
  }
  return Targets;
}

void Frame::dispatch(const Operation &Does, const ValueSet &Subjects,
                     ArrayRef<ValueSet> Given, const Occasion &At) {
  // What a function has made is copied and moved so freely that its own copy
  // seldom is the last. So only what a static holds is disposed of.
  SmallVector<SymbolId, 2> Targets;
  if (Does.Kind != OperationKind::Dispose || (Generation && !At.Caller))
    Targets = targetsOf(Does.Kind, Does.Target, Subjects);
  SmallVector<TermId> Open;
  bool IsUnknown = false, HasObject = false;
  for (TermId Each : Subjects) {
    if (isLost(Each))
      IsUnknown = true;
    else if (Terms.isSymbolic(Each))
      Open.push_back(Each);
    else
      HasObject |= Terms.isAddress(Each);
  }
  if (IsUnknown && Does.Optional && Does.Kind != OperationKind::VirtualCall)
    addEffect({EffectKind::UnknownDisposal}, At);
  IsUnknown |= Targets.empty() && Open.empty();
  // An object that was built in raw storage has no class beside its address.
  if (Does.Kind == OperationKind::VirtualCall && HasObject && Open.empty() &&
      Targets.empty() && Whole.overriders(Does.Target).size() == 1)
    Targets.push_back(Whole.overriders(Does.Target).front());

  Occasion Each =
      Targets.size() + Open.size() + IsUnknown > 1 ? At.weakened() : At;
  for (SymbolId Target : Targets) {
    // A pointer to a virtual method names its place in the table.
    if (Does.Kind == OperationKind::Call && !Whole.overriders(Target).empty() &&
        Given.size() > ThisOperand)
      dispatch({OperationKind::VirtualCall, false, Target}, Given[ThisOperand],
               Given, Each);
    else
      callTarget(Does, Target, Subjects, Given, Each);
  }
  for (TermId Subject : Open) {
    Operation Later{Does.Kind, Does.Optional, Does.Target, Subject,
                    decltype(Does.Operands)(Given)};
    // The object that picks the method is the one that the method gets.
    if (Does.Kind == OperationKind::VirtualCall)
      Later.Operands[ThisOperand] = Subject;
    postpone(std::move(Later), Each);
  }
  if (Targets.empty())
    enterPlugin(Subjects, Given, Each);
  if (!IsUnknown || (Does.Optional && Does.Kind != OperationKind::VirtualCall))
    return;
  addEffect({EffectKind::UnknownCall, Does.Target}, Each);
  store(Given[CalleeOperand], TermTable::Unknown, Each);
  // An object's own method is no stranger to it.
  for (auto [Index, Argument] : enumerate(Given))
    if (Index != CalleeOperand && Index != ThisOperand)
      escape(Argument, Each);
}

/// A null object's methods may be reached from nearly every function. So a
/// large one is applied once to what no caller has a part in, and not each
/// time.
void Frame::callTarget(const Operation &Does, SymbolId Target,
                       const ValueSet &Subjects, ArrayRef<ValueSet> Given,
                       const Occasion &At) {
  auto Call = [&](ArrayRef<ValueSet> Arguments, const Occasion &When) {
    store(Given[CalleeOperand], call(Target, Arguments, When), When);
  };
  auto IsLatent = [&](TermId Each) { return Terms.isLatent(Each); };
  auto IsShared = [&](TermId Each) {
    return !IsLatent(Each) && Terms.kind(Each) <= TermKind::Field;
  };
  auto IsLarge = [&](const Routine *Callee) {
    return Callees.effectsOf(*Callee).Effects.Operations.size() > FewLatent;
  };
  if (Does.Kind != OperationKind::VirtualCall || !At.Caller ||
      none_of(Given[ThisOperand], IsShared) ||
      any_of(enumerate(Given),
             [&](const auto &Each) {
               return Each.index() != ThisOperand &&
                      any_of(Each.value(), IsLatent);
             }) ||
      none_of(Whole.callees(Target, Code.File), IsLarge))
    return Call(Given, At);

  ValueSet Classes, Ground, Own;
  for (TermId Each : Subjects)
    if (Terms.kind(Each) == TermKind::Class &&
        is_contained(Whole.overriders(Terms[Each].Id, Does.Target), Target))
      Classes.insert(Each);
  if (Classes.empty())
    return Call(Given, At);
  for (TermId Each : Given[ThisOperand]) {
    if (isLost(Each) && IsLatent(Each))
      for (OperationKind Kind :
           {OperationKind::Read, OperationKind::Write, OperationKind::Escape})
        access(Kind, Each, At.weakened());
    // The call is made on a symbolic object too, once that is known.
    else if (Terms.kind(Each) != TermKind::Class &&
             (isLost(Each) || !Terms.isSymbolic(Each)))
      (IsLatent(Each) ? Own : Ground).insert(Each);
  }
  Operation Shared{Does.Kind, Does.Optional, Does.Target, *Classes.begin(),
                   decltype(Does.Operands)(Given)};
  ValueSet &This = Shared.Operands[ThisOperand];
  // The object may be any one of those.
  Occasion Each = hasOneTarget(Given[ThisOperand]) ? At : At.weakened();
  if (!Own.empty()) {
    (This = Own).insert(Classes);
    Call(Shared.Operands, Each);
  }
  (This = Ground).insert(Classes);
  addDeferred(std::move(Shared), Each);
}

/// What such a library returns, or leaves in an argument, has its code in that
/// library too.
void Frame::enterPlugin(const ValueSet &Subjects, ArrayRef<ValueSet> Given,
                        const Occasion &At) {
  if (Whole.plugin() == Absent)
    return;
  TermId Mark = Terms.leaf(TermKind::Class, Whole.plugin());
  if (!Subjects.contains(Mark))
    return;
  addEffect({EffectKind::Enter, Whole.plugin()}, At);
  for (auto [Index, Address] : enumerate(Given))
    if (Index != ThisOperand)
      store(Address, Mark, At);
}

void Frame::postpone(Operation Does, const Occasion &At) {
  bool HasParameter = any_of(Does.Operands, [&](const ValueSet &Operand) {
    return any_of(Operand, [&](TermId Each) {
      return Terms.isLatent(Each) && !freshObject(Each);
    });
  });
  if (Terms.isLatent(Does.Subject) ||
      (HasParameter && At.Age < MaxAge && !IsWidening)) {
    for (const ValueSet &Operand : Does.Operands)
      share(Operand);
    return addLatent(std::move(Does), At);
  }
  auto IsConstant = [&](TermId Each) {
    return Terms.kind(Each) == TermKind::Constant;
  };
  for (ValueSet &Operand : Does.Operands) {
    // A constant costs nothing to keep, and may rule a branch out.
    if (Generation < Max.Generations || all_of(Operand, IsConstant)) {
      Operand = ground(Operand, Absent, At);
    } else {
      Graph.Limits.note(Budget::Generations, Code.Id);
      escape(std::exchange(Operand, TermTable::Unknown), At);
    }
  }
  if (Does.Kind == OperationKind::VirtualCall)
    addEffect({EffectKind::Dispatch, Does.Target}, At);
  addDeferred(std::move(Does), At);
}

void Frame::keepCode(const Operation &Does, const ValueSet &Values,
                     const Occasion &At) {
  Operation Kept{
      Does.Kind, Does.Optional, Absent, TermTable::Unknown, {Values}};
  if (!IsWidening && any_of(Values, [&](TermId Each) {
        return Terms.isLatent(Each) && !freshObject(Each);
      }))
    return addLatent(std::move(Kept), At);
  Kept.Operands.front() = ground(Values, Absent, At);
  if (Does.Kind == OperationKind::Join)
    addDeferred(std::move(Kept), At);
  else if (isRecording())
    addEffect({EffectKind::Register, defer(std::move(Kept))}, At);
}

EdgeList Frame::evaluateEntry() {
  Operands Given(Code.Body->Inputs, TermTable::Unknown);

  Given[ResultOperand] = Given[CalleeOperand] = {};
  solve([&] { instantiate(Code, Given, Occasion()); });
  if (!Code.Body->ReturnsMutable || !Whole.isOpen(Code.File) ||
      Whole.symbol(Code.Id).Internal)
    return takeEdges();
  for (const Latent &Each : Callees.effectsOf(Code).Effects.Operations) {
    if (Each.Kind != OperationKind::Return)
      continue;
    Occasion At = Occasion{{}, true, 0, nullptr, Each.Path}.weakened();
    for (TermId Value : Each.values())
      if (SymbolId Holder = Terms.holderOf(Value); Holder != Absent)
        addEffect({EffectKind::Expose, Holder,
                   Terms.kind(Terms.objectOf(Value)) != TermKind::Static},
                  At);
  }
  return takeEdges();
}

EdgeList Frame::evaluateDeferred(const Operation &Does,
                                 const ValueSet &Subjects) {
  if (Does.Kind <= OperationKind::Escape)
    Building = Does.Target;
  // The calls within each of many targets would multiply.
  if (Does.Kind >= OperationKind::Call &&
      targetsOf(Does.Kind, Does.Target, Subjects).size() > FewTargets)
    Generation = Max.Generations;
  // Nothing that we don't see can have changed a static that is being built.
  ValueSet Known;
  for (TermId Each : Subjects)
    if (Each != TermTable::Unknown || Building == Absent ||
        Terms.holderOf(Does.Subject) != Building)
      Known.insert(Each);
  solve([&] { perform(Does, Known, Does.Operands, Occasion()); });
  return takeEdges();
}

} // namespace firstuse
