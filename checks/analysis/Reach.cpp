//===- Reach.cpp - What one function sets off -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Reach.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <deque>

using namespace llvm;

namespace firstuse {
namespace {

constexpr Value UnknownNumber{Value::Kind::Constant, false, AnyNumber};
/// A switch that has had this many values is taken to have any.
constexpr size_t MostNumbers = 8;

/// A function on this path. All its calls share it.
struct Frame {
  const Routine *Code;
  std::vector<ValueSet> Locals;
  SmallSetVector<Frame *, 2> Callers;
  bool Queued = false;
};

/// Runs frames until no set of values grows.
class Solver {
public:
  Solver(const Program &Whole, const Routine &Root, const ReachOptions &Options)
      : Whole(Whole), Options(Options) {
    Result.Root = &Root;
  }

  Reach solve() {
    const Routine &Root = *Result.Root;
    Frame &First = enter(Root, {});
    if (Root.Body->Is == Function::Role::Destructor)
      First.Locals[ThisLocal].insert({Value::Kind::Address, false, Root.Id});
    for (std::uint32_t Switch : Root.Body->Switches)
      assign(First, Switch, UnknownNumber);
    do
      drain();
    while (consultOtherCode() || guessReceivers());
    for (auto &[At, In] : DynamicCalls)
      if (!Resolved.contains(At) && !At->Optional)
        Result.UnknownCalls.push_back({In->Code, At});
    return std::move(Result);
  }

private:
  void drain() {
    for (; !Queue.empty(); Queue.pop_front()) {
      Frame &Next = *Queue.front();
      Next.Queued = false;
      for (const Step &Action : Next.Code->Body->Steps)
        if (isEnabled(Next, Action))
          run(Next, Action);
    }
  }

  bool isEnabled(const Frame &In, const Step &Action) const {
    if (Action.Failing && Options.SkipFailures)
      return false;
    const Guard &Only = Action.Only;
    return Only.Parameter == Absent ||
           any_of(In.Locals[Only.Parameter], [&](Value Given) {
             return Given.Id == AnyNumber ||
                    (Given.Id == Only.Constant) == Only.Equals;
           });
  }

  void run(Frame &In, const Step &Action) {
    Site Here{In.Code, &Action};
    noteConstants(Here);
    switch (Action.Is) {
    case Step::Kind::Fetch:
    case Step::Kind::FetchHolder:
      if (Action.Target != Absent)
        fetch(In, Action);
      [[fallthrough]];
    case Step::Kind::Copy:
    case Step::Kind::Hold:
      for (Value Given : operand(In, Action, 0))
        if (std::optional<Value> Made = Given.after(Action.Is))
          assign(In, Action.Result, *Made);
      return;
    case Step::Kind::Store:
      if (Result.Slots[Whole.target(Here)].insert(operand(In, Action, 0)))
        for (Frame *Reader : Readers[Whole.target(Here)])
          enqueue(*Reader);
      return;
    case Step::Kind::Read:
    case Step::Kind::Write:
      return touch(In, Action, Action.Is == Step::Kind::Write);
    case Step::Kind::Call:
      return call(In, Action, Whole.target(Here));
    case Step::Kind::VirtualCall:
      return Action.isDisposal() ? dispose(In, Action)
                                 : callVirtually(In, Action);
    case Step::Kind::IndirectCall:
      DynamicCalls.insert({&Action, &In});
      for (Value Callee : operand(In, Action, 0))
        if (Callee.is(Value::Kind::Function))
          call(In, Action, Callee.Id);
      return;
    case Step::Kind::Initialize:
      return initialize(Here);
    case Step::Kind::AtExit:
      Result.Registrations.insert({&Action, Here});
      return;
    }
  }

  ValueSet operand(const Frame &In, const Step &Action, unsigned Index) const {
    ValueSet Values;
    for (Source From : Action.Sources) {
      if (From.Operand != Index)
        continue;
      if (From.Is == Source::Kind::Local)
        Values.insert(In.Locals[From.Id]);
      else
        Values.insert(Value::of(Whole, In.Code->File, From));
    }
    return Values;
  }

  void noteConstants(Site Here) {
    for (Source From : Here.At->Sources) {
      if (From.Is == Source::Kind::Address)
        Result.Mentions.insert({Whole.id(Here.In->File, From.Id), Here});
      else if (From.Is == Source::Kind::Object)
        Classes.insert(Whole.id(Here.In->File, From.Id));
    }
  }

  template <typename Values>
  void assign(Frame &In, std::uint32_t Local, const Values &New) {
    if (Local >= In.Locals.size() || !In.Locals[Local].insert(New))
      return;
    enqueue(In);
    if (Local == ResultLocal)
      for (Frame *Caller : In.Callers)
        enqueue(*Caller);
  }

  void fetch(Frame &In, const Step &Action) {
    SymbolId Slot = Whole.target({In.Code, &Action});
    Readers[Slot].insert(&In);
    assign(In, Action.Result, Result.Slots.lookup(Slot));
    for (Value Address : operand(In, Action, 0)) {
      const Variable *Var = Address.isStaticMemory()
                                ? Whole.variable(Address.Id, In.Code->File)
                                : nullptr;
      if (!Var)
        continue;
      const ValueSet *Initial = Options.Initial(*Var, Slot);
      if (Initial)
        assign(In, Action.Result, *Initial);
      // A field's slot stands for that field of every object, so what other
      // code stores there is a last resort. A static's slot is its own.
      if (Slot == Var->Id)
        assign(In, Action.Result, Options.Earlier(Slot));
      else if (Options.AnyContents || (!Initial && Options.IsRefilled(*Var)))
        OpenFetches.insert({&Action, &In});
    }
  }

  bool consultOtherCode() {
    for (auto &[At, In] : OpenFetches) {
      SymbolId Slot = Whole.target({In->Code, At});
      if (all_of(Result.Slots.lookup(Slot),
                 [](Value Each) { return Each.Is == Value::Kind::Behind; }))
        assign(*In, At->Result, Options.Earlier(Slot));
    }
    return !Queue.empty();
  }

  void touch(const Frame &In, const Step &Action, bool Writes) {
    Site Here{In.Code, &Action};
    for (Value Address : operand(In, Action, 0)) {
      if (!Address.isStaticMemory())
        continue;
      Reach::Use &Use = Result.Uses[Address.Id];
      bool Behind = Address.Is == Value::Kind::Behind;
      if (!Behind && !Use.touchesObject())
        Use.Where =
            names(Here, Address.Id) ? Here : Result.Mentions.lookup(Address.Id);
      if (!Use.Where)
        Use.Where = Here;
      Site &First = Behind ? (Writes ? Use.WriteBehind : Use.ReadBehind)
                           : (Writes ? Use.Write : Use.Read);
      if (!First)
        First = Here;
    }
  }

  bool names(Site Here, SymbolId Static) const {
    return any_of(Here.At->Sources, [&](Source From) {
      return From.Is == Source::Kind::Address &&
             Whole.id(Here.In->File, From.Id) == Static;
    });
  }

  void call(Frame &In, const Step &Action, SymbolId Callee) {
    Site Here{In.Code, &Action};
    if (Action.Is != Step::Kind::Call)
      Resolved.insert(&Action);
    TinyPtrVector<const Routine *> Definitions;
    if (Whole.symbol(Callee).Is != Symbol::Category::DeviceWrapper)
      Definitions = Whole.callees(Callee, In.Code->File);
    if (Definitions.empty()) {
      if (Outside.insert(Callee).second)
        Result.OutsideCalls.push_back({Here, Callee});
      // A method that we can't see surely uses its object.
      if (Action.Is == Step::Kind::Call)
        touch(In, Action, /*Writes=*/false);
    }
    for (const Routine *Code : Definitions) {
      // A library's file is in many programs, and the root in only some.
      if (!Whole.layout().shareProcess(Code->File, Result.Root->File))
        continue;
      Frame &Entered = enter(*Code, Here);
      Entered.Callers.insert(&In);
      pass(In, Action, Entered);
      assign(In, Action.Result, ValueSet(Entered.Locals[ResultLocal]));
    }
  }

  void pass(Frame &In, const Step &Action, Frame &Callee) {
    for (Source From : Action.Sources) {
      std::uint32_t Parameter = ThisLocal + From.Operand;
      if (From.Is == Source::Kind::Constant ||
          is_contained(Callee.Code->Body->Switches, Parameter))
        continue;
      if (From.Is == Source::Kind::Local)
        assign(Callee, Parameter, ValueSet(In.Locals[From.Id]));
      else
        assign(Callee, Parameter, Value::of(Whole, In.Code->File, From));
    }
    for (std::uint32_t Switch : Callee.Code->Body->Switches) {
      ValueSet Given = operand(In, Action, Switch - ThisLocal);
      if (!Given.empty() && Callee.Locals[Switch].size() < MostNumbers &&
          all_of(Given,
                 [](Value Each) { return Each.is(Value::Kind::Constant); }))
        assign(Callee, Switch, Given);
      else
        assign(Callee, Switch, UnknownNumber);
    }
  }

  void callVirtually(Frame &In, const Step &Action) {
    DynamicCalls.insert({&Action, &In});
    touch(In, Action, /*Writes=*/false);
    SymbolId Method = Whole.target({In.Code, &Action});
    if (Options.AnyOverrider) {
      for (SymbolId Overrider : Whole.overriders(Method))
        if (!Whole.callees(Overrider, Result.Root->File).empty())
          call(In, Action, Overrider);
    }
    auto CallIn = [&](SymbolId Class) {
      if (SymbolId Callee = Whole.overrider(Class, Method); Callee != Absent)
        call(In, Action, Callee);
    };
    for (Value Receiver : operand(In, Action, 0))
      if (Receiver.is(Value::Kind::Object))
        CallIn(Receiver.Id);
    if (Guessed.contains(&Action))
      for (SymbolId Class : Classes)
        CallIn(Class);
  }

  /// Callables are copied and moved so freely that most of those destroyed
  /// elsewhere own nothing, so only the end of a static counts.
  void dispose(Frame &In, const Step &Action) {
    if (Result.Root->Body->Is != Function::Role::Destructor)
      return;
    for (Value Held : operand(In, Action, 0))
      if (Held.is(Value::Kind::Object))
        if (SymbolId Callee =
                Whole.overrider(Held.Id, Whole.target({In.Code, &Action}));
            Callee != Absent)
          call(In, Action, Callee);
  }

  /// Where we lost track of the object, it is one of those built on this path.
  bool guessReceivers() {
    for (auto &[At, In] : DynamicCalls)
      if (At->Is == Step::Kind::VirtualCall && !Resolved.contains(At) &&
          Guessed.insert(At).second)
        enqueue(*In);
    return !Queue.empty();
  }

  void initialize(Site Here) {
    const Variable *Var = Whole.variable(Whole.target(Here), Here.In->File);
    if (Var && Result.Initialized.insert({Var->Id, Here}).second &&
        Var->Facts->Dynamic)
      enter(*Var->Initializer, Here);
  }

  Frame &enter(const Routine &Code, Site From) {
    Frame *&Known = FrameOf[&Code];
    if (!Known) {
      Frames.push_back({&Code, std::vector<ValueSet>(Code.Body->Locals), {}});
      Known = &Frames.back();
      Result.Routines.insert({&Code, From});
      enqueue(*Known);
    }
    return *Known;
  }

  void enqueue(Frame &Changed) {
    if (!std::exchange(Changed.Queued, true))
      Queue.push_back(&Changed);
  }

  const Program &Whole;
  const ReachOptions &Options;
  Reach Result;
  std::deque<Frame> Frames;
  DenseMap<const Routine *, Frame *> FrameOf;
  /// First in, first out, so that paths are short.
  std::deque<Frame *> Queue;
  DenseMap<SymbolId, SmallSetVector<Frame *, 2>> Readers;
  MapVector<const Step *, Frame *> DynamicCalls, OpenFetches;
  DenseSet<const Step *> Resolved, Guessed;
  DenseSet<SymbolId> Outside;
  SetVector<SymbolId> Classes;
};

} // namespace

std::vector<Site> Reach::pathTo(Site Last) const {
  std::vector<Site> Path;
  for (Site Here = Last; Here; Here = Routines.lookup(Here.In))
    Path.push_back(Here);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

Reach findReach(const Program &Whole, const Routine &Root,
                const ReachOptions &Options) {
  return Solver(Whole, Root, Options).solve();
}

} // namespace firstuse
