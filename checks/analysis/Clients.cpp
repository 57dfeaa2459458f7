//===- Clients.cpp - The functions that a client can call -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Clients.h"

using namespace llvm;

namespace firstuse {

Clients::Clients(Order &Sequence, PublicApi &Api)
    : Api(Api), Sequence(Sequence), Effects(Sequence.Effects),
      Whole(Effects.Whole), Sets(Effects.Graph.Sets) {
  // A header's `static` function is in many files, and one copy will do.
  DenseSet<const Function *> Seen;
  for (const Routine &Code : Whole.routines())
    if (Api.isPublic(Code) && Seen.insert(Code.Body).second)
      Roots.push_back(Effects.rootOf(Code, Time::AfterLoad));
  for (const Routine &Code : Whole.routines()) {
    if (Code.Owner || !Code.Body->Where.File)
      continue;
    if (Code.Body->Constructs && !Code.Body->Copies)
      Classes[classOf(Whole, Code)].Constructors.push_back(&Code);
    else if (Whole.isDestructor(Code.Id))
      Classes[classOf(Whole, Code)].Destructor = &Code;
  }
  for (const Root &Each : Roots)
    if (Api.hasPublicArguments(*Each.Code))
      addProducts(*Each.Code);
  for (const Routine *Code : make_first_range(Factories))
    Roots.push_back(Effects.rootOf(*Code, Time::AfterLoad));
  auto Rank = [&](const Root &Each) {
    const Function &Body = *Each.Code->Body;
    return std::tuple(!isPlain(Each), Body.ClientNeeds == CallerNeeds::Object,
                      Body.Inputs, Each.Code->Index);
  };
  sort(Roots, [&](const Root &A, const Root &B) { return Rank(A) < Rank(B); });
  for (const Root &Each : Roots) {
    RootOf[Each.Code] = &Each;
    Reached = Sets.unite(Reached, Effects.effectSet(Each));
  }
  for (const Root &Each : Effects.loadRoots())
    AtLoad = Sets.unite(AtLoad, Effects.effectsAt(Each, HazardLevel::Possible));
}

/// A class or a function travels beside the address that a function returns.
void Clients::addProducts(const Routine &Factory) {
  TermTable &Terms = Effects.Graph.Terms;
  auto Add = [&](SymbolId Id) {
    for (const Routine *Code : Whole.callees(Id, Factory.File))
      if (Code->Body->Where.File && !Api.isPublic(*Code) &&
          isShipped(Code->File, Code->Body->Where))
        Factories.insert({Code, &Factory});
  };
  for (const Latent &Does :
       Effects.Functions.effectsOf(Factory).Effects.Operations) {
    Term Into = Terms[Terms.objectOf(Does.Subject)];
    if (Does.Kind != OperationKind::Return &&
        (Does.Kind != OperationKind::Store ||
         Into.Kind != TermKind::Parameter || Into.Id == ThisOperand))
      continue;
    for (TermId Id : Effects.phase(Time::AfterLoad).resolve(Does.values())) {
      Term Value = Terms[Id];
      if (Value.Kind == TermKind::Class)
        for_each(Whole.virtualMethodsOf(Value.Id), Add);
      else if (Value.Kind == TermKind::Function ||
               Value.Kind == TermKind::Disposer)
        Add(Value.Id);
    }
  }
}

bool Clients::isPlain(const Root &User) const {
  return !User.Code->Body->IsDetail && !Factories.contains(User.Code);
}

} // namespace firstuse
