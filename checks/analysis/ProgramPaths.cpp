//===- ProgramPaths.cpp - The ways to an effect ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Frame.h"
#include "checks/analysis/ProgramEffects.h"
#include <numeric>

using namespace llvm;

namespace firstuse {

CallPath ProgramEffects::pathTo(const Root &From, Effect What) {
  return pathToAny(From, Graph.Sets.single(Graph.idOf(What))).first;
}

std::pair<CallPath, EffectId> ProgramEffects::pathToAny(const Root &From,
                                                        EffectSet Wanted) {
  for (Paths Which : {Paths::WithoutFailures, Paths::WithoutErrors})
    if (auto Found = pathWithin(From, Wanted, Which, nullptr);
        !Found.first.empty())
      return Found;
  return pathWithin(From, Wanted, Paths::All, nullptr);
}

std::pair<CallPath, EffectId> ProgramEffects::pathWithin(const Root &From,
                                                         EffectSet Wanted,
                                                         Paths Which,
                                                         EdgeFilter Takes) {
  struct Arrival {
    NodeId From;
    const Edge *By;
  };
  Phase &Own = phase(From.Runs);
  // Breadth first, and only into the nodes that have the effect.
  MapVector<NodeId, Arrival> Seen;
  if (Graph.Sets.intersect(effectSet(From, Which), Wanted))
    Seen.insert({From.Start, {Absent, nullptr}});
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    NodeId Here = Seen.begin()[Next].first;
    for (const Edge &Each : Own.edgesOf(Here)) {
      // A library's file is in many programs, and the root in only some.
      bool Leads =
          takes(Which, Each) &&
          (Each.ToEffect
               ? Graph.Sets.contains(Wanted, Each.Target)
               : Graph.Sets.intersect(Own.may(Each.Target, Which), Wanted) &&
                     (Graph[Each.Target].Deferred ||
                      Whole.layout().shareProcess(Graph[Each.Target].Code->File,
                                                  From.file())));
      if (!Leads || (Takes && !Takes(Each)))
        continue;
      if (!Each.ToEffect) {
        Seen.insert({Each.Target, {Here, &Each}});
        continue;
      }
      SmallVector<TraceId> Backwards;
      for (Arrival At{Here, &Each}; At.By; At = Seen[At.From])
        Backwards.push_back(At.By->Path);
      CallPath Path;
      for (TraceId Part : reverse(Backwards))
        Graph.Traces.appendSites(Part, Path);
      return {Path, Each.Target};
    }
  }
  return {};
}

Site lastInProject(ArrayRef<Site> Path) {
  for (Site Each : reverse(Path))
    if (Each.isInProject())
      return Each;
  return {};
}

SymbolId callAt(const Program &Whole, Site Use) {
  for (const Step &Call : Use.Code->Body->Steps)
    if (Call.Kind == StepKind::Call && &Call > Use.Action &&
        Call.Block == Use.Action->Block &&
        Call.Where.Offset == Use.Action->Where.Offset)
      return Whole.target({Use.Code, &Call});
  return Absent;
}

bool isInLoop(Site Where) {
  for (auto [Last, Each] : enumerate(Where.Code->Body->Blocks))
    for (const Block::Edge &Back : Each.Successors)
      if (Back.To <= Where.Action->Block && Where.Action->Block <= Last)
        return true;
  return Where.Code->Body->IsEndless;
}

bool mayBeCutShort(ArrayRef<Site> Path, Time Runs) {
  return any_of(Path, [Runs](Site Each) {
    // At load, whoever builds a local static sooner is in no better place.
    return Each.Code->Body->Catches || Each.Action->MayBeSkipped ||
           (Each.Action->Kind == StepKind::Initialize && Runs != Time::AtLoad);
  });
}

SmallVector<SymbolId, 2> ProgramEffects::targetsOf(Site Call) {
  Frame Own(Functions, *Call.Code);
  Own.evaluateBody({});
  return Own.targetsOf(
      OperationKind::Call, Absent,
      phase(Time::AfterLoad).resolve(Own.operand(*Call.Action, CalleeOperand)));
}

SmallVector<SymbolId, 1>
ProgramEffects::staticsReturnedBy(const Routine &Code) {
  SmallVector<SymbolId, 1> All;
  for (const Latent &Each : Functions.effectsOf(Code).Effects.Operations)
    if (Each.Kind == OperationKind::Return)
      for (TermId Value : phase(Time::AfterLoad).resolve(Each.values()))
        if (Term Object = Graph.Terms[Graph.Terms.objectOf(Value)];
            Object.Kind == TermKind::Static)
          All.push_back(Object.Id);
  return All;
}

std::vector<const Routine *> ProgramEffects::calleesOf(const Routine &Code) {
  SetVector<NodeId> Seen;
  Seen.insert(rootOf(Code, Time::AfterLoad).Start);
  std::vector<const Routine *> All;
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (Seen[Next] < Whole.routines().size())
      All.push_back(Graph[Seen[Next]].Code);
    for (const Edge &Each : phase(Time::AfterLoad).edgesOf(Seen[Next]))
      if (!Each.ToEffect)
        Seen.insert(Each.Target);
  }
  return All;
}

void ProgramEffects::indexArrivals() {
  Phase &Late = phase(Time::AfterLoad);
  auto KeyOf = [](const Edge &Each) {
    return Each.Target << 1 | Each.ToEffect;
  };
  // A counting sort. Each start moves up to the next one as it is filled.
  FirstArrivals.resize(2 * std::max(Graph.size(), Graph.effectCount()) + 2);
  for (NodeId From : Late.nodes())
    for (const Edge &Each : Late.edgesOf(From))
      ++FirstArrivals[KeyOf(Each) + 2];
  std::partial_sum(FirstArrivals.begin(), FirstArrivals.end(),
                   FirstArrivals.begin());
  Arrivals.resize(FirstArrivals.back());
  for (NodeId From : Late.nodes())
    for (const Edge &Each : Late.edgesOf(From))
      Arrivals[FirstArrivals[KeyOf(Each) + 1]++] = {From, Each};
}

ArrayRef<ProgramEffects::Incoming>
ProgramEffects::arrivalsByKey(std::uint32_t Key) {
  if (FirstArrivals.empty())
    indexArrivals();
  if (Key + 1 >= FirstArrivals.size())
    return {};
  return ArrayRef(Arrivals).slice(FirstArrivals[Key],
                                  FirstArrivals[Key + 1] - FirstArrivals[Key]);
}

ArrayRef<ProgramEffects::Incoming> ProgramEffects::arrivalsAt(NodeId Id) {
  return arrivalsByKey(Id << 1);
}

ArrayRef<ProgramEffects::Incoming> ProgramEffects::arrivalsAt(Effect What) {
  return arrivalsByKey(Graph.idOf(What) << 1 | 1);
}

bool ProgramEffects::isCalledAside(
    const Routine &Code, function_ref<bool(const Routine &)> IsOrderly) {
  SetVector<NodeId> Callers;
  Callers.insert(Code.Index);
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    const Routine &Own = *Graph[Callers[Next]].Code;
    bool IsFunction = Callers[Next] == Own.Index && !Own.Owner;
    if (IsFunction && (Whole.isMain(Own) || IsOrderly(Own) ||
                       Own.Body->Role != FunctionRole::Ordinary))
      continue;
    bool IsCalled = false;
    for (const Incoming &Each : arrivalsAt(Callers[Next])) {
      IsCalled |= Graph[Each.From].Code != &Own;
      Callers.insert(Each.From);
    }
    if (IsFunction && (!Whole.mentions(Own.Id).empty() ||
                       (!IsCalled && (isEntry(Own) || Own.Body->Virtual))))
      return true;
  }
  return false;
}

std::vector<ProgramEffects::Touch> ProgramEffects::touches(SymbolId Static) {
  std::vector<Touch> All;
  for (bool Behind : {false, true})
    for (EffectKind Kind : {EffectKind::Write, EffectKind::Read,
                            EffectKind::Escape, EffectKind::Expose}) {
      Effect Does{Kind, Static, Behind};
      // A deferred operation, or a library's code, shows at the steps before
      // it.
      SmallVector<std::pair<Incoming, Site>> Pending;
      for (const Incoming &Each : arrivalsAt(Does))
        Pending.emplace_back(Each, Site());
      DenseSet<NodeId> Seen;
      for (size_t Next = 0; Next < Pending.size(); ++Next) {
        auto [Here, Where] = Pending[Next];
        const Node &From = Graph[Here.From];
        if (!Where) {
          CallPath Path;
          Graph.Traces.appendSites(Here.By.Path, Path);
          Where = lastInProject(Path);
        }
        if (From.Deferred || !Where) {
          if (Seen.insert(Here.From).second)
            for (const Incoming &Before : arrivalsAt(Here.From))
              Pending.emplace_back(Before, Where);
        } else if (!From.Code->Owner || From.Code->Id != Static) {
          All.push_back({Does, Where});
        }
      }
    }
  return All;
}

bool ProgramEffects::isWritten(SymbolId Static) {
  return any_of(touches(Static), [](const Touch &Each) {
    return Each.Does.Kind == EffectKind::Write && !Each.Does.Behind;
  });
}

ProgramEffects::Closure
ProgramEffects::everything(ArrayRef<NodeId> Starts,
                           function_ref<bool(const Routine &)> Enters) {
  Phase &Late = phase(Time::AfterLoad);
  Closure Found;
  // With each node, the step that led to it.
  MapVector<NodeId, Site> Seen;
  DenseSet<std::pair<SymbolId, FileIndex>> Dispatched;
  for (NodeId Start : Starts)
    Seen.insert({Start, {}});
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    auto [Here, Caller] = Seen.begin()[Next];
    const Routine &Code = *Graph[Here].Code;
    if (!Graph[Here].Deferred && !Enters(Code))
      continue;
    // A static's own code may use it. Whoever else comes to an operation that
    // waits for the static's contents has read the static on the way.
    SymbolId Own = Code.Owner ? Code.Id : Absent;
    if (const Operation *Does = Graph[Here].Deferred.get())
      Own = Graph.Terms.holderOf(Does->Subject);
    for (const Edge &Each : Late.edgesOf(Here)) {
      Site Where = Graph.Traces.innermostSite(Each.Path);
      if (!Where || !Where.isInProject())
        Where = Each.From && Each.From->Where.File ? Site{&Code, Each.From}
                                                   : Caller;
      auto Add = [&](const Routine *Other) {
        if (Other)
          Seen.insert({Other->Index, Where});
        for (NodeId Guarded :
             Other ? ArrayRef(Graph[Other->Index].Guarded) : ArrayRef<NodeId>())
          Seen.insert({Guarded, Where});
      };
      if (std::optional<NodeId> Target = Graph.nodeBehind(Each))
        Seen.insert({*Target, Where});
      if (!Each.ToEffect)
        continue;
      Effect Done = Graph.effect(Each.Target);
      if (Where)
        Found[Each.Target].push_back(
            {Where, Done.isAccess() && Done.Id == Own});
      if (Done.Kind == EffectKind::Name) {
        for_each(Whole.callees(Done.Id, Code.File), Add);
        if (const Variable *Named = Whole.variable(Done.Id, Code.File))
          Add(Named->Initializer);
      } else if (Done.Kind == EffectKind::UnknownCall && Done.Id != Absent &&
                 Dispatched.insert({Done.Id, Code.File}).second) {
        for (SymbolId Overrider : Whole.overriders(Done.Id))
          for_each(Whole.callees(Overrider, Code.File), Add);
      }
    }
  }
  return Found;
}

} // namespace firstuse
