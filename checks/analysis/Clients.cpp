//===- Clients.cpp - What a library's clients can set off -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Clients.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

/// How many callers of a use are searched for the nearest public one.
constexpr size_t MaxCallers = 2000;

/// The search for the early uses, or for the late ones.
struct Clients::Search {
  /// These functions come first, since a client need only define a global.
  CallerNeeds Implicit;
  function_ref<bool(const Variable &)> IsCandidate;
  /// Without a root, the client makes the use itself.
  function_ref<bool(const Variable &, const Root *, Effect)> IsHazard;
  /// The uses of the statics that have no conflict yet.
  EffectSet Open = 0;
  std::vector<Conflict> Found;
};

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
          (Whole.isOpen(Code->File) ||
           !Whole.isInSource(Code->File, Code->Body->Where)))
        Factories.insert({Code, &Factory});
  };
  for (const Latent &Each :
       Effects.Functions.effectsOf(Factory).Effects.Operations) {
    const Operation &Does = Each.Does;
    Term Into = Terms[Terms.objectOf(Does.Subject)];
    if (Does.Kind != OperationKind::Return &&
        (Does.Kind != OperationKind::Store ||
         Into.Kind != TermKind::Parameter || Into.Id == ThisOperand))
      continue;
    for (TermId Id :
         Effects.phase(Time::AfterLoad).resolve(Does.Operands.front())) {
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
      // A client has the library and its headers, but not its programs.
      !(Whole.isOpen(Var->File) ||
        !Whole.isInSource(Var->File, Var->Facts->Where)) ||
      !Wanted.IsHazard(*Var, &User, Use))
    return false;
  CallPath Path = Effects.pathTo(User, Use);
  // Nor can it get the objects whose methods those programs define.
  if (Path.empty() || any_of(Path, [&](Site Each) {
        return !Whole.isOpen(Each.Code->File) &&
               Whole.isInSource(Each.Code->File, Each.Action->Where);
      }))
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
