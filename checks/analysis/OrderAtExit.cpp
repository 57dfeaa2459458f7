//===- OrderAtExit.cpp - The order of destruction -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"
#include "checks/analysis/Provenance.h"
#include "checks/analysis/Shutdown.h"
#include "checks/link/Binding.h"

using namespace llvm;

namespace firstuse {

std::vector<Conflict> Order::lateUses() {
  Provenance Pointers(Effects);
  return findUses(
      Effects.exitRoots(),
      [&](const Variable &Var) { return isSpoiledAtExit(Var); },
      [&](const Variable &Var, const Root &User, Paths Which) {
        Verdict Result = judgeAtExit(Var, User, Which);
        if (Result != Verdict::Hazard)
          return Result;
        if (checksFlagOf(User,
                         Effects.rootOf(*Var.Destructor, Time::AfterLoad)))
          return Verdict::Safe;
        auto FollowsBuild = [&](SymbolId Callback) {
          return isBuiltBeforeNaming(Var, Callback);
        };
        return !interposingCopy(Var, User) &&
                       Pointers.isFromOwnInitializer(Var, User, FollowsBuild)
                   ? Verdict::Safe
                   : Verdict::Hazard;
      });
}

std::vector<Conflict> Order::usesBy(ArrayRef<Root> Threads) {
  return findUses(
      Threads,
      [&](const Variable &Var) {
        return !Var.Facts->ThreadLocal && !Var.Facts->SurvivesDestruction &&
               isSpoiledAtExit(Var);
      },
      [](const Variable &, const Root &, Paths) { return Verdict::Hazard; });
}

bool Order::mayEndBefore(const Root &First, const Root &User) {
  const Variable *Owner = User.owner();
  if (First.Code == User.Code || (Owner && Owner->Facts->ThreadLocal))
    return false;
  bool IsEager = Owner && !Owner->Facts->isLazy();
  if (const Variable *Var = First.owner())
    return Var->Id != User.Code->Id &&
           (IsEager ? judgeAtExit(*Var, User, Paths::WithoutFailures) ==
                          Verdict::Hazard
                    : isSurelyLate(*Var, User));
  if (First.Kind != RootKind::ExitHandler || !Owner)
    return false;
  Effect Registers{EffectKind::Register, First.Registration};
  ArrayRef<const Root *> AtLoad = loadRootsThat(Registers, /*Surely=*/false);
  if (IsEager)
    return none_of(AtLoad, [&](const Root *Each) {
      return compare(positionOf(*Each->Code), positionOf(*Owner)) ==
             UnorderedReason::None;
    });
  Effect Build{EffectKind::Build, Owner->Id};
  return AtLoad.empty() &&
         (!loadRootsThat(Build, /*Surely=*/true).empty() ||
          any_of(mainsWith(User.file()), [&](const Root &Main) {
            return Effects.may(Main, Registers) &&
                   surelyFollows(Registers, Build, *Main.Code, 0);
          }));
}

std::vector<const Root *> Order::lateUsersOf(const Variable &Var) {
  std::vector<const Root *> Users;
  Shutdown State(Effects);
  for (const Root &User : Effects.exitRoots()) {
    auto Makes = [&](EffectKind Kind) {
      Effect Use{Kind, Var.Id};
      return Effects.may(User, Use) &&
             judgeAtExit(Var, User, Paths::All) == Verdict::Hazard &&
             !State.rulesOut(User, Use, &Var);
    };
    if (User.Code->Id != Var.Id && Whole.runTogether(Var.File, User.file()) &&
        (Makes(EffectKind::Read) || Makes(EffectKind::Write)))
      Users.push_back(&User);
  }
  return Users;
}

bool Order::isSpoiledAtExit(const Variable &Var) {
  if (!Var.Destructor)
    return false;
  if (!Calls)
    Calls = Effects.select([](Effect Each) {
      return Each.Kind == EffectKind::Call ||
             Each.Kind == EffectKind::UnknownCall;
    });
  Root End = Effects.rootOf(*Var.Destructor, Time::AfterLoad);
  return Effects.may(End, {EffectKind::Write, Var.Id}) ||
         Effects.may(End, {EffectKind::Write, Var.Id, /*Behind=*/true}) ||
         Sets.intersect(Effects.effectSet(End), *Calls);
}

Site Order::registrationOf(const Root &Handler) {
  CallPath Path;
  for (const auto &Each :
       Effects.arrivalsAt({EffectKind::Register, Handler.Registration}))
    if (Path.empty())
      Effects.Graph.Traces.appendSites(Each.By.Path, Path);
  return lastInProject(Path);
}

Order::Verdict Order::judgeAtExit(const Variable &Var, const Root &User,
                                  Paths Which) {
  auto Outlives = [](bool Does) {
    return Does ? Verdict::Safe : Verdict::Hazard;
  };
  const Variable *Owner = User.owner();
  // A thread's objects all go before the first static does.
  bool EndsThread = Owner && Owner->Facts->ThreadLocal;
  if (EndsThread && !Var.Facts->ThreadLocal)
    return Verdict::Safe;
  bool IsInterposed = interposingCopy(Var, User);
  if (!IsInterposed && Owner && EndsThread == Var.Facts->ThreadLocal) {
    if (!Owner->Facts->isLazy() && isBuiltBefore(Var, positionOf(*Owner)))
      return Verdict::SafeFromHere;
    if (Var.Facts->isLazy() && Owner->Facts->Dynamic &&
        Effects.does(Effects.rootOf(*Owner->Initializer, Time::AfterLoad),
                     {EffectKind::Build, Var.Id}) == Answer::Always)
      return Verdict::Safe;
  }
  if (Var.Facts->isLazy() && isBuiltOnlyBy(Var, User))
    return Verdict::Safe;
  // A thread that is joined has thread_locals of its own.
  if (EndsThread != Var.Facts->ThreadLocal)
    return Outlives(
        any_of(Effects.pathTo(User, {EffectKind::Name, Var.Id}),
               [](Site Each) { return Each.Action->Kind == StepKind::Join; }));
  if (User.Kind == RootKind::ExitHandler)
    return Outlives(
        isBuiltBefore(Var, {EffectKind::Register, User.Registration}, Which));
  if (!Owner)
    return Outlives(outlivesExitFunction(Var, *User.Code));
  if (!Owner->Facts->isLazy())
    return Verdict::Hazard;
  // A file's thread_locals are built together, in the order of definition.
  if (EndsThread && Var.File == Owner->File &&
      Var.Facts->Scope != StaticScope::Function &&
      Owner->Facts->Scope != StaticScope::Function)
    return Outlives(&Var < Owner);
  return Outlives(isBuiltBefore(Var, {EffectKind::Build, Owner->Id}, Which));
}

/// The copy of an inline function that the loader picks is the one that
/// registers its static for destruction, with its own binary.
const Variable *Order::interposingCopy(const Variable &Var,
                                       const Root &User) const {
  const Layout &Links = Whole.layout();
  auto IsShared = [](const Variable &Copy) {
    const Static &Facts = *Copy.Facts;
    return Facts.Scope == StaticScope::Function && !Facts.ThreadLocal &&
           Facts.Defined != DefinitionKind::Single && !Facts.Hidden &&
           !Facts.Shared.InlineHidden && !Facts.Shared.OnWindows;
  };
  if (!IsShared(Var) || !User.owner() || User.owner()->Facts->isLazy() ||
      any_of(Links.binariesOf(User.file()).set_bits(), [&](unsigned Binary) {
        return Links.units()[Binary].BindsLocally ||
               Whole.binding().scriptHides(Binary, Whole.symbol(Var.Id).Key);
      }))
    return nullptr;
  for (const Variable *Copy : Whole.definitions(Var.Id))
    if (IsShared(*Copy) && Whole.emission().referenceTo(*Copy).Use &&
        Links.loadsBefore(User.file(), Copy->File))
      return Copy;
  return nullptr;
}

/// The loader runs these after all that was registered since main began, which
/// takes in the globals of what was opened at run time. The globals of a linked
/// library come later still, unless a priority says not.
bool Order::outlivesExitFunction(const Variable &Var,
                                 const Routine &Function) const {
  const Layout &Links = Whole.layout();
  auto IsLinked = [&](unsigned Binary) {
    if (Links.units()[Binary].Kind != UnitKind::SharedLibrary)
      return false;
    // A library that only modules link comes in with them.
    bool ByModule = false, ByProgram = false;
    for (unsigned Host : Links.hostsOf(Binary).set_bits()) {
      ByModule |= Links.units()[Host].Kind == UnitKind::Module;
      ByProgram |= Links.units()[Host].Kind == UnitKind::Program;
    }
    return ByProgram || !ByModule;
  };
  if (Var.Facts->isLazy() ||
      !all_of(Links.binariesOf(Var.File).set_bits(), IsLinked))
    return false;
  return Links.shareBinary(Var.File, Function.File)
             ? Function.Body->Priority == DefaultPriority
             : Links.loadsBefore(Var.File, Function.File);
}

bool Order::isBuiltBefore(const Variable &Var, InitPosition Later) {
  if (!Var.Facts->isLazy())
    return whyUnordered(Var, Later) == UnorderedReason::None;
  return any_of(loadRootsThat({EffectKind::Build, Var.Id}, /*Surely=*/true),
                [&](const Root *Builder) {
                  return (Builder->owner() && !Builder->owner()->Facts->isLazy()
                              ? whyUnordered(*Builder->owner(), Later)
                              : compare(positionOf(*Builder->Code), Later)) ==
                         UnorderedReason::None;
                });
}

const Root *Order::rootAt(NodeId Start) {
  if (RootsByStart.empty())
    for (const Root &Each :
         concat<const Root>(Effects.loadRoots(), Effects.exitRoots(),
                            Effects.entries(), Effects.otherHandlers()))
      RootsByStart[Each.Start] = &Each;
  const Root *Found = RootsByStart.lookup(Start);
  // One of the edges to its function is the root's own.
  return Found && Found->Kind == RootKind::Callback &&
                 Effects.arrivalsAt(Found->Code->Index).size() > 1
             ? nullptr
             : Found;
}

bool Order::isBuiltBefore(const Variable &Var, Effect Later, Paths Which) {
  if (!Var.Facts->isLazy())
    return all_of(loadRootsThat(Later, /*Surely=*/false),
                  [&](const Root *Each) {
                    return !Whole.runTogether(Each->file(), Var.File) ||
                           !Effects.may(*Each, Later, Which) ||
                           isBuiltBefore(Var, positionOf(*Each->Code));
                  });
  return isBuiltOnEveryWay(
      Var, Effects.arrivalsAt(Later), Which,
      [&](const Root &Start) { return Effects.may(Start, Later); });
}

bool Order::isBuiltAt(const Variable &Var, Site Where) {
  return Sets.contains(Effects.phase(Time::AfterLoad).mustBefore(Where),
                       Effects.Graph.idOf({EffectKind::Build, Var.Id}));
}

bool Order::isBuiltBeforeNaming(const Variable &Var, SymbolId Function) {
  auto [Known, IsNew] = BuiltBeforeNaming.try_emplace({&Var, Function});
  if (!IsNew)
    return Known->second;
  SmallVector<ProgramEffects::Incoming> Ways;
  for (Site Where : Whole.mentions(Function)) {
    // A table of constants has the address from the start.
    if (Where.Code->Owner && !Where.Code->Owner->Facts->Dynamic)
      return false;
    if (!isBuiltAt(Var, Where))
      Ways.push_back({Where.Code->Index, Edge{}});
  }
  return Known->second = isBuiltOnEveryWay(Var, Ways, Paths::All,
                                           [](const Root &) { return true; });
}

bool Order::isBuiltOnEveryWay(const Variable &Var,
                              ArrayRef<ProgramEffects::Incoming> Ways,
                              Paths Which,
                              function_ref<bool(const Root &)> ComesAtLoad) {
  Effect Build{EffectKind::Build, Var.Id};
  SmallVector<ProgramEffects::Incoming> Pending(Ways);
  DenseSet<NodeId> Seen;
  while (!Pending.empty()) {
    auto [From, By] = Pending.pop_back_val();
    const Node &Here = Effects.Graph[From];
    if (Seen.contains(From) || !takes(Which, By) ||
        (!Here.Deferred && !Whole.runTogether(Here.Code->File, Var.File)) ||
        Effects.Graph.Traces.hasSite(
            By.Path, [&](Site Where) { return isBuiltAt(Var, Where); }))
      continue;
    Seen.insert(From);
    append_range(Pending, Effects.arrivalsAt(From));
    const Root *Start = rootAt(From);
    if (!Start)
      continue;
    if (Start->Runs == Time::AtLoad
            ? ComesAtLoad(*Start) &&
                  !isBuiltBefore(Var, positionOf(*Start->Code))
            : none_of(loadRootsThat(Build, /*Surely=*/true),
                      [&](const Root *Each) {
                        return Whole.runTogether(Each->file(), Start->file());
                      }))
      return false;
  }
  return true;
}

/// Then it is first built during exit, and destroyed after \p User returns.
bool Order::isBuiltOnlyBy(const Variable &Var, const Root &User) {
  SetVector<NodeId> Builders;
  for (const auto &Each : Effects.arrivalsAt({EffectKind::Build, Var.Id}))
    Builders.insert(Each.From);
  for (size_t Next = 0; Next < Builders.size(); ++Next) {
    // A thread that is joined has been running for a while.
    if (const Operation *Does = Effects.Graph[Builders[Next]].Deferred.get();
        Does && Does->Kind == OperationKind::Join)
      return false;
    if (const Root *Start = rootAt(Builders[Next]);
        Start && Whole.runTogether(Start->file(), User.file()) &&
        (Start->Code->Id != User.Code->Id ||
         Start->Code->Body->Role != User.Code->Body->Role))
      return false;
    for (const auto &Each : Effects.arrivalsAt(Builders[Next]))
      Builders.insert(Each.From);
  }
  return true;
}

} // namespace firstuse
