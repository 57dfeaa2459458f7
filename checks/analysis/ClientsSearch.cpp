//===- ClientsSearch.cpp - The plainest way to each static ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Clients.h"

using namespace llvm;

namespace firstuse {

/// How many callers of a use are searched for the nearest public one.
constexpr size_t MaxCallers = 2000;

EffectSet Clients::returnedBy(const Root &User) {
  EffectSet Returned = 0;
  for (SymbolId Id : Effects.staticsReturnedBy(*User.Code))
    Returned = Sets.unite(
        Returned, Sets.single(Effects.Graph.idOf({EffectKind::Name, Id})));
  return Sets.intersect(Returned, Effects.effectSet(User));
}

bool Clients::tryRoot(Search &Wanted, const Root &User, Effect Use) {
  if (!Sets.contains(Wanted.Open, Effects.Graph.idOf(Use)))
    return true;
  const Variable *Var = Whole.variable(Use.Id, User.file());
  if (!Var || !Wanted.IsCandidate(*Var) ||
      !isShipped(Var->File, Var->Facts->Where) ||
      !Wanted.IsHazard(*Var, &User, Use))
    return false;
  // Such an instance stands for a client's own only within the public headers.
  bool IsConfined =
      !factoryOf(*User.Code) && !Api.hasPublicArguments(*User.Code);
  if (IsConfined && !Api.isInPublicHeader(Var->File, Var->Facts->Where))
    return false;
  CallPath Path = Effects.pathTo(User, Use);
  // A client cannot get the objects whose methods the build's programs define.
  if (Path.empty() || any_of(Path, [&](Site Each) {
        return !isShipped(Each.Code->File, Each.Action->Where) ||
               (IsConfined && Each.isInProject() &&
                !Api.isInPublicHeader(Each.Code->File, Each.Action->Where));
      }))
    return false;
  // A thread that the function starts has thread_locals of its own.
  if (Var->Facts->ThreadLocal &&
      any_of(Path, [](Site Each) { return Each.Action->IsConcurrent; }))
    return false;
  Wanted.Found.push_back(
      {&User, Use, std::move(Path), Var, HazardLevel::Client});
  for (Effect Same : {Effect{EffectKind::Name, Use.Id},
                      {EffectKind::Read, Use.Id},
                      {EffectKind::Write, Use.Id},
                      {EffectKind::Read, Use.Id, /*Behind=*/true},
                      {EffectKind::Write, Use.Id, /*Behind=*/true}})
    Wanted.Open =
        Sets.subtract(Wanted.Open, Sets.single(Effects.Graph.idOf(Same)));
  return true;
}

/// Goes up from a use to the public functions, by the steps that are surest.
void Clients::tryNearest(Search &Wanted, Effect Use, bool OnlyImplicit) {
  for (Likelihood Weakest : {Likelihood::Always, Likelihood::Sometimes}) {
    SetVector<NodeId> Callers;
    auto Add = [&](ArrayRef<ProgramEffects::Incoming> Arrivals) {
      for (const auto &[From, By] : Arrivals)
        if (By.When <= Weakest)
          Callers.insert(From);
    };
    Add(Effects.arrivalsAt(Use));
    const Root *NeedsObject = nullptr;
    for (size_t Next = 0; Next < std::min(Callers.size(), MaxCallers); ++Next) {
      const Node &Here = Effects.Graph[Callers[Next]];
      Add(Effects.arrivalsAt(Callers[Next]));
      const Root *User = Here.Deferred ? nullptr : RootOf.lookup(Here.Code);
      if (!User || !isPlain(*User) ||
          (OnlyImplicit && User->Code->Body->ClientNeeds != Wanted.Implicit) ||
          !Effects.may(*User, Use, Paths::WithoutFailures))
        continue;
      if (User->Code->Body->ClientNeeds == CallerNeeds::Object)
        NeedsObject = NeedsObject ? NeedsObject : User;
      else if (tryRoot(Wanted, *User, Use))
        return;
    }
    if (NeedsObject && tryRoot(Wanted, *NeedsObject, Use))
      return;
  }
}

void Clients::addPublicVariables(Search &Wanted) {
  for (const Variable &Var : Whole.variables()) {
    const Static &Facts = *Var.Facts;
    Effect Use{Facts.Const ? EffectKind::Read : EffectKind::Write, Var.Id};
    if (Api.isPublic(Var) && !Facts.Shared.Stateless &&
        Wanted.IsCandidate(Var) && Wanted.IsHazard(Var, nullptr, Use))
      Wanted.Found.push_back({nullptr, Use, {}, &Var, HazardLevel::Client});
  }
}

std::vector<Conflict> Clients::findUses(Search &Wanted) {
  EffectSet Names = 0;
  for (EffectId Id : Sets.members(Reached)) {
    Effect Use = Effects.Graph.effect(Id);
    if ((Use.Kind > EffectKind::Write && Use.Kind != EffectKind::Name) ||
        none_of(Whole.definitions(Use.Id), [&](const Variable *Var) {
          return !Var->Facts->isLibrary() && Wanted.IsCandidate(*Var) &&
                 (!Use.Behind || (Wanted.Implicit == CallerNeeds::Destruction &&
                                  Order::isSoleOwner(*Var)));
        }))
      continue;
    Wanted.Open = Sets.unite(Wanted.Open, Sets.single(Id));
    if (Use.Kind == EffectKind::Name)
      Names = Sets.unite(Names, Sets.single(Id));
  }

  auto TryAll = [&](const Root &User, EffectSet Done) {
    for (EffectId Id : Sets.members(Sets.intersect(Done, Wanted.Open)))
      tryRoot(Wanted, User, Effects.Graph.effect(Id));
  };
  auto UsesOf = [&](const Root &User, HazardLevel Level) {
    return Sets.subtract(Effects.effectsAt(User, Level), Names);
  };
  auto TryNearest = [&](EffectSet Uses, bool OnlyImplicit) {
    for (EffectId Id : Sets.members(Sets.intersect(Uses, Wanted.Open)))
      if (Sets.contains(Wanted.Open, Id))
        tryNearest(Wanted, Effects.Graph.effect(Id), OnlyImplicit);
  };
  auto Implicit = make_filter_range(Roots, [&](const Root &User) {
    return User.Code->Body->ClientNeeds == Wanted.Implicit && isPlain(User);
  });
  EffectSet Implied = 0;
  for (const Root &User : Implicit)
    Implied = Sets.unite(Implied, UsesOf(User, HazardLevel::Possible));

  // From the way that asks least of a client to the one that asks most.
  TryNearest(Implied, /*OnlyImplicit=*/true);
  for (const Root &User : Implicit)
    TryAll(User, UsesOf(User, HazardLevel::Possible));
  auto TryResult = [&](const Root &User) {
    if (Sets.intersect(Effects.effectSet(User), Wanted.Open))
      TryAll(User, returnedBy(User));
  };
  for (const Root &User : Roots)
    if (isPlain(User))
      TryResult(User);
  TryNearest(Sets.subtract(Wanted.Open, Names), /*OnlyImplicit=*/false);
  for (HazardLevel Level : {HazardLevel::Possible, HazardLevel::Remote})
    for (const Root &User : Roots) {
      TryAll(User, UsesOf(User, Level));
      if (Level == HazardLevel::Possible && !isPlain(User))
        TryResult(User);
    }
  addPublicVariables(Wanted);
  return std::move(Wanted.Found);
}

} // namespace firstuse
