//===- DuplicatedStateEvidence.cpp - What a static is for -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateEvidence.h"
#include "checks/link/Emission.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace firstuse::duplicates {

using Touch = ProgramEffects::Touch;

bool Evidence::isUsed(Site Where) const {
  return Whole.emission().isUsed(*Where.Code);
}

bool Evidence::isRead(const Variable &Var) const {
  return any_of(Effects.touches(Var.Id), [&](const Touch &Use) {
    return Use.Does.Kind != EffectKind::Write && isUsed(Use.Where);
  });
}

std::optional<Touch> Evidence::counterWriteOf(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  if (!Facts.Dynamic || !Facts.ClassName.empty() || Facts.Type == "bool" ||
      !isRead(Var))
    return std::nullopt;
  Root Start = Effects.rootOf(*Var.Initializer, Time::AfterLoad);
  for (Effect Does : Effects.effectsOf(Start)) {
    if (Does.Kind != EffectKind::Write || Does.Behind || Does.Id == Var.Id)
      continue;
    if (const Variable *Drawn = Whole.variable(Does.Id, Var.File);
        Drawn && !Drawn->Facts->Container)
      if (Site Where = lastInProject(Effects.pathTo(Start, Does)))
        return Touch{Does, Where};
  }
  return std::nullopt;
}

std::optional<Touch> Evidence::writeOf(const Duplication &Fault) const {
  // A client may call what nothing here calls, and write through its result.
  bool ForClients = Fault.Kind == DuplicationKind::Unexported;
  std::optional<Touch> Possible;
  SmallDenseSet<SymbolId> Seen;
  for (const Copy &One : *Fault.AllCopies) {
    const Static &Facts = *One.Var->Facts;
    if ((Facts.Const && !Facts.Shared.OwnsMemory) ||
        !Seen.insert(One.Var->Id).second)
      continue;
    for (const Touch &Use : Effects.touches(One.Var->Id)) {
      EffectKind Kind = Use.Does.Kind;
      if ((Kind == EffectKind::Read && !Facts.Shared.Synchronizes) ||
          (Use.Does.Behind ? !Facts.Shared.OwnsMemory : Facts.Const) ||
          (!ForClients && !isUsed(Use.Where)))
        continue;
      if (Kind == EffectKind::Write)
        return Use;
      if (!Possible && (ForClients || Kind != EffectKind::Expose))
        Possible = Use;
    }
  }
  return Possible;
}

bool Evidence::isMentioned(const Variable &Var) const {
  return any_of(Whole.mentions(Var.Id), [&](Site Where) {
    return !Where.Code->Owner || Where.Code->Owner->Id != Var.Id;
  });
}

bool Evidence::tracksDeviceVariable(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  if (!Facts.ClassName.empty() && !Facts.Flag && !Facts.Shared.Synchronizes)
    return false;
  SmallPtrSet<const Routine *, 4> Users;
  for (Site Where : Whole.mentions(Var.Id))
    Users.insert(Where.Code);
  return any_of(Users, [&](const Routine *User) {
    Root Start = Effects.rootOf(*User, Time::AfterLoad);
    return any_of(Effects.effectsOf(Start), [&](Effect Call) {
      if (Call.Kind != EffectKind::Call ||
          !SymbolFunctions.contains(Whole.name(Call.Id)))
        return false;
      // The call must be compiled anew for each file, or it names one copy.
      Site Where = lastInProject(Effects.pathTo(Start, Call));
      return Where &&
             (Where.Code == User || Whole.symbol(Where.Code->Id).Internal ||
              !Whole.isInSource(Where.Code->File, Where.Action->Where));
    });
  });
}

} // namespace firstuse::duplicates
