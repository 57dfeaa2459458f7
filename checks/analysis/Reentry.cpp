//===- Reentry.cpp - Local statics that wait for themselves ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Reentry.h"
#include "checks/analysis/ControlFlow.h"
#include "checks/analysis/Runtimes.h"
#include "checks/analysis/Shutdown.h"

using namespace llvm;

namespace firstuse {

/// A cycle fails whenever it is taken. So one that lies behind more branches
/// than this, in code that people run, is as a rule closed by one of them.
constexpr unsigned MaxBranches = 3;

static unsigned branchesOn(ArrayRef<Site> Path) {
  unsigned Count = 0;
  for (Site Each : Path)
    if (Each.isInProject() && !Each.Code->Body->Blocks.empty())
      Count += ControlFlow(Each.Code->Body->Blocks)
                   .branchesBefore(Each.Action->Block);
  return Count;
}

/// The step that initializes a local static, if its function is compiled.
static Site definitionOf(ProgramEffects &Effects, const Variable &Var) {
  for (const auto &Each : Effects.arrivalsAt({EffectKind::Build, Var.Id}))
    if (Site Where = Effects.Graph.Traces.innermostSite(Each.By.Path);
        Where &&
        Effects.Whole.layout().shareProcess(Where.Code->File, Var.File))
      return Where;
  return {};
}

static std::optional<Reentry> findCycle(Order &Sequence, const Root &Start) {
  ProgramEffects &Effects = Sequence.Effects;
  const Variable &Var = *Start.owner();
  Effect Build{EffectKind::Build, Var.Id};
  if (!Effects.may(Start, Build))
    return std::nullopt;
  EffectSet Wanted = Effects.Graph.Sets.single(Effects.Graph.idOf(Build));
  // Another thread only waits until the object is built, unless it is joined.
  Runtimes Filter(Sequence);
  auto Takes = [&](const Edge &Each) { return Filter.isCounted(Each); };
  for (HazardLevel Level : {HazardLevel::Possible, HazardLevel::Remote}) {
    CallPath Path =
        Effects.pathWithin(Start, Wanted, pathsAt(Level), Takes).first;
    if (Path.empty())
      continue;
    if (branchesOn(Path) > MaxBranches ||
        Shutdown(Effects).preventsReentry(*Path.back().Code, Var))
      break;
    auto IsSure = [&](const Edge &Each) {
      return Each.When == Likelihood::Always && Takes(Each);
    };
    if (!Effects.pathWithin(Start, Wanted, Paths::All, IsSure).first.empty() &&
        !mayBeCutShort(ArrayRef(Path).drop_back(), Time::AtLoad) &&
        Sequence.surelyHappens(Build, Var.File))
      Level = HazardLevel::Certain;
    return Reentry{Start, Build, std::move(Path), Level};
  }
  return std::nullopt;
}

/// A second thread takes the lock and waits for the guard, while the first has
/// the guard and waits for the lock.
static std::optional<Reentry> findUnlock(Order &Sequence, const Root &Start,
                                         unsigned Number, EffectSet Unlocks,
                                         EffectSet Locks) {
  ProgramEffects &Effects = Sequence.Effects;
  const Program &Whole = Effects.Whole;
  const Variable &Var = *Start.owner();
  if (Var.Facts->ThreadLocal || !Whole.summary(Var.File).GuardsStatics ||
      !Effects.Graph.Sets.intersect(Effects.effectSet(Start), Unlocks))
    return std::nullopt;
  Site Definition = definitionOf(Effects, Var);
  Runtimes Filter(Sequence);
  auto IsReached = [&](bool ByThreads) {
    return Effects.isCalledAside(*Definition.Code, [&](const Routine &Code) {
      return Whole.hasRole(Code.Id, RuntimeRole::Serial) ||
             (!ByThreads && any_of(Effects.threads(), [&](const Root &Thread) {
               return Thread.Code == &Code;
             }));
    });
  };
  auto BuildsAtImport = [&](const Root &Entry) {
    return Whole.hasRole(Entry.Code->Id, RuntimeRole::Serial) &&
           Whole.runTogether(Entry.file(), Var.File) &&
           Effects.may(Entry, {EffectKind::Build, Var.Id},
                       Paths::WithoutFailures);
  };
  if (!Definition || !IsReached(/*ByThreads=*/true) ||
      any_of(Effects.entries(), BuildsAtImport))
    return std::nullopt;
  auto Takes = [&](const Edge &Each) { return Filter.isCounted(Each); };
  // An initializer that takes the lock itself is safe if no caller holds that.
  if (!Effects.pathWithin(Start, Locks, Paths::WithoutFailures, Takes)
           .first.empty() &&
      (!Filter.stepsBefore(Definition, Unlocks, Time::AfterLoad).empty() ||
       !IsReached(/*ByThreads=*/false)))
    return std::nullopt;
  for (HazardLevel Level : {HazardLevel::Possible, HazardLevel::Remote})
    if (auto [Path, Call] =
            Effects.pathWithin(Start, Unlocks, pathsAt(Level), Takes);
        !Path.empty() &&
        !Shutdown(Effects).prevents(Start, Effects.Graph.effect(Call)))
      return Reentry{Start, Effects.Graph.effect(Call), std::move(Path), Level,
                     &Whole.runtimes()[Number]};
  return std::nullopt;
}

std::vector<Reentry> findReentries(Order &Sequence) {
  ProgramEffects &Effects = Sequence.Effects;
  const Program &Whole = Effects.Whole;
  std::vector<Root> Starts;
  for (const Routine &Code : Whole.routines())
    if (Code.Body->Role == FunctionRole::Initializer)
      if (const Static &Facts = *Code.Owner->Facts;
          Facts.Dynamic && Facts.Scope == StaticScope::Function &&
          !Facts.isLibrary())
        Starts.push_back(Effects.rootOf(Code, Time::AfterLoad));
  std::vector<Reentry> Found;
  for (const Root &Start : Starts)
    if (std::optional<Reentry> Cycle = findCycle(Sequence, Start))
      Found.push_back(std::move(*Cycle));
  for (unsigned Number = 0; Number < Whole.runtimes().size(); ++Number)
    if (EffectSet Unlocks = Effects.entriesTo(Number, RuntimeRole::Unlocks)) {
      EffectSet Locks = Effects.entriesTo(Number, RuntimeRole::Locks);
      for (const Root &Start : Starts)
        if (std::optional<Reentry> Wait =
                findUnlock(Sequence, Start, Number, Unlocks, Locks))
          Found.push_back(std::move(*Wait));
    }
  sort(Found, [](const Reentry &A, const Reentry &B) {
    return std::tie(A.Level, A.Start.Start, A.Unlocked) <
           std::tie(B.Level, B.Start.Start, B.Unlocked);
  });
  return Found;
}

} // namespace firstuse
