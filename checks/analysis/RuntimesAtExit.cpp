//===- RuntimesAtExit.cpp - Uses of a runtime after its end ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Runtimes.h"
#include "checks/analysis/Shutdown.h"
#include "checks/link/Emission.h"

using namespace llvm;

namespace firstuse {

Runtimes::Boundary Runtimes::endBefore(const Root &User, EffectSet Ends) {
  if (Boundary Found = boundaryAfterLoad(User, Ends))
    return Found;
  auto MayEnd = [&](const Root &Other) {
    return Sets.intersect(Effects.effectSet(Other), Ends) &&
           Whole.runTogether(Other.file(), User.file());
  };
  for (const Root &Other : Effects.exitRoots())
    if (MayEnd(Other) && Sequence.mayRun(Other) &&
        Sequence.mayEndBefore(Other, User))
      if (Boundary Found = boundaryIn(Other, Ends))
        return {Found.Call, Found.Callee};
  if (Effects.hasMain(User.file()) || any_of(Effects.exitRoots(), MayEnd))
    return {};
  // A library may have a function for its clients to call.
  for (const Root &Entry : Effects.entries())
    if (Entry.Kind == RootKind::Entry && MayEnd(Entry) &&
        !Whole.isDestructor(Entry.Code->Id))
      if (Boundary Found = boundaryIn(Entry, Ends))
        return {Found.Call, Found.Callee};
  return {};
}

std::optional<Conflict> Runtimes::lateUse(const Root &User, EffectSet Uses,
                                          EffectSet Ends, EffectSet Tests,
                                          Boundary End) {
  auto Takes = [&](const Edge &Each) {
    return isCounted(Each) &&
           !Effects.Graph.Traces.hasSite(Each.Path, [&](Site Where) {
             return isGuarded(Where, Tests, Time::AfterLoad);
           });
  };
  // Each level asks again, and each answer takes a run of main.
  DenseMap<std::uint32_t, bool> RuledOut;
  auto IsRuledOut = [&](Effect Use) {
    auto [Entry, IsNew] = RuledOut.try_emplace(Use.Id);
    if (IsNew)
      Entry->second =
          !Shutdown(Effects).remains(User, Use, Ends) ||
          (End.Call && !Whole.isMain(*End.Call.Code) &&
           Shutdown(Effects).isCleanedBy(*End.Call.Code, User, Use, Ends));
    return Entry->second;
  };
  for (HazardLevel Level : ArrayRef(BuildLevels).drop_front(!End.IsSure))
    if (Sequence.runsAt(User, Level))
      if (std::optional<Conflict> Use =
              Sequence.nearest(User, Uses, Level, Takes, IsRuledOut)) {
        // It may well be empty.
        if (Whole.hasRole(Use->Does.Id, RuntimeRole::Handle))
          Use->Level = std::max(Level, HazardLevel::Possible);
        return Use;
      }
  return std::nullopt;
}

static bool isOnlyInModules(const Layout &Links, FileIndex File) {
  return all_of(Links.binariesOf(File).set_bits(), [&](unsigned Binary) {
    return Links.units()[Binary].canUnload();
  });
}

/// A module's destructors run in dlclose, which may come in good time.
bool Runtimes::isClosedBefore(const Root &User, EffectSet Ends) {
  if (!isOnlyInModules(Whole.layout(), User.file()))
    return false;
  bool IsClosed = false;
  for (EffectId Id : Sets.members(Effects.callsOf("library-closers")))
    for (const auto &[From, By] :
         Effects.arrivalsAt(Effects.Graph.effect(Id))) {
      if (!By.From || mayFollow({Effects.Graph[From].Code, By.From}, Ends))
        return false;
      IsClosed = true;
    }
  return IsClosed && Whole.pinningFiles().empty();
}

std::vector<RuntimeConflict> Runtimes::lateUses() {
  std::vector<RuntimeConflict> Found;
  for (auto [Number, Needed] : enumerate(Whole.runtimes())) {
    EffectSet Uses =
        Effects.entriesTo(Number, {RuntimeRole::Uses, RuntimeRole::Frees});
    EffectSet Ends = Effects.entriesTo(Number, RuntimeRole::Ends);
    if (!Uses && !Ends)
      continue;
    EffectSet Starts = Effects.entriesTo(Number, RuntimeRole::Starts);
    EffectSet Tests = Effects.entriesTo(Number, RuntimeRole::TestsEnd);
    for (const Root &User : Effects.exitRoots()) {
      EffectSet Own = Effects.effectSet(User);
      if (!Sets.intersect(Own, Sets.unite(Uses, Ends)) ||
          !Sequence.mayRun(User) ||
          (Needed.Kind != RuntimeKind::Host && isClosedBefore(User, Ends)))
        continue;
      // What ends the runtime is its owner, unless main has ended it already.
      bool EndsIt =
          Sets.intersect(Effects.effectSet(User, Paths::WithoutFailures), Ends);
      Boundary End =
          EndsIt ? boundaryAfterLoad(User, Ends) : endBefore(User, Ends);
      if (EndsIt && (!End.IsSure || Needed.Kind == RuntimeKind::Host))
        continue;
      // If we see neither its start nor its end, other code has charge of it.
      if (!End && hasAny(User.file(), Sets.unite(Starts, Ends)) &&
          (Needed.Kind != RuntimeKind::Host || Effects.hasMain(User.file())))
        continue;
      if (std::optional<Conflict> Use = lateUse(
              User, EndsIt ? Sets.unite(Uses, Ends) : Uses, Ends, Tests, End))
        Found.push_back({std::move(*Use), &Needed, End.Call, End.Callee});
    }
  }
  return Found;
}

/// Whether the file is only in modules, and \p User is in none of them.
bool Runtimes::isUnloadable(FileIndex File, FileIndex User) {
  const Layout &Links = Whole.layout();
  return !Links.shareBinary(File, User) && isOnlyInModules(Links, File);
}

/// A module may have left its object or its function in a library's static.
std::optional<Conflict> Runtimes::callIntoModule(const Root &User) {
  // Each node, with the one before it and the way from there.
  MapVector<NodeId, std::pair<NodeId, TraceId>> Seen;
  Seen.insert({User.Start, {}});
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    NodeId From = Seen.begin()[Next].first;
    for (const Edge &Each : Effects.phase(Time::AfterLoad).edgesOf(From)) {
      if (Each.ToEffect || !takes(Paths::WithoutFailures, Each) ||
          !Seen.insert({Each.Target, {From, Each.Path}}).second)
        continue;
      const Node &Target = Effects.Graph[Each.Target];
      if (Target.Deferred || !isUnloadable(Target.Code->File, User.file()))
        continue;
      SmallVector<TraceId> Backwards;
      for (NodeId Id = Each.Target; Id != User.Start; Id = Seen[Id].first)
        Backwards.push_back(Seen[Id].second);
      CallPath Path;
      for (TraceId Part : reverse(Backwards))
        Effects.Graph.Traces.appendSites(Part, Path);
      return Conflict{&User, {EffectKind::Call, Target.Code->Id}, Path};
    }
  }
  return callOfModulesEntry(User);
}

/// A module does not link the program, so we don't follow its calls into that.
/// One function that it calls adds to the static; a second may take that back.
std::optional<Conflict> Runtimes::callOfModulesEntry(const Root &User) {
  const Variable *Var = User.owner();
  if (!Var || none_of(Effects.calleesOf(*User.Code), [](const Routine *Code) {
        return any_of(Code->Body->Steps, [](const Step &Action) {
          return Action.Kind == StepKind::Dispose ||
                 Action.Kind == StepKind::VirtualCall;
        });
      }))
    return std::nullopt;
  for (FileIndex File = 0; File < Whole.fileCount(); ++File) {
    if (!isUnloadable(File, User.file()) ||
        Whole.layout().shareProcess(File, User.file()))
      continue;
    SmallVector<const Routine *, 2> Changers;
    for (SymbolId Id : Whole.emission().undefinedIn(File))
      for (const Routine *Code : Whole.callees(Id, User.file()))
        if (Effects.may(Effects.rootOf(*Code, Time::AfterLoad),
                        {EffectKind::Write, Var->Id}))
          Changers.push_back(Code);
    if (Changers.size() == 1 &&
        Changers.front()->Body->Inputs > FirstArgumentOperand)
      return Conflict{&User, {EffectKind::Enter, Whole.plugin()}, {}};
  }
  return std::nullopt;
}

std::vector<RuntimeConflict> Runtimes::unloadedUses() {
  EffectSet Closes = Effects.callsOf("library-closers");
  unsigned Modules = 0, Lasting = 0;
  for (const LinkUnit &Unit : Whole.layout().units())
    if (Unit.Kind == UnitKind::Module)
      ++(Unit.StaysLoaded ? Lasting : Modules);
  if (!Closes || (Lasting && !Modules))
    return {};
  EffectSet Enters =
      Sets.single(Effects.Graph.idOf({EffectKind::Enter, Whole.plugin()}));
  std::vector<RuntimeConflict> Found;
  for (const Root &User : Effects.exitRoots()) {
    if (!Sequence.mayRun(User) ||
        Sets.intersect(Effects.effectSet(User), Closes) ||
        any_of(Whole.pinningFiles(), [&](FileIndex File) {
          return Whole.runTogether(File, User.file());
        }))
      continue;
    std::optional<Conflict> Use =
        lateUse(User, Enters, /*Ends=*/0, /*Tests=*/0, Boundary());
    if (!Use && Modules) {
      Use = callIntoModule(User);
      if (Use && !Shutdown(Effects).remains(User, Use->Does))
        continue;
    }
    if (Boundary End = Use ? endBefore(User, Closes) : Boundary())
      Found.push_back({std::move(*Use), nullptr, End.Call, End.Callee});
  }
  return Found;
}

} // namespace firstuse
