//===- Provenance.cpp - Where a destructor got an address -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Provenance.h"

using namespace llvm;

namespace firstuse {

bool Provenance::isFromOwnInitializer(const Variable &Var, const Root &User,
                                      FunctionFilter FollowsBuild) {
  const Variable *Owner = User.owner();
  if (!Owner || Var.Facts->Scope != StaticScope::Function ||
      Var.Facts->ThreadLocal != Owner->Facts->ThreadLocal)
    return false;
  auto Builds = [&](const Variable &Builder, const Variable &Built) {
    return Builder.Initializer
               ? Effects.does(
                     Effects.rootOf(*Builder.Initializer, Time::AfterLoad),
                     {EffectKind::Build, Built.Id})
               : Answer::Never;
  };
  // A constructor has its own address before its object is complete.
  if (Builds(*Owner, Var) != Answer::Sometimes ||
      (Owner->Facts->isLazy() && Builds(Var, *Owner) != Answer::Never))
    return false;
  return isByOwnPointer(Var, User) || isByOwnCallbacks(Var, User, FollowsBuild);
}

bool Provenance::isByOwnPointer(const Variable &Var, const Root &User) {
  if (Effects.may(User, {EffectKind::Name, Var.Id}) ||
      Effects.may(User, {EffectKind::Build, Var.Id}))
    return false;
  const Variable *Owner = User.owner();
  // Code that we don't see may store any address that it can get.
  Phase::Footprint Used = Late.footprintOf(Var.Id),
                   Own = Late.footprintOf(Owner->Id);
  if (Used.HasEscaped || Own.HasEscaped ||
      !isStoredOnlyBy(Owner->Id, TermTable::Unknown, Own.Objects))
    return false;
  SetVector<TermId> Read = memoryOf(User, Var.Id);
  return all_of(Used.Objects, [&](TermId Object) {
    return isStoredOnlyBy(Owner->Id, Object, Read);
  });
}

bool Provenance::isByOwnCallbacks(const Variable &Var, const Root &User,
                                  FunctionFilter FollowsBuild) {
  // Another thread may have taken the address, after it built its own copy.
  if (Var.Facts->ThreadLocal)
    return false;
  const Variable &Owner = *User.owner();
  Phase::Footprint Own = Late.footprintOf(Owner.Id);
  // Code that we don't see may store a callback, but hardly in a constant.
  if (!Owner.Facts->Const &&
      (Own.HasEscaped ||
       !isStoredOnlyBy(Owner.Id, TermTable::Unknown, Own.Objects)))
    return false;
  std::optional<ValueSet> Callbacks = callbacksTo(Var, User, Own.Objects);
  return Callbacks && all_of(*Callbacks, [&](TermId Each) {
           return FollowsBuild(Effects.Graph.Terms[Each].Id) &&
                  isStoredOnlyBy(Owner.Id, Each, Own.Objects);
         });
}

std::optional<ValueSet>
Provenance::callbacksTo(const Variable &Var, const Root &User,
                        const SetVector<TermId> &Memory) {
  EffectGraph &Graph = Effects.Graph;
  auto IsInMemory = [&](TermId Address) {
    return Address == TermTable::Unknown || !Graph.Terms.isAddress(Address) ||
           Memory.contains(Graph.Terms.objectOf(Address));
  };
  auto IsLoadedFromMemory = [&](TermId Callee) {
    return Graph.Terms.kind(Callee) == TermKind::Load &&
           all_of(Late.resolve(Graph.Terms[Callee].Base), IsInMemory);
  };
  EffectSet Uses = 0;
  for (bool Behind : {false, true})
    for (EffectKind Kind : {EffectKind::Read, EffectKind::Write})
      Uses = Graph.Sets.unite(
          Uses, Graph.Sets.single(Graph.idOf({Kind, Var.Id, Behind})));
  ValueSet Callbacks;
  SetVector<NodeId> Seen;
  Seen.insert(User.Start);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (const Operation *Does = Graph[Seen[Next]].Deferred.get();
        Does && Does->Kind == OperationKind::Call &&
        IsLoadedFromMemory(Does->Subject)) {
      for (TermId Target : Late.resolve(Does->Subject))
        if (Graph.Terms.kind(Target) == TermKind::Function)
          Callbacks.insert(Target);
      continue;
    }
    for (const Edge &Each : Late.edgesOf(Seen[Next])) {
      if (Each.ToEffect && Graph.Sets.contains(Uses, Each.Target))
        return std::nullopt;
      if (!Each.ToEffect && Graph.Sets.intersect(Late.may(Each.Target), Uses))
        Seen.insert(Each.Target);
    }
  }
  return Callbacks;
}

ArrayRef<NodeId> Provenance::storesOf(TermId Object) {
  if (Stores)
    return listAt(*Stores, Object);
  Stores.emplace();
  for (NodeId Id : Late.nodes())
    if (const Operation *Does = Effects.Graph[Id].Deferred.get();
        Does && Does->Kind == OperationKind::Store)
      for (TermId Value : Late.resolve(Does->Operands.front()))
        (*Stores)[Effects.Graph.Terms.objectOf(Value)].push_back(Id);
  return listAt(*Stores, Object);
}

bool Provenance::isStoredOnlyBy(SymbolId Owner, TermId Object,
                                const SetVector<TermId> &Memory) {
  auto IsInMemory = [&](TermId Address) {
    return Memory.contains(Effects.Graph.Terms.objectOf(Address));
  };
  return all_of(storesOf(Object), [&](NodeId Store) {
    return none_of(Late.resolve(Effects.Graph[Store].Deferred->Subject),
                   IsInMemory) ||
           isConfined(Store, Owner);
  });
}

SetVector<TermId> Provenance::memoryOf(const Root &User, SymbolId Except) {
  SetVector<SymbolId> Holders;
  Holders.insert(User.Code->Id);
  for (Effect Each : Effects.effectsOf(User))
    if (Each.isAccess() && Each.Id != Except)
      Holders.insert(Each.Id);
  SetVector<TermId> All;
  for (SymbolId Holder : Holders)
    All.set_union(Late.footprintOf(Holder).Objects);
  return All;
}

bool Provenance::isConfined(NodeId Start, SymbolId Owner) {
  SetVector<NodeId> Callers;
  Callers.insert(Start);
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    const Node &Here = Effects.Graph[Callers[Next]];
    if (!Here.Deferred && Here.Code->Id == Owner)
      continue;
    // Nothing leads to a root.
    ArrayRef<ProgramEffects::Incoming> Ways = Effects.arrivalsAt(Callers[Next]);
    if (Ways.empty())
      return false;
    for (const ProgramEffects::Incoming &Each : Ways)
      Callers.insert(Each.From);
  }
  return true;
}

} // namespace firstuse
