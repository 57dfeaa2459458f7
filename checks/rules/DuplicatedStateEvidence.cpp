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

/// Whether the effect may change the state of the static.
static bool changes(Effect Does, const Static &Facts) {
  return (Does.Kind != EffectKind::Read || Facts.Shared.Synchronizes) &&
         (Does.Behind ? Facts.Shared.OwnsMemory : !Facts.Const);
}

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
      if (!changes(Use.Does, Facts) || (!ForClients && !isUsed(Use.Where)))
        continue;
      if (Kind == EffectKind::Write)
        return Use;
      if (!Possible && (ForClients || Kind != EffectKind::Expose))
        Possible = Use;
    }
  }
  return Possible;
}

std::optional<Touch> Evidence::writeOfCopy(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  // A function's own buffer, or its table and the flag for that, may be many.
  if (Facts.Scope == StaticScope::Function &&
      (Facts.Flag || (Facts.HasElements && !Facts.Container)))
    return std::nullopt;
  for (const Touch &Use : Effects.touches(Var.Id))
    if (changes(Use.Does, Facts) && Use.Does.Kind <= EffectKind::Write)
      return Use;
  // What is given a value to start with may be a table that lacks its `const`.
  if (Facts.Const || (Facts.Dynamic && !Facts.DefaultConstructed))
    return std::nullopt;
  for (Site Each : Whole.mentions(Var.Id))
    if (Each.Code->Body->ReturnsMutable && Each.isInProject() &&
        !Whole.isInSource(Each.Code->File, Each.Action->Where) &&
        is_contained(Effects.staticsReturnedBy(*Each.Code), Var.Id))
      return Touch{{EffectKind::Expose, Var.Id}, Each};
  return std::nullopt;
}

bool Evidence::isIncludedOnce(const Variable &Var) const {
  return any_of(Whole.functionsOf(Var.File), [&](const Routine *Code) {
    return Code->Body->Where.File == Var.Facts->Where.File &&
           !Code->Body->Inline && !Whole.symbol(Code->Id).Internal;
  });
}

/// A plain `static` that nothing writes is more often a constant that lacks its
/// keyword. One that is built at load and never named is a registrar.
bool Evidence::isSetting(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  return Facts.Shared.SaysInline && !Facts.Const && !Facts.HasElements &&
         !StringRef(Facts.Type).starts_with("const ") &&
         (!Facts.Dynamic || isMentioned(Var));
}

bool Evidence::isMetInEveryRun(const Duplication &Fault) const {
  if (!Fault.Second.HeldCopy)
    return false;
  const Variable &First = *Fault.First.HeldCopy->Var,
                 &Second = *Fault.Second.HeldCopy->Var;
  const Layout &Plan = Whole.layout();
  if (Fault.Kind == DuplicationKind::LinkedTwice && !Fault.Separation)
    return Plan.hostsOf(Fault.First.Binary)
        .anyCommon(Plan.hostsOf(Fault.Second.Binary));
  // Effects tell copies apart only if each has a symbol of its own.
  if (First.Id == Second.Id)
    return false;
  return any_of(Effects.mains(), [&](const Routine *Main) {
    EffectSet Sure = Effects.effectsAt(Effects.rootOf(*Main, Time::AfterLoad),
                                       HazardLevel::Certain);
    auto Does = [&](EffectKind Kind, const Variable &Var) {
      return Effects.Graph.Sets.contains(Sure,
                                         Effects.Graph.idOf({Kind, Var.Id}));
    };
    return (Does(EffectKind::Write, First) && Does(EffectKind::Read, Second)) ||
           (Does(EffectKind::Write, Second) && Does(EffectKind::Read, First));
  });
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
