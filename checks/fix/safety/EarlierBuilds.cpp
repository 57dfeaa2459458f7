//===- EarlierBuilds.cpp - Building a local static sooner -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/EarlierBuilds.h"

using namespace llvm;

namespace firstuse {

/// How many calls deep the first call of the accessor may be.
constexpr unsigned MaxDepth = 4;

/// The function that a local static is in.
const Routine *EarlierBuilds::holderOf(const Variable &Var) const {
  for (Site Each : Whole.mentions(Var.Id))
    if (!Each.Code->Owner &&
        Whole.layout().shareBinary(Each.Code->File, Var.File) &&
        any_of(Each.Code->Body->Steps, [&](const Step &Action) {
          return Action.Kind == StepKind::Initialize &&
                 Whole.target({Each.Code, &Action}) == Var.Id;
        }))
      return Each.Code;
  return nullptr;
}

/// Whether a call of it does no more than build the static.
static bool isAccessor(const Routine &Code, const Variable &Var,
                       const Program &Whole) {
  return Code.Body->Inputs == FirstArgumentOperand &&
         Code.Body->Blocks.empty() &&
         all_of(Code.Body->Steps, [&](const Step &Action) {
           return Action.Kind == StepKind::Initialize
                      ? Whole.target({&Code, &Action}) == Var.Id
                      : Action.Kind == StepKind::Copy ||
                            Action.Kind == StepKind::Load ||
                            Action.Kind == StepKind::Read ||
                            Action.Kind == StepKind::Return;
         });
}

std::optional<Location> EarlierBuilds::registrationOf(const Root &User) {
  if (Site Call = User.Kind == RootKind::ExitHandler
                      ? Sequence.registrationOf(User)
                      : Site())
    return Whole.locate(Call);
  const Variable *Owner = User.owner();
  if (!Owner || Owner->Facts->isLibrary() || Owner->Facts->ThreadLocal ||
      (!Owner->Facts->isLazy() &&
       (!Whole.isInSource(*Owner) ||
        Owner->Facts->Defined != DefinitionKind::Single ||
        Owner->Facts->Priority != DefaultPriority)))
    return std::nullopt;
  return Whole.locate(*Owner);
}

bool EarlierBuilds::plan(const Variable &Var, EarlierBuild &Into) {
  const Routine *Accessor = holderOf(Var);
  if (!Accessor || Var.Facts->ThreadLocal || !Accessor->Body->Where.File)
    return false;
  if (!Into.Accessor.empty() && Into.Accessor != Whole.name(Accessor->Id))
    return false;
  Into.Accessor = Whole.name(Accessor->Id);
  Into.Definition = Whole.locate(*Accessor);
  if (Var.Initializer) {
    for (const Routine *Code : Effects.calleesOf(*Var.Initializer))
      if (Code->Body->Where.File)
        Into.AtBuild.insert(Code->Owner ? Into.Definition
                                        : Whole.locate(*Code));
    for (Effect Each : Seen.construction(Var))
      if (const Variable *Input = Each.isUse() && Each.Id != Var.Id
                                      ? Whole.variable(Each.Id, Var.File)
                                      : nullptr;
          Input && !Input->Facts->isLibrary() && !Input->Facts->Const &&
          Input->Facts->Scope != StaticScope::Function)
        Into.Inputs.insert(Input->Facts->Spelling);
  }
  for (const Root *User : Sequence.lateUsersOf(Var)) {
    // Then the new call links, and reaches the same copy.
    Site Example;
    for (const Routine *Copy : Whole.callees(Accessor->Id, User->file()))
      for (const auto &Call : Effects.arrivalsAt(Copy->Index)) {
        const Routine &Caller = *Effects.Graph[Call.From].Code;
        BitVector Others = Whole.layout().binariesOf(User->file());
        if (Call.By.From && Call.By.From->Where.File &&
            Others.reset(Whole.layout().binariesOf(Caller.File)).none() &&
            (!Example || Caller.File == User->file()))
          Example = {&Caller, Call.By.From};
      }
    std::optional<Location> Where = registrationOf(*User);
    if (!Where || !Example)
      return false;
    if (none_of(Into.Places,
                [&](const auto &Known) { return Known.Where == *Where; }))
      Into.Places.push_back({*Where, Whole.locate(Example),
                             Whole.summary(User->file()).HasInlineVariables});
  }
  return true;
}

/// Whether the first thing that \p Code does, after a step or else from its
/// start, is to call the accessor.
bool EarlierBuilds::callsNext(const Routine &Code, const Step *After,
                              const Routine &Accessor, unsigned Depth) const {
  ArrayRef<Step> Steps = Code.Body->Steps;
  std::uint32_t Here = After ? After->Block : 0;
  for (;;) {
    for (const Step &Action : Steps) {
      if (Action.Block != Here ||
          (After && Here == After->Block && &Action <= After) ||
          Action.Kind == StepKind::Copy || Action.Kind == StepKind::Load ||
          Action.Kind == StepKind::Read)
        continue;
      if (Action.Kind != StepKind::Call || Action.Optional)
        return false;
      SymbolId Callee = Whole.target({&Code, &Action});
      auto Bodies = Whole.callees(Callee, Code.File);
      return Callee == Accessor.Id ||
             (Depth < MaxDepth && Bodies.size() == 1 &&
              callsNext(*Bodies.front(), nullptr, Accessor, Depth + 1));
    }
    if (Code.Body->Blocks.empty())
      return false;
    ArrayRef<Block::Edge> Next = Code.Body->Blocks[Here].Successors;
    if (Next.size() != 1 || Next.front().To <= Here)
      return false;
    Here = Next.front().To;
  }
}

/// Whether the accessor is called right after \p User is registered, each time.
bool EarlierBuilds::followsAtOnce(const Root &User, const Routine &Accessor) {
  if (Site Call = User.Kind == RootKind::ExitHandler
                      ? Sequence.registrationOf(User)
                      : Site())
    return callsNext(*Call.Code, Call.Action, Accessor);
  const Routine *Holder =
      User.owner()->Facts->isLazy() ? holderOf(*User.owner()) : nullptr;
  if (!Holder || !isAccessor(*Holder, *User.owner(), Whole) ||
      !Whole.mentions(Holder->Id).empty() ||
      (Around.isOpen(Holder->File) && !Whole.symbol(Holder->Id).Internal))
    return false;
  return all_of(Effects.arrivalsAt(Holder->Index), [&](const auto &Call) {
    return Call.By.From &&
           callsNext(*Effects.Graph[Call.From].Code, Call.By.From, Accessor);
  });
}

/// Whether each run that registers \p User builds the static, sooner or later.
bool EarlierBuilds::isBuiltAnyway(const Variable &Var, const Root &User) {
  auto Builds = [&](const Root &From) {
    return Effects.does(From, {EffectKind::Build, Var.Id}) == Answer::Always;
  };
  bool HasMain = false, MainsBuild = !Around.isOpen(User.file());
  for (const Routine *Main : Effects.mains())
    if (Whole.runTogether(Main->File, User.file())) {
      HasMain = true;
      MainsBuild &= Builds(Effects.rootOf(*Main, Time::AfterLoad));
    }
  return Builds(User) || (HasMain && MainsBuild);
}

/// The calls that reach outside the process, or that we can't see into.
static bool reachesOutside(Effect Each, const Program &Whole) {
  return Each.Kind == EffectKind::UnknownCall ||
         (Each.Kind == EffectKind::Call &&
          (Whole.symbol(Each.Id).Kind <= Category::System ||
           Whole.symbol(Each.Id).Kind == Category::Releases));
}

/// Whether the two initializers give the same results in either order. What
/// they print changes places, as any cure would have it.
bool EarlierBuilds::commute(const Variable &Var, const Variable &User) {
  Root Own = Effects.rootOf(*Var.Initializer, Time::AfterLoad);
  Root Theirs = Effects.rootOf(*User.Initializer, Time::AfterLoad);
  NameSet Writers = catalogueList("console-writers");
  auto Disturbs = [&](const Root &First, const Root &Second) {
    bool IsOutside = any_of(Effects.effectsOf(Second), [&](Effect Each) {
      return reachesOutside(Each, Whole);
    });
    return any_of(Effects.effectsOf(First), [&](Effect Each) {
      if (Each.Kind == EffectKind::Call &&
          writesSetting(Whole.symbol(Each.Id).Kind))
        return true;
      if (reachesOutside(Each, Whole))
        return Each.Kind == EffectKind::UnknownCall ||
               (!Writers.contains(Whole.name(Each.Id)) &&
                (IsOutside || Seen.prints(Second)));
      return Each.Kind == EffectKind::Write &&
             !Whole.definitions(Each.Id).empty() &&
             Effects.may(Second, {EffectKind::Read, Each.Id});
    });
  };
  return !Disturbs(Own, Theirs) && !Disturbs(Theirs, Own);
}

/// Whether only its own initializer and destructor lead to such calls. With
/// \p Directly, others may call the functions that those do.
bool EarlierBuilds::isOnlyCaller(const Variable &Var,
                                 function_ref<bool(StringRef)> IsWanted,
                                 bool Directly) {
  DenseSet<const Routine *> Own;
  for (const Routine *Start : {Var.Initializer, Var.Destructor})
    for (const Routine *Code : Effects.calleesOf(*Start))
      Own.insert(Code);
  SetVector<NodeId> Callers;
  for (EffectId Id = 0, Count = Effects.Graph.effectCount(); Id < Count; ++Id)
    if (Effect Each = Effects.Graph.effect(Id); Each.Kind == EffectKind::Call &&
                                                reachesOutside(Each, Whole) &&
                                                IsWanted(Whole.name(Each.Id)))
      for (const auto &Call : Effects.arrivalsAt(Each))
        Callers.insert(Call.From);
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    const Routine &Code = *Effects.Graph[Callers[Next]].Code;
    if (Code.Id == Var.Id || !Whole.runTogether(Code.File, Var.File))
      continue;
    if (!Own.contains(&Code))
      return false;
    if (!Directly)
      for (const auto &Call : Effects.arrivalsAt(Callers[Next]))
        Callers.insert(Call.From);
  }
  return true;
}

/// Whether its initializer does the same, and shows the same, at any time.
bool EarlierBuilds::isTimeless(const Variable &Var) {
  NameSet Bookkeepers = catalogueList("bookkeepers"),
          Openers = catalogueList("file-openers");
  bool MayFail =
      any_of(Effects.calleesOf(*Var.Initializer), [](const Routine *Code) {
        const Function &Body = *Code->Body;
        return Body.Where.File && !Body.Catches &&
               (Body.Throws ||
                any_of(Body.Blocks, std::mem_fn(&Block::Aborts)));
      });
  NameSet Printers = catalogueList("printers");
  auto IsSteady = [&](StringRef Callee) {
    if (Bookkeepers.contains(Callee))
      return !Callee.ends_with("rlimit") ||
             isOnlyCaller(
                 Var, [](StringRef Other) { return Other.ends_with("rlimit"); },
                 /*Directly=*/true);
    return Openers.contains(Callee) && !Around.isOpen(Var.File) &&
           isOnlyCaller(
               Var,
               [&](StringRef Other) {
                 return !Printers.contains(Other) &&
                        !Bookkeepers.contains(Other);
               },
               /*Directly=*/false);
  };
  auto Changes = [&](Category Writer) {
    return Around.named(Writer, Var.File) != Absent;
  };
  return !Seen.prints(Effects.rootOf(*Var.Initializer, Time::AfterLoad)) &&
         none_of(Seen.construction(Var), [&](Effect Each) {
           // The new call may be outside the `try` that the first one was in.
           if (reachesOutside(Each, Whole))
             return Each.Kind == EffectKind::UnknownCall || MayFail ||
                    !IsSteady(Whole.name(Each.Id));
           if (Each.Kind == EffectKind::Call) {
             Category Kind = Whole.symbol(Each.Id).Kind;
             return (Kind == Category::ReadsEnvironment &&
                     (MayFail || Changes(Category::WritesEnvironment))) ||
                    (Kind == Category::ReadsLocale &&
                     Changes(Category::WritesLocale));
           }
           const Variable *Input =
               Each.Kind == EffectKind::Read && Each.Id != Var.Id
                   ? Whole.variable(Each.Id, Var.File)
                   : nullptr;
           return Input && !Input->Facts->isLibrary() &&
                  (Input->Facts->ThreadLocal || Effects.isOpen(*Input) ||
                   Around.lenderOf(Each.Id) ||
                   any_of(Effects.touches(Each.Id), [](const auto &Touch) {
                     return Touch.Does.Kind != EffectKind::Read;
                   }));
         });
}

bool EarlierBuilds::isHarmless(const Variable &Var, const EarlierBuild &Plan) {
  const Routine *Accessor = holderOf(Var);
  if (!Accessor || !isAccessor(*Accessor, Var, Whole) || !Var.Destructor ||
      !Var.Initializer)
    return false;
  Root Start = Effects.rootOf(*Var.Initializer, Time::AfterLoad);
  for (const Root &User : Effects.exitRoots()) {
    std::optional<Location> Where = registrationOf(User);
    if (!Where || !Whole.runTogether(Var.File, User.file()) ||
        none_of(Plan.Places,
                [&](const auto &Place) { return Place.Where == *Where; }))
      continue;
    const Variable *Owner = User.owner();
    // The accessor would be entered again while it builds the object.
    if (Effects.may(Start,
                    Owner ? Effect{EffectKind::Name, Owner->Id}
                          : Effect{EffectKind::Register, User.Registration}) ||
        (Owner && Effects.may(Start, {EffectKind::Build, Owner->Id})))
      return false;
    if (followsAtOnce(User, *Accessor) &&
        (!Owner || !Owner->Facts->Dynamic || commute(Var, *Owner)))
      continue;
    if (!isTimeless(Var) || Seen.registration(Var) || Seen.sharedLock(Var) ||
        (Seen.traceOfLife(Var) && !isBuiltAnyway(Var, User)))
      return false;
  }
  return true;
}

} // namespace firstuse
