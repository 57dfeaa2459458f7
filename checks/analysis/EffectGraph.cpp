//===- EffectGraph.cpp - What each function does --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/EffectGraph.h"
#include "checks/model/Pool.h"

using namespace llvm;

namespace firstuse {

void Condition::add(Test More) {
  for (Test &Own : Tests) {
    if (Own.Compares == Relation::Any)
      Own = More;
    if (Own.key() == More.key())
      return;
  }
  weaken();
}

EffectGraph::EffectGraph(const Program &Whole, EffectGraph *Shared)
    : Whole(Whole), Terms(Shared ? &Shared->Terms : nullptr),
      Traces(Whole, Shared ? Shared->Traces.size() : 0),
      Limits(Whole, Shared ? &Shared->Limits : nullptr), Shared(Shared),
      FirstNode(Shared ? Shared->size() : 0),
      FirstEffect(Shared ? Shared->effectCount() : 0) {
  if (Shared)
    return;
  Details.emplace_back();
  Waiting.resize(Whole.symbolCount());
  for (const Routine &Code : Whole.routines())
    addNode(Code);
}

NodeId EffectGraph::addNode(const Routine &Code) {
  Nodes.emplace_back().Code = &Code;
  return size() - 1;
}

NodeId EffectGraph::guardedNode(NodeId Parent, const Condition &If) {
  auto [First, Second] = If.guard();
  auto [Entry, IsNew] = GuardedNodes.try_emplace({Parent, First, Second});
  if (IsNew) {
    Node &Owner = (*this)[Parent];
    Entry->second = addNode(*Owner.Code);
    Owner.Guarded.push_back(Entry->second);
  }
  return Entry->second;
}

static Digest digestOf(ArrayRef<std::uint32_t> Head,
                       ArrayRef<ValueSet> Operands) {
  SmallVector<std::uint32_t, 64> Words(Head);
  for (const ValueSet &Operand : Operands) {
    Words.push_back(Operand.size());
    append_range(Words, Operand);
  }
  return digestOf(StringRef(reinterpret_cast<const char *>(Words.data()),
                            Words.size_in_bytes()));
}

const LatentDetails *EffectGraph::intern(const Guard &Tests,
                                         ArrayRef<ValueSet> Operands) {
  if (Operands.empty() && Tests[0].Compares == Relation::Any)
    return &(Shared ? Shared : this)->Details.front();
  Digest Key = digestOf({Hi_32(Tests[0].key()), Lo_32(Tests[0].key()),
                         Hi_32(Tests[1].key()), Lo_32(Tests[1].key())},
                        Operands);
  if (const auto *Old = Shared ? Shared->DetailsByDigest.lookup(Key) : nullptr)
    return Old;
  const LatentDetails *&Known = DetailsByDigest[Key];
  if (!Known)
    Known = &Details.emplace_back(
        LatentDetails{Tests, SmallVector<ValueSet, 0>(Operands)});
  return Known;
}

NodeId EffectGraph::defer(Operation Does, const Routine &Code,
                          unsigned Generation) {
  // What a function's name binds to depends on the binary.
  FileIndex Group =
      Does.Kind >= OperationKind::Call ? Whole.groupOf(Code.File) : 0;
  Digest Key = digestOf({std::uint32_t(Does.Kind) << 1 | Does.Optional,
                         Does.Target, Does.Subject, Group},
                        Does.Operands);
  if (NodeId Old = Shared ? Shared->DeferredNodes.lookup(Key) : 0)
    return Old;
  auto [Entry, IsNew] = DeferredNodes.try_emplace(Key);
  if (IsNew) {
    if (SymbolId Holder = Terms.holderOf(Does.Subject);
        !Shared && Holder != Absent && ++Waiting[Holder] == MaxWaiting) {
      Opaque.push_back(Holder);
      Limits.note(Budget::Waiting, Holder);
    }
    Entry->second = addNode(Code);
    Nodes.back().Deferred = std::make_unique<Operation>(std::move(Does));
    Nodes.back().Generation = Generation;
  }
  return Entry->second;
}

std::optional<NodeId> EffectGraph::nodeBehind(const Edge &Each) const {
  if (!Each.ToEffect)
    return NodeId(Each.Target);
  if (effect(Each.Target).Kind == EffectKind::Register)
    return effect(Each.Target).Id;
  return std::nullopt;
}

EffectId EffectGraph::idOf(Effect Wanted) {
  std::uint64_t Key = std::uint64_t(Wanted.Id) << 16 |
                      unsigned(Wanted.Kind) << 1 | Wanted.Behind;
  if (Shared)
    if (auto Old = Shared->EffectIds.find(Key); Old != Shared->EffectIds.end())
      return Old->second;
  auto [Entry, IsNew] = EffectIds.try_emplace(Key, effectCount());
  if (IsNew)
    Effects.push_back(Wanted);
  return Entry->second;
}

} // namespace firstuse
