//===- VisibleEffectsOfInputs.cpp - What an initializer reads -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/fix/safety/VisibleEffects.h"
#include "checks/link/Emission.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

VisibleEffects::Result VisibleEffects::changingInput(const Variable &Var,
                                                     Assumptions &Assumed) {
  for (const Deed &Done : deedsOfInitializer(Var)) {
    Effect Does = Done.Does;
    std::string Words;
    if (Does.Kind == EffectKind::Call) {
      Words = changeOfSetting(Var, Whole.symbol(Does.Id).Kind, Assumed);
      // An empty name stands for the locale that the environment names.
      if (Words.empty() &&
          StringRef(Whole.name(Does.Id)).ends_with("::locale::locale"))
        Words = changeOfSetting(Var, Category::ReadsEnvironment, Assumed);
    } else if (Does.Kind == EffectKind::UnknownRead) {
      Words = "reads memory through a pointer that we cannot follow";
    } else if (Does.Kind == EffectKind::Name) {
      if (const Variable *Named = Whole.variable(Does.Id, Var.File);
          Named && Named->Facts->ThreadLocal && !Var.Facts->ThreadLocal)
        Words = "uses " + nameOf(Done) + " of the first thread";
    } else if (Does.Kind == EffectKind::Read && Does.Id != Var.Id) {
      const Variable *Read = Whole.variable(Does.Id, Var.File);
      // A copy of an std::function or an std::any copies what that holds.
      Does.Behind |= Read && sharesOwnership(*Read) &&
                     !StringRef(Read->Facts->ClassName).ends_with("_ptr");
      Words = changeOf(Var, Does);
      // A reference or a const pointer does not protect what it leads to.
      if (Read && !Read->Facts->isLibrary() &&
          (!Read->Facts->Const ||
           (Does.Behind && Read->Facts->Dynamic && !Read->Facts->Container)))
        assumeUnchanged(*Read, Var, Assumed);
    }
    if (!Words.empty())
      if (Result Found = describe(Words, Done))
        return Found;
  }
  if (Result Found = delegatedInput(Var, Assumed))
    return Found;
  if (Result Found = failure(Var))
    return Found;
  return rounding(Var, Assumed);
}

/// A library that is given functions or references may call and read all that
/// the initializer leads to, through other statics too.
VisibleEffects::Result VisibleEffects::delegatedInput(const Variable &Var,
                                                      Assumptions &Assumed) {
  SetVector<const Routine *> Reached;
  auto Reach = [&](const Routine &Code) {
    if (!Reached.contains(&Code))
      for (const Routine *Callee : Effects.calleesOf(Code))
        Reached.insert(Callee);
  };
  Reach(*Var.Initializer);
  if (none_of(Reached,
              [](const Routine *Code) { return Code->Body->Delegates; }))
    return std::nullopt;
  Result Found;
  for (size_t Next = 0; Next < Reached.size() && !Found; ++Next) {
    const Routine &Code = *Reached[Next];
    Code.Body->forEachReference([&](Digest Name, const Step &Action) {
      SymbolId Id = Whole.id(Code.File, Name);
      if (Found || Id == Var.Id)
        return;
      const Variable *Named = Whole.variable(Id, Code.File);
      if (Named && !Named->Facts->isLibrary()) {
        if (std::string Words = changeOf(Var, {EffectKind::Read, Id, true});
            !Words.empty())
          Found = {Words, Action.Where.File ? Site{&Code, &Action} : Site()};
        else if (!Named->Facts->Const)
          assumeUnchanged(*Named, Var, Assumed);
        if (Named->Initializer)
          Reach(*Named->Initializer);
      }
      for (const Routine *Taken : Whole.callees(Id, Code.File))
        if (!Found && !Reached.contains(Taken)) {
          Found = outsideEffect(deedsOf(Effects.rootOf(*Taken, Time::AfterLoad),
                                        Paths::WithoutErrors),
                                {});
          Reach(*Taken);
        }
    });
  }
  return Found;
}

/// Whether its caller, or the caller's callback, may get what it names.
static bool handsOut(const Function &Body) {
  return Body.ReturnsMutable || any_of(Body.Steps, [](const Step &Action) {
           return Action.Kind == StepKind::IndirectCall ||
                  Action.Kind == StepKind::VirtualCall;
         });
}

void VisibleEffects::assumeUnchanged(const Variable &Input,
                                     const Variable &Reader,
                                     Assumptions &Assumed) {
  Assumed.Inputs.push_back(Whole.key(Input));
  // The examiner itself looks for the callers of a local static's function.
  if (Input.Facts->Scope == StaticScope::Function)
    return;
  bool IsHeld = Effects.phase(Time::AfterLoad).isHeld(Input.Id);
  for (Site Each : Whole.mentions(Input.Id))
    if (Each.Code->Id != Input.Id && Each.Code->Id != Reader.Id &&
        (Each.Code->Owner ? IsHeld : handsOut(*Each.Code->Body))) {
      StringRef Name = Whole.name(Each.Code->Id);
      Assumed.Handles.insert(
          {Name.substr(Name.rfind(':') + 1), Whole.name(Input.Id)});
    }
}

/// A bad setting ends the program at load today.
VisibleEffects::Result VisibleEffects::failure(const Variable &Var) {
  if (none_of(Effects.calleesOf(*Var.Initializer), [](const Routine *Code) {
        return Code->Body->Where.File &&
               (Code->Body->Throws ||
                any_of(Code->Body->Blocks, std::mem_fn(&Block::Aborts)));
      }))
    return std::nullopt;
  for (const Deed &Done : deedsOfInitializer(Var))
    if (Done.Does.Kind == EffectKind::Call &&
        Whole.symbol(Done.Does.Id).Kind == Category::ReadsEnvironment)
      return describe("may throw on what the environment holds", Done);
  return std::nullopt;
}

static void assumeNoWriter(StringRef List, Assumptions &Assumed) {
  for (StringRef Name : catalogueGlobs(List))
    Assumed.Writers.insert(Name);
}

std::string VisibleEffects::changeOfSetting(const Variable &Reader,
                                            Category Read,
                                            Assumptions &Assumed) {
  bool IsLocale = Read == Category::ReadsLocale;
  if (!IsLocale && Read != Category::ReadsEnvironment)
    return {};
  std::string Reads =
      IsLocale ? "depends on the locale, which "
               : "reads the environment or the working folder, which ";
  SymbolId Writer = Around.named(IsLocale ? Category::WritesLocale
                                          : Category::WritesEnvironment,
                                 Reader.File);
  if (Writer != Absent)
    return Reads + "the program changes with " + nameOf(Writer);
  if (Whole.isOpen(Reader.File))
    return Reads + "code that we cannot see may change";
  // A toolkit such as GTK or Qt sets both when it starts.
  if (SymbolId Callee = Around.otherLibraryCall(Reader.File); Callee != Absent)
    return Reads + "a function such as " + nameOf(Callee) + " may change";
  assumeNoWriter(IsLocale ? "locale-writers" : "environment-writers", Assumed);
  return {};
}

/// C lets a function assume the default mode, so only a writer that we see
/// counts.
VisibleEffects::Result VisibleEffects::rounding(const Variable &Var,
                                                Assumptions &Assumed) {
  if (none_of(Effects.calleesOf(*Var.Initializer),
              [](const Routine *Code) { return Code->Body->Rounds; }))
    return std::nullopt;
  if (SymbolId Writer = Around.named(Category::WritesRounding, Var.File);
      Writer != Absent)
    return VisibleEffect{"depends on the rounding mode or the floating-point "
                         "flags, and the program calls " +
                             nameOf(Writer),
                         {}};
  assumeNoWriter("rounding-writers", Assumed);
  return std::nullopt;
}

std::string VisibleEffects::changeOf(const Variable &Reader, Effect Use) {
  std::string Reads = "reads " + nameOf(Use.Id) + ", which ";
  const Variable *Read = Whole.variable(Use.Id, Reader.File);
  if (!Read || (Read->Facts->isLibrary() && !Read->Facts->Const))
    return Reads + "is defined in code that we cannot see";
  const Static &Facts = *Read->Facts;
  for (auto [Does, Where] : Effects.touches(Use.Id))
    if (Does.Kind != EffectKind::Read &&
        (Does.Behind ? Use.Behind : !Facts.Const) &&
        Whole.layout().shareProcess(Where.Code->File, Reader.File))
      return Reads + nameOf(Where.Code->Id) + " may change";
  if (Facts.Const)
    return {};
  // Another configuration may call a function that this one does not use.
  for (Site Each : Whole.mentions(Use.Id))
    if (!Each.Code->Owner && !Whole.emission().isUsed(*Each.Code) &&
        Whole.layout().shareProcess(Each.Code->File, Reader.File))
      for (EffectKind Kind : {EffectKind::Write, EffectKind::Escape})
        if (Effects.may(Effects.rootOf(*Each.Code, Time::AfterLoad),
                        {Kind, Use.Id}))
          return Reads + nameOf(Each.Code->Id) + " may change";
  // Another file may hold a member function, but a library holds all its own.
  if (Around.isOpen(Read->File) && !Whole.symbol(Use.Id).Internal &&
      Facts.Scope != StaticScope::Function &&
      (Whole.lacksFilesBeside(Read->File) || !(Facts.Private || Facts.Hidden)))
    return Reads + "code that we cannot see may change";
  Phase &Late = Effects.phase(Time::AfterLoad);
  if (Around.foreignCall(Reader.File) != Absent &&
      Late.footprintOf(Use.Id).HasEscaped)
    return Reads + "a library that has its address may change";
  auto IsReal = [&](const ProgramEffects::Incoming &Each) {
    return !Effects.isFromRootArguments(Each);
  };
  if (Late.isHeld(Use.Id) &&
      any_of(Effects.arrivalsAt({EffectKind::UnknownWrite}), IsReal))
    return Reads + "may change through a pointer that we cannot follow";
  // In a library, we may lose such a pointer and not know it.
  if (const Routine *Lender = Around.lenderOf(Use.Id);
      Lender && Lender->Id != Use.Id)
    return Reads + "may change through the address that " + nameOf(Lender->Id) +
           " takes";
  return {};
}

} // namespace firstuse
