//===- PhaseClosure.cpp - All that a node does ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Components.h"
#include "checks/analysis/Phase.h"

using namespace llvm;

namespace firstuse {

bool Phase::isKept(Effect Each) const {
  return Each.Kind != EffectKind::Name ||
         !Graph.Whole.definitions(Each.Id).empty();
}

EffectSet Phase::mayAny(ArrayRef<NodeId> Starts, Paths Which) {
  BitVector Seen(Graph.size()), Done(Graph.effectCount());
  for (std::vector<NodeId> Pending(Starts); !Pending.empty();) {
    NodeId Here = Pending.back();
    Pending.pop_back();
    for (const Edge &Next : edgesOf(Here)) {
      BitVector &Known = Next.ToEffect ? Done : Seen;
      if (!takes(Which, Next) || Known[Next.Target])
        continue;
      Known.set(Next.Target);
      if (!Next.ToEffect)
        Pending.push_back(Next.Target);
    }
  }
  std::vector<EffectId> All;
  copy_if(Done.set_bits(), std::back_inserter(All),
          [&](EffectId Id) { return isKept(Graph.effect(Id)); });
  return Graph.Sets.of(All);
}

EffectSet Phase::may(NodeId Id, Paths Which) {
  DenseMap<NodeId, EffectSet> &Known = May[unsigned(Which)];
  if (auto Found = Known.find(Id); Found != Known.end())
    return Found->second;
  auto Edges = [&](NodeId From) {
    return make_filter_range(edgesOf(From), [Which](const Edge &Each) {
      return takes(Which, Each);
    });
  };
  forEachComponent(
      Id,
      [&](NodeId From, VertexVisitor Visit) {
        for (const Edge &Next : Edges(From))
          if (!Next.ToEffect && !Known.contains(Next.Target))
            Visit(Next.Target);
      },
      [&](ArrayRef<NodeId> Component, bool) {
        SmallVector<EffectId, 32> Own;
        EffectSet Callees = 0;
        for (NodeId Member : Component)
          for (const Edge &Next : Edges(Member)) {
            if (!Next.ToEffect)
              Callees = Graph.Sets.unite(Callees, Known.lookup(Next.Target));
            else if (isKept(Graph.effect(Next.Target)))
              Own.push_back(Next.Target);
          }
        sort(Own);
        EffectSet All = Graph.Sets.unite(Graph.Sets.of(Own), Callees);
        for (NodeId Member : Component)
          Known[Member] = All;
      });
  return Known.at(Id);
}

static bool isSure(const Edge &Each) {
  return Each.When == Likelihood::Always || Each.FollowsStep;
}

EffectSet Phase::must(NodeId Id) {
  if (auto Found = Must.find(Id); Found != Must.end())
    return Found->second;
  forEachComponent(
      Id,
      [&](NodeId From, VertexVisitor Visit) {
        SmallVector<NodeId> Parts{From};
        append_range(Parts, Graph[From].Guarded);
        for (NodeId Part : Parts)
          for (const Edge &Next : edgesOf(Part))
            if (!Next.ToEffect && isSure(Next) && !Must.contains(Next.Target))
              Visit(Next.Target);
      },
      // Within a cycle, a call that is not worked out yet promises nothing.
      [&](ArrayRef<NodeId> Component, bool) {
        SmallVector<EffectSet> Sets;
        for (NodeId Member : Component)
          Sets.push_back(mustAt(Member, nullptr));
        for (auto [Member, Set] : zip(Component, Sets))
          Must[Member] = Set;
      });
  return Must.at(Id);
}

EffectSet Phase::mustBefore(Site Where) {
  must(Where.Code->Index);
  return mustAt(Where.Code->Index, Where.Action);
}

/// A forward dataflow over the blocks. With no step, it is for the exit.
EffectSet Phase::mustAt(NodeId Id, const Step *Before) {
  EffectSets &Sets = Graph.Sets;
  auto SetOf = [&](const Edge &Each) {
    return Each.ToEffect ? Sets.single(Each.Target) : Must.lookup(Each.Target);
  };
  EffectSet Sure = 0;
  if (!Before)
    for (const Edge &Each : edgesOf(Id))
      if (Each.When == Likelihood::Always)
        Sure = Sets.unite(Sure, SetOf(Each));
  if (Id >= Graph.Whole.routines().size())
    return Sure;

  ArrayRef<Block> Blocks = Graph[Id].Code->Body->Blocks;
  size_t Last = Before ? Before->Block : std::max<size_t>(Blocks.size(), 1) - 1;
  std::vector<EffectSet> Done(Last + 1);
  SmallVector<NodeId> Parts{Id};
  append_range(Parts, Graph[Id].Guarded);
  for (NodeId Part : Parts)
    for (const Edge &Each : edgesOf(Part))
      if (Each.FollowsStep && Each.From->Block <= Last &&
          (!Before || Each.From->Block < Last || Each.From < Before))
        Done[Each.From->Block] =
            Sets.unite(Done[Each.From->Block], SetOf(Each));
  std::vector<std::optional<EffectSet>> OnEntry(Last + 1);
  OnEntry.front() = 0;
  for (size_t Here = 0; Here < Last; ++Here) {
    if (!OnEntry[Here])
      continue;
    EffectSet OnExit = Sets.unite(*OnEntry[Here], Done[Here]);
    for (const Block::Edge &Next : Blocks[Here].Successors)
      if (Next.To > Here && Next.To <= Last && !Next.OnError)
        OnEntry[Next.To] =
            Sets.intersect(OnEntry[Next.To].value_or(OnExit), OnExit);
  }
  return Sets.unite(Sure, Sets.unite(OnEntry[Last].value_or(0), Done[Last]));
}

} // namespace firstuse
