//===- ClientsOrder.cpp - Whether a client's use is a hazard --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Clients.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

const Root *Clients::fillerOf(const Variable &Var) {
  Effect Write{EffectKind::Write, Var.Id};
  // A flag that such code sets is there to be asked.
  if (Var.Facts->Const || Var.Facts->Flag || Var.Facts->isLazy() ||
      !Sets.contains(AtLoad, Effects.Graph.idOf(Write)) ||
      Sets.contains(Reached, Effects.Graph.idOf(Write)))
    return nullptr;
  const Root *Filler = nullptr;
  for (const Root *Each : Sequence.loadRootsThat(Write, /*Surely=*/false)) {
    if (!Whole.isOpen(Each->file()))
      continue;
    if (runsBeforeClients(*Each))
      return nullptr;
    Filler = Filler ? Filler : Each;
  }
  return Filler;
}

bool Clients::runsBeforeClients(const Root &Start) {
  const Function &Body = *Start.Code->Body;
  return Body.Priority < DefaultPriority ||
         Api.isInPublicHeader(Start.file(), Body.Where);
}

/// Whether a static that is not lazy is built before any global of a client.
bool Clients::precedesClients(const Variable &Var, const Root *User) {
  const Static &Facts = *Var.Facts;
  if (Facts.Priority < DefaultPriority)
    return true;
  if (Facts.Defined == DefinitionKind::Instantiated ||
      !Api.isInPublicHeader(Var.File, Facts.Where))
    return false;
  // The client's file defines it too, above the code that needs the header.
  if (Facts.Defined == DefinitionKind::Inline)
    return !Sequence.hasMicrosoftOrder(Var.File);
  // A function that only the library compiles has the library's copy.
  return User && Facts.Shared.PerFile &&
         (User->Code->Body->Inline || Whole.symbol(User->Code->Id).Internal);
}

static bool hasFirstTarget(const Variable &Pointer) {
  bool Names = false;
  if (Pointer.Initializer)
    Pointer.Initializer->Body->forEachReference([&](Digest Name, const Step &) {
      Names |= Name != Pointer.Facts->Name;
    });
  return Names;
}

std::vector<Conflict> Clients::earlyUses() {
  auto IsCandidate = [&](const Variable &Var) {
    return (Var.Facts->Dynamic && !Var.Facts->isLazy()) || fillerOf(Var);
  };
  NameSet EmptyWhenZero = catalogueList("empty-when-zero");
  auto IsHazard = [&](const Variable &Var, const Root *User, Effect Use) {
    if (const Root *Filler = User ? fillerOf(Var) : nullptr) {
      // A number has a first value that will do, and a pointer that is not
      // followed on every path may be tested first.
      Effect Follows{EffectKind::Read, Var.Id, /*Behind=*/true};
      return (Var.Facts->Dynamic || Var.Facts->HasElements ||
              (!hasFirstTarget(Var) && Effects.may(*User, Follows) &&
               Effects.does(*User, Follows) == Answer::Always)) &&
             Effects.may(*User, {EffectKind::Name, Var.Id}) &&
             !Sequence.checksFlagOf(*User, *Filler);
    }
    if (!Var.Facts->Dynamic || precedesClients(Var, User) ||
        (Use.Kind != EffectKind::Write && Var.Facts->DefaultConstructed &&
         EmptyWhenZero.contains(Var.Facts->ClassName) &&
         !(Use.Kind == EffectKind::Name && User->Code->Body->ReturnsMutable)))
      return false;
    if (!User)
      return true;
    // An address that an initializer stores is not there before that has run.
    bool CanFind =
        Effects.may(*User, {EffectKind::Name, Var.Id}) ||
        any_of(Whole.mentions(Var.Id), [](Site Where) {
          return Where.Code->Owner && !Where.Code->Owner->Facts->Dynamic;
        });
    return CanFind &&
           !Sequence.checksFlagOf(
               *User, Effects.rootOf(*Var.Initializer, Time::AtLoad));
  };
  Search Wanted{CallerNeeds::Construction, IsCandidate, IsHazard};
  return findUses(Wanted);
}

bool Clients::surelyBuilds(const Routine &Code, const Variable &Var) {
  Phase &Late = Effects.phase(Time::AfterLoad);
  EffectId Build = Effects.Graph.idOf({EffectKind::Build, Var.Id});
  return Sets.contains(Late.may(Code.Index), Build) &&
         Sets.contains(Late.must(Code.Index), Build);
}

/// By the class's own constructors, or by those of a base or a member.
bool Clients::isBuiltWithObjects(const Variable &Var, StringRef Class) {
  auto Found = Classes.find(Class);
  if (Found == Classes.end())
    return false;
  ArrayRef<const Routine *> Constructors = Found->second.Constructors;
  const Routine *Destructor = Found->second.Destructor;
  if (!Constructors.empty())
    return all_of(Constructors, [&](const Routine *Code) {
      return !Code->Body->HasConstantSibling && surelyBuilds(*Code, Var);
    });
  // An implicit constructor has no body here, but the destructor names the
  // parts.
  return Destructor && any_of(Destructor->Body->Steps, [&](const Step &Action) {
           if (Action.Kind != StepKind::Call ||
               none_of(Action.operand(ThisOperand), [](Source From) {
                 return From.Kind == SourceKind::Local &&
                        From.Id == ThisOperand;
               }))
             return false;
           SymbolId Callee = Whole.target({Destructor, &Action});
           StringRef Part = StringRef(Whole.name(Callee)).rsplit("::").first;
           return Whole.isDestructor(Callee) && Part != Class &&
                  isBuiltWithObjects(Var, Part);
         });
}

bool Clients::outlivesObjectOf(const Variable &Var, const Routine &Method) {
  if (const Routine *Factory = factoryOf(Method))
    return surelyBuilds(*Factory, Var);
  return Method.Body->ClientNeeds != CallerNeeds::Nothing &&
         isBuiltWithObjects(Var, classOf(Whole, Method));
}

/// Whether the user reads a flag or a pointer that the static's destructor
/// sets.
bool Clients::noticesEnd(const Variable &Var, const Root &User) {
  Root End = Effects.rootOf(*Var.Destructor, Time::AfterLoad);
  return any_of(Effects.effectsOf(End), [&](Effect Each) {
    const Variable *Sign = Each.Kind == EffectKind::Write && !Each.Behind
                               ? Whole.variable(Each.Id, Var.File)
                               : nullptr;
    return Sign && !Sign->Destructor &&
           (Sign->Facts->Flag || StringRef(Sign->Facts->Type).contains('*')) &&
           Effects.may(User, {EffectKind::Read, Each.Id});
  });
}

std::vector<Conflict> Clients::lateUses() {
  auto IsCandidate = [&](const Variable &Var) {
    return (!Var.Facts->SurvivesDestruction || Sequence.JudgesWindows) &&
           Sequence.isSpoiledAtExit(Var);
  };
  auto OutlivesClients = [&](const Variable &Var, const Root *User) {
    if (Var.Facts->ThreadLocal)
      return false;
    if (!Var.Facts->isLazy())
      return precedesClients(Var, User);
    return outlivesObjectOf(Var, *User->Code) ||
           any_of(
               Sequence.loadRootsThat({EffectKind::Build, Var.Id},
                                      /*Surely=*/true),
               [&](const Root *Anchor) { return runsBeforeClients(*Anchor); });
  };
  auto IsHazard = [&](const Variable &Var, const Root *User, Effect) {
    return !OutlivesClients(Var, User) && !(User && noticesEnd(Var, *User));
  };
  Search Wanted{CallerNeeds::Destruction, IsCandidate, IsHazard};
  return findUses(Wanted);
}

} // namespace firstuse
