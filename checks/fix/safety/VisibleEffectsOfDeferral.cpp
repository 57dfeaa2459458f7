//===- VisibleEffectsOfDeferral.cpp - Who would miss an initializer -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ControlFlow.h"
#include "checks/analysis/Paths.h"
#include "checks/fix/safety/VisibleEffects.h"

using namespace llvm;

namespace firstuse {

/// Whether each way to the step, within its function, has passed a flag.
static bool followsOneOf(ArrayRef<SymbolId> Flags, Site Where,
                         ProgramEffects &Effects) {
  const Routine &Code = *Where.Code;
  const Program &Whole = Effects.Whole;
  SmallVector<std::uint32_t> Dominators{Where.Action->Block};
  if (!Code.Body->Blocks.empty())
    for (ControlFlow Flow(Code.Body->Blocks); Dominators.back() != 0;)
      Dominators.push_back(Flow[Dominators.back()].Dominator);
  auto Passes = [&](const Step &Action, SymbolId Flag) {
    return any_of(Action.Sources,
                  [&](Source From) {
                    return From.Kind == SourceKind::Static &&
                           Whole.id(Code.File, From.Id) == Flag;
                  }) ||
           (Action.Kind == StepKind::Call && !Action.Optional &&
            any_of(Whole.callees(Whole.target({&Code, &Action}), Code.File),
                   [&](const Routine *Callee) {
                     return Effects.does(
                                Effects.rootOf(*Callee, Time::AfterLoad),
                                {EffectKind::Name, Flag}) == Answer::Always;
                   }));
  };
  return any_of(Code.Body->Steps, [&](const Step &Action) {
    return is_contained(Dominators, Action.Block) &&
           (Action.Block != Where.Action->Block || &Action < Where.Action) &&
           any_of(Flags, [&](SymbolId Flag) { return Passes(Action, Flag); });
  });
}

/// The functions of a pool, a counter or a cache serve later callers just as
/// well. Any other user relies on the change having been made.
const Routine *VisibleEffects::findReliantUser(const Variable &Var,
                                               const Variable &Changed) {
  SetVector<const Routine *> Own;
  for (const Routine *Start : {Var.Initializer, Var.Destructor,
                               Changed.Initializer, Changed.Destructor})
    if (Start)
      for (const Routine *Code : Effects.calleesOf(*Start))
        Own.insert(Code);
  DenseSet<SymbolId> OwnIds, RunOnce;
  SmallVector<SymbolId> Flags;
  for (const Routine *Code : Own) {
    OwnIds.insert(Code->Id);
    for (Digest Name : Code->Body->Once) {
      SymbolId Id = Whole.id(Code->File, Name);
      if (Id == Changed.Id)
        return nullptr;
      if (Whole.variable(Id, Code->File))
        Flags.push_back(Id);
      for (const Routine *Fill : Whole.callees(Id, Code->File))
        for (const Routine *Callee : Effects.calleesOf(*Fill))
          RunOnce.insert(Callee->Id);
    }
  }
  auto Changes = [&](const Routine &Code) {
    Root From = Effects.rootOf(Code, Time::AfterLoad);
    return Effects.may(From, {EffectKind::Write, Changed.Id}) ||
           Effects.may(From, {EffectKind::Write, Changed.Id, /*Behind=*/true});
  };
  // Whether others call it, and not by way of a function that makes the change.
  auto IsShortcut = [&](const Routine &Code) {
    return !Code.Owner && !Changes(Code) &&
           any_of(Effects.arrivalsAt(Code.Index), [&](const auto &Each) {
             const Routine &Caller = *Effects.Graph[Each.From].Code;
             return !OwnIds.contains(Caller.Id) && !Changes(Caller);
           });
  };
  const Routine *Reliant = nullptr;
  bool IsCache = !Flags.empty();
  for (auto [Does, Where] : Effects.touches(Changed.Id)) {
    const Routine &Code = *Where.Code;
    if (Does.Kind == EffectKind::Expose ||
        !Whole.layout().shareProcess(Code.File, Var.File))
      continue;
    bool IsOwn = OwnIds.contains(Code.Id);
    if (!Reliant &&
        (!IsOwn ||
         (!Does.Behind && Does.Kind == EffectKind::Read && IsShortcut(Code) &&
          any_of(Whole.mentions(Changed.Id),
                 [&](Site Each) { return Each.Code == &Code; }))))
      Reliant = &Code;
    IsCache &=
        !IsOwn || Does.Kind != EffectKind::Write || RunOnce.contains(Code.Id);
  }
  // Whoever comes first fills a cache, if no one reaches it but past call_once.
  auto FillsItself = [&](Site Where) {
    return Where.Code->Id == Changed.Id || RunOnce.contains(Where.Code->Id) ||
           (Changes(*Where.Code) && followsOneOf(Flags, Where, Effects));
  };
  return Reliant && IsCache && all_of(Whole.mentions(Changed.Id), FillsItself)
             ? nullptr
             : Reliant;
}

VisibleEffects::Result VisibleEffects::registration(const Variable &Var) {
  for (const Deed &Done : deedsOf(initializerOf(Var), Paths::WithoutErrors)) {
    SymbolId Id = Done.Does.Id;
    if (Done.Does.Kind == EffectKind::Call &&
        writesSetting(Whole.symbol(Id).Kind))
      return describe("calls " + nameOf(Done), Done);
    const Variable *Changed =
        Done.Does.Kind == EffectKind::Write && Id != Var.Id
            ? Whole.variable(Id, Var.File)
            : nullptr;
    if (Changed && !Changed->Facts->isLibrary())
      if (const Routine *User = findReliantUser(Var, *Changed))
        return describe("changes " + nameOf(Done) + ", which " +
                            quote(Whole.name(User->Id)) + " uses",
                        Done);
  }
  return std::nullopt;
}

/// Whether a call's result is used, so that it is made for an answer.
static bool asks(const Step &Call) {
  return Call.Result != Absent || !Call.operand(ResultOperand).empty();
}

VisibleEffects::Result VisibleEffects::foreignCall(const Variable &Var) {
  // A local static is made to be built by whoever comes first.
  DenseSet<const Routine *> Lazy;
  for (const Routine *Code : Effects.calleesOf(*Var.Initializer))
    if (Code->Owner && Code->Owner->Facts->Scope == StaticScope::Function)
      for (const Routine *Callee : Effects.calleesOf(*Code))
        Lazy.insert(Callee);
  auto IsLazyQuery = [&](SymbolId Callee) {
    return all_of(Effects.calleesOf(*Var.Initializer),
                  [&](const Routine *Code) {
                    return all_of(Code->Body->Steps, [&](const Step &Action) {
                      return Action.Kind != StepKind::Call ||
                             Whole.target({Code, &Action}) != Callee ||
                             (Lazy.contains(Code) && asks(Action));
                    });
                  });
  };
  // Other code would find the runtime not started.
  EffectSets &Sets = Effects.Graph.Sets;
  if (EffectSet Own = Sets.intersect(
          Effects.effectSet(initializerOf(Var), Paths::WithoutErrors),
          Effects.deviceCalls());
      Own && !Sets.subtract(Own, Effects.callsOf("device-starters"))) {
    Deed Done{initializerOf(Var),
              Effects.Graph.effect(Sets.members(Own).front())};
    return describe("calls " + nameOf(Done) + ", which other code may rely on",
                    Done);
  }
  NameSet Queries = catalogueList("queries"), Enders = catalogueList("enders");
  for (const Deed &Done : deedsOf(initializerOf(Var), Paths::WithoutErrors)) {
    if (Done.Does.Kind != EffectKind::Call ||
        (Whole.hasRole(Done.Does.Id,
                       {RuntimeRole::Deferrable, RuntimeRole::Frees,
                        RuntimeRole::Setting}) &&
         !Whole.hasRole(Done.Does.Id,
                        {RuntimeRole::Starts, RuntimeRole::Ends})))
      continue;
    const Symbol &Callee = Whole.symbol(Done.Does.Id);
    Result Found;
    if (Callee.Kind == Category::Other &&
        (Lazy.empty() || !IsLazyQuery(Done.Does.Id)))
      Found = describe("calls " + nameOf(Done) + ", whose effect we cannot see",
                       Done);
    else if (Callee.Kind == Category::System &&
             !Queries.contains(Callee.Name) &&
             !Printers.contains(Callee.Name) &&
             !Bookkeepers.contains(Callee.Name) &&
             !Yielders.contains(Callee.Name) && !Enders.contains(Callee.Name))
      Found = describe(
          "calls " + nameOf(Done) + ", which other code may rely on", Done);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

VisibleEffects::Result VisibleEffects::dependenceOnTime(const Variable &Var) {
  Assumptions Unused;
  for (const Deed &Done : deedsOf(initializerOf(Var), Paths::WithoutErrors)) {
    Effect Does = Done.Does;
    if ((Does.Kind == EffectKind::Read || Does.Kind == EffectKind::Enter) &&
        Whole.hasRole(Does.Id, RuntimeRole::Setting))
      if (EffectSet Setters = Effects.entriesTo(Whole.partOf(Does.Id).Runtime,
                                                RuntimeRole::Sets)) {
        EffectId Last = Effects.Graph.Sets.members(Setters).back();
        return describe("reads a setting, and the program calls " +
                            nameOf(Effects.Graph.effect(Last).Id),
                        Done);
      }
    std::string Words;
    if (Does.Kind == EffectKind::Call) {
      const Symbol &Callee = Whole.symbol(Does.Id);
      Words =
          Callee.Kind == Category::System && !Bookkeepers.contains(Callee.Name)
              ? "calls " + nameOf(Done)
              : changeOfSetting(Var, Callee.Kind, Unused);
    } else if (Does.isUse() && Whole.symbol(Does.Id).Kind == Category::Stream) {
      Words = "uses " + nameOf(Done);
    } else if (Does.Kind == EffectKind::Read &&
               Whole.hasRole(Does.Id, RuntimeRole::Setting)) {
      // The runtime may set it, but the program's own change would show too.
      for (auto [Change, Where] : Effects.touches(Does.Id))
        if (Change.Kind == EffectKind::Write &&
            !Whole.hasRole(Where.Code->Id, RuntimeRole::Exempt) &&
            !Effects.isLoadRoot(*Where.Code))
          Words = "reads " + nameOf(Done) + ", which " +
                  nameOf(Where.Code->Id) + " may change";
    } else if (Does.Kind == EffectKind::Read && Does.Id != Var.Id &&
               !isLibraryStatic(Does.Id) &&
               !Whole.hasRole(Does.Id, RuntimeRole::Exempt) &&
               !isWithin(Done, RuntimeRole::Setting)) {
      Words = changeOf(Var, Does);
    }
    if (!Words.empty())
      if (Result Found = describe(Words, Done))
        return Found;
  }
  return std::nullopt;
}

/// Whether code may use \p Var while it holds a lock that is a static.
bool VisibleEffects::mayUserHold(const Variable &Lock, const Variable &Var) {
  return Effects.isOpen(Lock) ||
         any_of(Whole.mentions(Lock.Id), [&](Site Each) {
           if (Each.Code->Owner)
             return true;
           bool Unlocks = false;
           for (Effect Done : Effects.effectsOf(
                    Effects.rootOf(*Each.Code, Time::AfterLoad))) {
             if (Done.Kind == EffectKind::UnknownCall ||
                 (Done.Kind == EffectKind::Name && Done.Id == Var.Id))
               return true;
             Unlocks |= Done.Kind == EffectKind::Call &&
                        Whole.symbol(Done.Id).Kind == Category::Unlocks;
           }
           // Its caller may be left with the lock.
           return !Unlocks ||
                  any_of(Each.Code->Body->Steps, [](const Step &Action) {
                    return Action.Kind == StepKind::IndirectCall ||
                           Action.Kind == StepKind::VirtualCall;
                  });
         });
}

VisibleEffects::Result VisibleEffects::contendedLock(const Variable &Var) {
  Result Found = sharedLock(Var);
  auto IsContended = [&](const Routine *Code) {
    // No one holds the lock of a call_once that they have not entered.
    if (const Symbol &Own = Whole.symbol(Code->Id);
        Own.Kind == Category::Locks || OnceCallers.contains(Own.Name) ||
        none_of(Code->Body->Steps, [&](const Step &Action) {
          return Action.Kind == StepKind::Call &&
                 Whole.symbol(Whole.target({Code, &Action})).Kind ==
                     Category::Locks;
        }))
      return false;
    bool NamesLock = false, MayBeHeld = false;
    Code->Body->forEachReference([&](Digest Name, const Step &) {
      const Variable *Lock =
          Whole.variable(Whole.id(Code->File, Name), Code->File);
      if (Lock && Lock->Facts->Shared.Synchronizes) {
        NamesLock = true;
        MayBeHeld |= mayUserHold(*Lock, Var);
      }
    });
    return !NamesLock || MayBeHeld;
  };
  return Found && any_of(Effects.calleesOf(*Var.Initializer), IsContended)
             ? Found
             : std::nullopt;
}

} // namespace firstuse
