//===- Registrars.cpp - Registrars that the linker drops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Registrars.h"
#include "checks/link/Binding.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

Registrars::Registrars(ProgramEffects &Effects)
    : Effects(Effects), Whole(Effects.Whole),
      Finders(catalogueList("finders")) {}

bool isUnused(const Program &Whole, const Variable &Var) {
  return all_of(Whole.mentions(Var.Id),
                [](Site Each) { return Each.Action->Kind == StepKind::Copy; });
}

/// A counter or a flag holds no entries.
static bool isNumber(ProgramEffects &Effects, const Variable &Var) {
  TermTable &Terms = Effects.Graph.Terms;
  const Static &Facts = *Var.Facts;
  return !Facts.HasElements &&
         (Facts.ClassName.empty() || Facts.ClassName == "std::atomic") &&
         none_of(Effects.phase(Time::AtLoad)
                     .resolve(Terms.load(Terms.leaf(TermKind::Static, Var.Id))),
                 [](TermId Each) { return Each != TermTable::Any; });
}

bool RegistryChanges::mayHoldEntries(const Variable *Var) const {
  return Var && !Var->Facts->isLibrary() && !Var->Facts->ThreadLocal &&
         !isNumber(Effects, *Var);
}

RegistryChanges::RegistryChanges(ProgramEffects &Effects) : Effects(Effects) {
  EffectSets &Sets = Effects.Graph.Sets;
  EffectSet All = 0;
  for (const Root &Start : Effects.loadRoots())
    All = Sets.unite(All, Effects.effectSet(Start, Paths::WithoutFailures));
  std::vector<EffectId> Chosen = Sets.members(All);
  erase_if(Chosen, [&](EffectId Id) {
    Effect Each = Effects.Graph.effect(Id);
    return Each.Kind != EffectKind::Write ||
           none_of(Effects.Whole.definitions(Each.Id),
                   [&](const Variable *Var) { return mayHoldEntries(Var); });
  });
  Candidates = Sets.of(Chosen);
}

SmallVector<Effect> RegistryChanges::of(const Root &Start) const {
  const Program &Whole = Effects.Whole;
  SmallVector<Effect> Changes;
  for (Effect Each :
       Effects.effectsAmong(Candidates, Start, Paths::WithoutFailures))
    if (Each.Id != Start.Code->Id &&
        mayHoldEntries(Whole.variable(Each.Id, Start.file())))
      Changes.push_back(Each);
  // A table is a likelier registry than its counter or its lock.
  auto Rank = [&](Effect Each) {
    return std::tuple(!Whole.definitions(Each.Id).front()->Facts->Container,
                      Each.Id, Each.Behind);
  };
  sort(Changes, [&](Effect A, Effect B) { return Rank(A) < Rank(B); });
  return Changes;
}

/// Whether it hands out a function or a class, which are then its reason to be.
bool Registrars::registersOwnCode(const Root &Start) {
  FileIndex File = Start.file();
  auto IsOwn = [&](const Routine *Code) {
    return !Code->Owner && Whole.isInSource(File, Code->Body->Where);
  };
  // A header's template may make the object for it.
  auto LeadsToOwn = [&](SymbolId Function) {
    return any_of(Whole.callees(Function, File), [&](const Routine *Code) {
      return IsOwn(Code) ||
             (Code->Body->Inline && any_of(Effects.calleesOf(*Code), IsOwn));
    });
  };
  for (const Routine *Code : Effects.calleesOf(*Start.Code))
    for (const Step &Action : Code->Body->Steps)
      for (const Source &From : Action.Sources)
        if (From.Kind == SourceKind::Function
                ? LeadsToOwn(Whole.id(Code->File, From.Id))
                : From.Kind == SourceKind::Class &&
                      any_of(
                          Whole.virtualMethodsOf(Whole.id(Code->File, From.Id)),
                          LeadsToOwn))
          return true;
  return false;
}

/// A flag that says "registered" is often read, to keep a template's alive.
bool Registrars::isRegistrar(const Root &Start) {
  const Variable *Var = Start.owner();
  return !Var || isUnused(Whole, *Var) || Var->Facts->Flag;
}

/// Whether code of the binary looks into the registry, other than to add to it.
bool Registrars::isRead(SymbolId Registry, unsigned Binary) {
  auto [Entry, IsNew] = Readers.try_emplace({Registry, Binary});
  if (!IsNew)
    return Entry->second;
  Binding &Linker = Whole.binding();
  const Layout &Links = Whole.layout();
  // A program does not run all that it takes from a library.
  auto Runs = [&](const Root &Start) {
    FileIndex File = Start.file();
    if (Whole.isMain(*Start.Code))
      return Linker.holds(Binary, File) ||
             (Linker.is(Binary, UnitKind::SharedLibrary) &&
              Links.hostsOf(Binary).anyCommon(Links.binariesOf(File)));
    return Linker.holds(Binary, File) &&
           (!Linker.is(Binary, UnitKind::Program) ||
            (binary_search(Linker.unit(Binary).Files, File) &&
             (Start.Kind == RootKind::Callback || Start.Code->Body->Virtual)));
  };
  auto Reads = [&](const Root &Start) {
    auto Does = [&](EffectKind Kind) {
      return Effects.may(Start, {Kind, Registry}, Paths::WithoutFailures) ||
             Effects.may(Start, {Kind, Registry, /*Behind=*/true},
                         Paths::WithoutFailures);
    };
    if (!Runs(Start))
      return false;
    if (Whole.isMain(*Start.Code))
      return Does(EffectKind::Read) || Does(EffectKind::Write);
    return Does(EffectKind::Read) &&
           (!Does(EffectKind::Write) ||
            Finders.contains(Whole.lastName(Start.Code->Id)));
  };
  return Entry->second = any_of(Effects.entries(), Reads);
}

/// Another copy of the source, or another file with the same header, will do.
bool Registrars::hasLinkedCopy(const Root &Start, unsigned Archive,
                               unsigned Binary) {
  Binding &Linker = Whole.binding();
  const Layout &Links = Whole.layout();
  auto IsLinked = [&](FileIndex File) {
    if (Archive == Binary)
      return Needed[File] && Linker.holds(Binary, File);
    return any_of(Links.binariesOf(File).set_bits(), [&](unsigned Own) {
      return (Own == Binary || Links.librariesOf(Binary)[Own]) &&
             Linker.holds(Own, File);
    });
  };
  return any_of(Effects.loadRoots(), [&](const Root &Other) {
    return Other.file() != Start.file() &&
           Other.Code->Body->Where.File == Start.Code->Body->Where.File &&
           Other.Code->Body->Where.Offset == Start.Code->Body->Where.Offset &&
           Whole.name(Other.Code->Id) == Whole.name(Start.Code->Id) &&
           IsLinked(Other.file());
  });
}

bool Registrars::leavesOut(const Root &Start, unsigned Archive,
                           unsigned Binary) {
  Binding &Linker = Whole.binding();
  FileIndex File = Start.file();
  // Nothing here links the archive, so a client decides.
  if (Linker.is(Binary, UnitKind::Archive))
    return !Needed[File] && Binary == Archive &&
           Whole.layout().binariesOf(File).count() == 1;
  // A file that other binaries need is as a rule there for its functions.
  return !Linker.holds(Binary, File) && Linker.isComplete(Binary) &&
         (!Needed[File] || registersOwnCode(Start));
}

std::optional<Registrars::Dropped>
Registrars::droppedFrom(const Root &Start, unsigned Archive, unsigned Binary,
                        const RegistryChanges &Changes) {
  if (!leavesOut(Start, Archive, Binary) ||
      hasLinkedCopy(Start, Archive, Binary))
    return std::nullopt;
  FileIndex File = Start.file();
  HazardLevel Level =
      Archive == Binary ? HazardLevel::Client : HazardLevel::Possible;
  for (Effect Change : Changes.of(Start)) {
    const Variable *Registry = Whole.variable(Change.Id, File);
    if ((Registry->File != File ||
         Registry->Facts->Defined != DefinitionKind::Single) &&
        isRead(Change.Id, Binary))
      return Dropped{
          {&Start, Change, Effects.pathTo(Start, Change), Registry, Level},
          Archive,
          Binary};
  }
  // The registry may be in a library that we have no source of.
  if (Needed[File] || !registersOwnCode(Start))
    return std::nullopt;
  EffectSet Outside = Effects.select(OutsideCalls, [&](Effect Each) {
    return Each.Kind == EffectKind::Call &&
           Whole.symbol(Each.Id).Kind == Category::Other &&
           !StringRef(Whole.name(Each.Id)).starts_with("std::");
  });
  std::vector<Effect> Calls =
      Effects.effectsAmong(Outside, Start, Paths::WithoutFailures);
  if (Calls.empty())
    return std::nullopt;
  Effect Call = Calls.front();
  return Dropped{{&Start, Call, Effects.pathTo(Start, Call), nullptr, Level},
                 Archive,
                 Binary};
}

std::vector<Registrars::Dropped> Registrars::dropped() {
  const Layout &Links = Whole.layout();
  Binding &Linker = Whole.binding();
  // A file that we could not read may be what needs the member.
  if (Whole.isPartial() || none_of(Links.units(), [](const LinkUnit &Unit) {
        return Unit.Kind == UnitKind::Archive && Unit.IsComplete;
      }))
    return {};
  auto IsLinked = [&](FileIndex File) {
    return any_of(Links.binariesOf(File).set_bits(),
                  [&](unsigned Binary) { return Linker.holds(Binary, File); });
  };
  Needed.resize(Whole.fileCount());
  for (const Routine *Main : Effects.mains())
    Needed.set(Main->File);
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (SymbolId Id : IsLinked(File) ? Whole.emission().undefinedIn(File)
                                      : ArrayRef<SymbolId>()) {
      for (const Routine *Code : Whole.callees(Id, File))
        Needed.set(Code->File);
      if (const Variable *Var = Whole.variable(Id, File))
        Needed.set(Var->File);
    }

  RegistryChanges Changes(Effects);
  std::vector<Dropped> Found;
  for (const Root &Start : Effects.loadRoots()) {
    FileIndex File = Start.file();
    if (!Links.isArchiveMember(File) || !isRegistrar(Start))
      continue;
    unsigned Archive = find_if(Links.units(),
                               [&](const LinkUnit &Unit) {
                                 return Unit.Kind == UnitKind::Archive &&
                                        binary_search(Unit.Files, File);
                               }) -
                       Links.units().begin();
    for (unsigned Binary : Links.binariesOf(File).set_bits())
      if (std::optional<Dropped> Lost =
              droppedFrom(Start, Archive, Binary, Changes)) {
        Found.push_back(std::move(*Lost));
        break;
      }
  }
  return Found;
}

} // namespace firstuse
