//===- Provenance.cpp - Where a destructor got an address -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Provenance.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace firstuse {

bool Provenance::isFromOwnInitializer(const Variable &Var, const Root &User) {
  const Variable *Owner = User.owner();
  if (!Owner || Var.Facts->Scope != StaticScope::Function ||
      Var.Facts->ThreadLocal != Owner->Facts->ThreadLocal ||
      Effects.may(User, {EffectKind::Name, Var.Id}) ||
      Effects.may(User, {EffectKind::Build, Var.Id}))
    return false;
  // A constructor has its own address before its object is complete.
  if (Var.Initializer &&
      Effects.may(Effects.rootOf(*Var.Initializer, Time::AfterLoad),
                  {EffectKind::Build, Owner->Id}))
    return false;
  DenseSet<TermId> Read = memoryOf(User, Var.Id);
  bool IsStored = false;
  for (NodeId Store : storesOf(Var.Id)) {
    if (none_of(Late.resolve(Effects.Graph[Store].Deferred->Subject),
                [&](TermId Address) {
                  return Read.contains(Effects.Graph.Terms.objectOf(Address));
                }))
      continue;
    if (!isConfined(Store, Owner->Id))
      return false;
    IsStored = true;
  }
  return IsStored;
}

ArrayRef<NodeId> Provenance::storesOf(SymbolId Static) {
  if (Stores)
    return listAt(*Stores, Static);
  Stores.emplace();
  TermTable &Terms = Effects.Graph.Terms;
  for (NodeId Id : Late.nodes()) {
    const Operation *Does = Effects.Graph[Id].Deferred.get();
    if (!Does || Does->Kind != OperationKind::Store)
      continue;
    for (TermId Value : Late.resolve(Does->Operands.front()))
      if (Term Object = Terms[Terms.objectOf(Value)];
          Object.Kind == TermKind::Static)
        (*Stores)[Object.Id].push_back(Id);
  }
  return listAt(*Stores, Static);
}

DenseSet<TermId> Provenance::memoryOf(const Root &User, SymbolId Except) {
  DenseSet<SymbolId> Holders{User.Code->Id};
  for (Effect Each : Effects.effectsOf(User))
    if (Each.isAccess() && Each.Id != Except)
      Holders.insert(Each.Id);
  DenseSet<TermId> All;
  for (SymbolId Holder : Holders)
    set_union(All, Late.footprintOf(Holder).Objects);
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
