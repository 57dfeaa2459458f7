//===- Draft.cpp - Effects that one thread works out ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Draft.h"
#include "checks/analysis/Frame.h"

using namespace llvm;

namespace firstuse {

Draft::Draft(Summarizer &Shared, SubstitutionTable &Table)
    : Shared(Shared), Graph(Shared.Graph.Whole, &Shared.Graph),
      Functions(Graph, Shared, Table) {}

SmallVector<std::uint32_t, 4> Draft::evaluate(ArrayRef<std::uint32_t> Component,
                                              bool HasCycle) {
  Functions.evaluate(Component, HasCycle);
  if (!Functions.Missing.empty())
    for (std::uint32_t Index : Component) {
      Functions.Store.Effects[Index] = {};
      Graph[Index].Edges.clear();
      Graph[Index].Guarded.clear();
    }
  return Functions.Missing.takeVector();
}

std::optional<EdgeList> Draft::evaluateEntry(const Routine &Code) {
  EdgeList Edges = Frame(Functions, Code).evaluateEntry();
  if (!Functions.Missing.takeVector().empty())
    return std::nullopt;
  return Edges;
}

void Draft::beginCommit() {
  Terms.assign(Graph.Terms.Terms.size(), Absent);
  Nodes.assign(Graph.Nodes.size(), Absent);
  Effects.assign(Graph.Effects.size(), Absent);
  Details.reserve(Graph.Details.size());
  for (const LatentDetails &Each : Graph.Details)
    Details[&Each] = nullptr;
  for (const auto &[Key, Id] : Graph.Terms.Objects)
    ObjectKeys[Id] = Key;
  for (const auto &[Key, Id] : Graph.GuardedNodes)
    GuardedKeys[Id] = Key;
  TraceDistance = Shared.Graph.Traces.append(Graph.Traces);
  // Later drafts need many of these too, whether or not a result names them.
  for (TermId Id = Graph.Terms.First; Id < Graph.Terms.size(); ++Id)
    if (Graph.Terms.isLatent(Id))
      commitTerm(Id);
}

void Draft::commit(ArrayRef<std::uint32_t> Component) {
  for (std::uint32_t Index : Component) {
    Node &Own = Graph[Index];
    commitEdges(Own.Edges);
    for (NodeId &Guarded : Own.Guarded) {
      EdgeList &Edges = Graph[Guarded].Edges;
      commitEdges(Edges);
      Guarded = commitNode(Guarded);
      Shared.Graph[Guarded].Edges = std::move(Edges);
    }
    for (Latent &Each : Functions.Store.Effects[Index].Operations) {
      if (Each.Kind == OperationKind::Include)
        Each.Target = commitNode(Each.Target);
      Each.Subject = commitTerm(Each.Subject);
      Each.Path = Graph.Traces.moved(Each.Path, TraceDistance);
      Each.Details = commitDetails(Each.Details);
    }
    Shared.Graph.Limits.noteFrom(Graph.Limits, Own.Code->Id);
  }
  Shared.finish(Component);
}

void Draft::commitEntry(const Routine &Code, EdgeList &Edges) {
  commitEdges(Edges);
  Shared.Graph.Limits.noteFrom(Graph.Limits, Code.Id);
}

void Draft::commitEdges(EdgeList &Edges) {
  for (Edge &Each : Edges) {
    Each.Target =
        Each.ToEffect ? commitEffect(Each.Target) : commitNode(Each.Target);
    Each.Path = Graph.Traces.moved(Each.Path, TraceDistance);
  }
}

TermId Draft::commitTerm(TermId Id) {
  if (Id < Graph.Terms.First)
    return Id;
  TermId &Made = Terms[Id - Graph.Terms.First];
  if (Made != Absent)
    return Made;
  TermTable &Into = Shared.Graph.Terms;
  switch (Term Own = Graph.Terms.Terms[Id - Graph.Terms.First]; Own.Kind) {
  case TermKind::Heap:
    return Made = Into.heap(ObjectKeys.at(Id), Own.Id);
  case TermKind::Field:
    return Made = Into.field(commitTerm(Own.Base), Own.Id, Own.InnerField);
  case TermKind::Load:
    return Made = Into.load(commitTerm(Own.Base));
  case TermKind::Beyond:
    return Made = Into.beyond(commitTerm(Own.Base));
  default:
    return Made = Into.leaf(Own.Kind, Own.Id);
  }
}

void Draft::commitOperands(MutableArrayRef<ValueSet> Operands) {
  for (ValueSet &Operand : Operands)
    if (!Operand.empty() && Operand.end()[-1] >= Graph.Terms.First)
      for (TermId Each : std::exchange(Operand, {}))
        Operand.insert(commitTerm(Each));
}

NodeId Draft::commitNode(NodeId Id) {
  if (Id < Graph.FirstNode)
    return Id;
  NodeId &Made = Nodes[Id - Graph.FirstNode];
  if (Made != Absent)
    return Made;
  Node &Own = Graph[Id];
  if (!Own.Deferred) {
    Made = Shared.Graph.addNode(*Own.Code);
    return Shared.Graph.GuardedNodes[GuardedKeys.at(Id)] = Made;
  }
  Operation &Does = *Own.Deferred;
  Does.Subject = commitTerm(Does.Subject);
  commitOperands(Does.Operands);
  return Made = Shared.Graph.defer(std::move(Does), *Own.Code, Own.Generation);
}

EffectId Draft::commitEffect(EffectId Id) {
  if (Id < Graph.FirstEffect)
    return Id;
  EffectId &Made = Effects[Id - Graph.FirstEffect];
  if (Made != Absent)
    return Made;
  Effect Own = Graph.effect(Id);
  if (Own.Kind == EffectKind::Register)
    Own.Id = commitNode(Own.Id);
  return Made = Shared.Graph.idOf(Own);
}

const LatentDetails *Draft::commitDetails(const LatentDetails *Own) {
  if (Own == &Shared.Graph.Details.front())
    return Own;
  auto Found = Details.find(Own);
  if (Found == Details.end())
    return Own;
  if (!Found->second) {
    SmallVector<ValueSet, 6> Operands(Own->Operands.begin(),
                                      Own->Operands.end());
    commitOperands(Operands);
    Found->second = Shared.Graph.intern(Own->Tests, Operands);
  }
  return Found->second;
}

} // namespace firstuse
