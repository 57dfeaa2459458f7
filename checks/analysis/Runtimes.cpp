//===- Runtimes.cpp - Uses of a runtime before it starts ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Runtimes.h"
#include "checks/analysis/ControlFlow.h"
#include "checks/analysis/Shutdown.h"

using namespace llvm;

namespace firstuse {

/// The longest way on which a setting counts as kept, if a branch is on it.
constexpr unsigned MaxSettingSteps = 5;

/// Whether the step is the use that an exempt function makes of its argument.
static bool isForExemptCall(const Program &Whole, Site Use) {
  SymbolId Callee = Use.Action->isCall() ? Absent : callAt(Whole, Use);
  return Callee != Absent && Whole.hasRole(Callee, RuntimeRole::Exempt);
}

bool Runtimes::isCounted(const Edge &Each) {
  return !Effects.Graph.Traces.hasSite(Each.Path, [&](Site Where) {
    return Where.Action->IsConcurrent || isForExemptCall(Whole, Where) ||
           Whole.hasRole(Where.Code->Id, RuntimeRole::Exempt);
  });
}

SmallVector<const Edge *> Runtimes::stepsBefore(Site Where, EffectSet Among,
                                                Time Runs) {
  Phase &Own = Effects.phase(Runs);
  SmallVector<const Edge *> Found = Own.allEdgesOf(*Where.Code);
  erase_if(Found, [&](const Edge *Each) {
    return !Each->From ||
           std::pair(Each->From->Block, Each->From) >=
               std::pair(Where.Action->Block, Where.Action) ||
           !(Each->ToEffect
                 ? Sets.contains(Among, Each->Target)
                 : Sets.intersect(Own.may(Each->Target), Among) != 0);
  });
  return Found;
}

bool Runtimes::isGuarded(Site Where, EffectSet Tests, Time Runs) {
  ArrayRef<Block> Blocks = Where.Code->Body->Blocks;
  if (!Tests || Blocks.empty())
    return false;
  // A destructor that asks may have let go of what its members hold.
  bool EndsMember = Whole.isDestructor(Where.Code->Id) &&
                    Where.Action->Block + 1 == Blocks.size();
  return any_of(stepsBefore(Where, Tests, Runs), [&](const Edge *Test) {
    return (Test->ToEffect || Test->From->Result != Absent) &&
           (EndsMember || !ControlFlow(Blocks).postDominates(
                              Where.Action->Block, Test->From->Block));
  });
}

Runtimes::Boundary Runtimes::boundaryIn(const Root &Start, EffectSet Calls) {
  auto [Path, Found] =
      Effects.pathWithin(Start, Calls, Paths::WithoutFailures, nullptr);
  if (Path.empty())
    return {};
  return {lastInProject(Path), Effects.Graph.effect(Found).Id,
          Sets.intersect(Calls,
                         Effects.effectsAt(Start, HazardLevel::Certain)) != 0};
}

Runtimes::Boundary Runtimes::boundaryAfterLoad(const Root &User,
                                               EffectSet Calls) {
  for (const Routine *Main : Effects.mains())
    if (Whole.runTogether(Main->File, User.file()))
      if (Boundary Found =
              boundaryIn(Effects.rootOf(*Main, Time::AfterLoad), Calls))
        return Found;
  return {};
}

bool Runtimes::hasAny(FileIndex File, EffectSet Among) {
  return any_of(Sets.members(Among), [&](EffectId Id) {
    return any_of(Effects.arrivalsAt(Effects.Graph.effect(Id)),
                  [&](const ProgramEffects::Incoming &Each) {
                    return Whole.runTogether(
                        Effects.Graph[Each.From].Code->File, File);
                  });
  });
}

bool Runtimes::isBeforeStart(const Edge &Each, EffectSet Starts,
                             EffectSet Tests) {
  return isCounted(Each) &&
         !Effects.Graph.Traces.hasSite(Each.Path, [&](Site Where) {
           return Whole.hasRole(Where.Code->Id, RuntimeRole::Starts) ||
                  follows(Where, Starts, Time::AtLoad) ||
                  isGuarded(Where, Tests, Time::AtLoad);
         });
}

/// To read a setting early does harm only if the value is kept. We don't follow
/// numbers, but code that keeps one reads it on every call, or close to the
/// initializer. A destructor on the way is as a rule that of a log message.
std::optional<Conflict>
Runtimes::earlySetting(const Root &User, EffectSet Settings, EdgeFilter Takes) {
  // A plain variable that is assigned later has only started with the default.
  if (const Variable *Var = User.owner();
      Var && Var->Facts->ClassName.empty() && Effects.isWritten(Var->Id))
    return std::nullopt;
  EffectSet Sure = Effects.effectsAt(User, HazardLevel::Certain);
  for (EffectId Id :
       Sets.members(Sets.intersect(Settings, Effects.effectSet(User)))) {
    Effect Read = Effects.Graph.effect(Id);
    CallPath Path =
        Effects.pathWithin(User, Sets.single(Id), Paths::WithoutFailures, Takes)
            .first;
    if (!Path.empty() && !Effects.may(User, {EffectKind::Write, Read.Id}) &&
        (Sets.contains(Sure, Id) ||
         count_if(Path, std::mem_fn(&Site::isInProject)) <= MaxSettingSteps) &&
        none_of(Path,
                [&](Site Where) { return Whole.isDestructor(Where.Code->Id); }))
      return Conflict{&User, Read, std::move(Path)};
  }
  return std::nullopt;
}

std::vector<RuntimeConflict> Runtimes::earlyUses() {
  std::vector<RuntimeConflict> Found;
  for (auto [Number, Needed] : enumerate(Whole.runtimes())) {
    // A flag's own definition has constants with such names.
    EffectSet Settings = Effects.select([&, Own = Number](Effect Each) {
      return (Each.Kind == EffectKind::Read ||
              Each.Kind == EffectKind::Enter) &&
             Whole.hasRole(Each.Id, RuntimeRole::Setting) &&
             Whole.partOf(Each.Id).Runtime == Own &&
             (Each.Kind == EffectKind::Enter ||
              !Whole.symbol(Each.Id).Internal);
    });
    EffectSet Calls = Effects.entriesTo(Number, RuntimeRole::Uses);
    if (!Calls && !Settings)
      continue;
    EffectSet Starts = Effects.entriesTo(Number, RuntimeRole::Starts);
    EffectSet Tests = Effects.entriesTo(Number, RuntimeRole::TestsStart);
    std::vector<const Root *> Starters;
    for (const Root &Each : Effects.loadRoots())
      if (Sets.intersect(Effects.effectSet(Each), Starts))
        Starters.push_back(&Each);

    for (const Root &User : Effects.loadRoots()) {
      if (!Sets.intersect(Effects.effectSet(User),
                          Sets.unite(Calls, Settings)) ||
          // A module is opened by code that is already running.
          all_of(Whole.layout().binariesOf(User.file()).set_bits(),
                 [&](unsigned Binary) {
                   return Whole.layout().units()[Binary].Kind ==
                          UnitKind::Module;
                 }) ||
          any_of(Starters, [&](const Root *Each) {
            return Whole.runTogether(Each->file(), User.file()) &&
                   Sequence.runsBefore(*Each, User);
          }))
        continue;
      Boundary Start = boundaryAfterLoad(User, Starts);
      for (const Root *Each : Starters)
        if (Each != &User && Whole.runTogether(Each->file(), User.file())) {
          Start = boundaryIn(*Each, Starts);
          Start.IsSure = false;
        }
      if (!Start && Needed.Kind == RuntimeKind::Host)
        continue;
      auto Takes = [&](const Edge &Each) {
        return isBeforeStart(Each, Starts, Tests);
      };
      std::optional<Conflict> Use;
      for (HazardLevel Level : ArrayRef(BuildLevels).drop_front(!Start.IsSure))
        if (!Use && Sequence.runsAt(User, Level))
          Use = Sequence.nearest(User, Calls, Level, Takes, [&](Effect Does) {
            return Shutdown(Effects).isOffAtLoad(User, Does);
          });
      // A program that parses no flags has only their defaults.
      if (!Use && (Start || !Effects.hasMain(User.file())))
        Use = earlySetting(User, Settings, Takes);
      if (Use)
        Found.push_back({std::move(*Use), &Needed, Start.Call, Start.Callee});
    }
  }
  return Found;
}

Site Runtimes::untimelyUse(const Variable &Var, const Runtime &Needed) {
  unsigned Number = &Needed - Whole.runtimes().data();
  EffectSet Starts = Effects.entriesTo(Number, RuntimeRole::Starts);
  EffectSet Ends = Effects.entriesTo(Number, RuntimeRole::Ends);
  EffectSet Named = Sets.single(Effects.Graph.idOf({EffectKind::Name, Var.Id}));
  auto UseBy = [&](const Root &Start, EdgeFilter Takes) {
    return lastInProject(
        Effects.pathWithin(Start, Named, Paths::All, Takes).first);
  };
  auto Precedes = [&](const Edge &Each, EffectSet Calls) {
    return !Effects.Graph.Traces.hasSite(Each.Path, [&](Site Where) {
      return follows(Where, Calls, Time::AfterLoad);
    });
  };
  // What is given to the runtime as a validator runs while it starts.
  for (const Root &Entry : Effects.entries())
    for (Site Given : Whole.mentions(Entry.Code->Id))
      if (Sets.intersect(Effects.effectSet(Entry), Named) &&
          any_of(Given.Code->Body->Steps, [&](const Step &Call) {
            return Call.Kind == StepKind::Call &&
                   Whole.hasRole(Whole.target({Given.Code, &Call}),
                                 RuntimeRole::Exempt);
          }))
        return UseBy(Entry, nullptr);
  for (const Routine *Main : Effects.mains()) {
    if (!Whole.runTogether(Main->File, Var.File))
      continue;
    Root Start = Effects.rootOf(*Main, Time::AfterLoad);
    if (Site Use = UseBy(
            Start, [&](const Edge &Each) { return Precedes(Each, Starts); }))
      return Use;
    if (!Sets.intersect(Effects.effectSet(Start), Ends) ||
        UseBy(Start, [&](const Edge &Each) {
          return Each.When == Likelihood::Always && Precedes(Each, Ends);
        }))
      continue;
    // It is not sure to be built when the runtime ends.
    for (Site Use : Whole.mentions(Var.Id))
      if (Use.isInProject() && mayFollow(Use, Ends))
        return Use;
  }
  return {};
}

bool Runtimes::mayFollow(Site Use, EffectSet Ends) {
  if (follows(Use, Ends, Time::AfterLoad))
    return true;
  SetVector<NodeId> Callers;
  Callers.insert(Use.Code->Index);
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    if (any_of(Effects.exitRoots(),
               [&](const Root &Each) { return Each.Start == Callers[Next]; }))
      return true;
    for (const auto &[From, By] : Effects.arrivalsAt(Callers[Next])) {
      if (By.From &&
          follows({Effects.Graph[From].Code, By.From}, Ends, Time::AfterLoad))
        return true;
      Callers.insert(From);
    }
  }
  return false;
}

} // namespace firstuse
