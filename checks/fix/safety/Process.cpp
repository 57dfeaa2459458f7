//===- Process.cpp - The rest of a static's process -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/Process.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

Process::Process(ProgramEffects &Effects)
    : Whole(Effects.Whole), Open(Whole.fileCount()),
      Openable(Whole.layout().units().size()), Unloadable(Openable) {
  findForeignCalls(Effects);
  readSymbols();
  findReplaced();
  const Layout &Links = Whole.layout();
  for (FileIndex File = 0; File < Whole.fileCount(); ++File) {
    // Without link records, the program may have been linked with -rdynamic.
    bool Exports =
        any_of(Links.binariesOf(File).set_bits(), [&](unsigned Binary) {
          const LinkUnit &Unit = Links.units()[Binary];
          return Unit.ExportsAll || Unit.ExportsData ||
                 !Unit.NamedSymbols.empty() || Unit.Kind == UnitKind::Unknown;
        });
    Open[File] = Whole.isOpen(File) || find(Undefined, File) != Absent ||
                 (Exports && find(Openers, File) != Absent);
  }
  for (const Routine &Code : Whole.routines()) {
    StringRef Name = Code.Owner ? StringRef() : Whole.name(Code.Id);
    Name.consume_front("__wrap_");
    bool Frees = Name.starts_with("operator delete") || Name == "free";
    if (Frees)
      Deallocators.push_back(&Code);
    if (Frees || Name.starts_with("operator new") || Name == "malloc")
      Allocators.push_back(&Code);
    for (Digest Name : Code.Body->Lent)
      Lenders.try_emplace(Whole.id(Code.File, Name), &Code);
    if (Code.Body->LosesPointers)
      note(Losers, Code.Id, Code.File);
    if (Code.Body->PrintsErrno)
      note(ByCategory[Category::UsesErrno], Code.Id, Code.File);
    // Python never unloads a module.
    if (Name.starts_with("PyInit_"))
      Unloadable.reset(Links.binariesOf(Code.File));
  }
}

void Process::findForeignCalls(ProgramEffects &Effects) {
  for (EffectId Id = 0, Count = Effects.Graph.effectCount(); Id < Count; ++Id) {
    Effect Each = Effects.Graph.effect(Id);
    if (Each.Kind != EffectKind::Call)
      continue;
    const Symbol &Callee = Whole.symbol(Each.Id);
    if (!mayKeepArguments(Callee.Kind))
      continue;
    bool IsOther = Callee.Kind == Category::Other &&
                   !StringRef(Callee.Name).starts_with("std::") &&
                   !StringRef(Callee.Name).starts_with("pthread_");
    for (const ProgramEffects::Incoming &Call : Effects.arrivalsAt(Each)) {
      FileIndex File = Effects.Graph[Call.From].Code->File;
      note(Foreign, Each.Id, File);
      if (IsOther)
        note(OtherLibraries, Each.Id, File);
      if (IsOther && !Callee.InLibrary)
        note(Undefined, Each.Id, File);
    }
  }
}

/// A symbol is listed even if only an unused function names it, which another
/// configuration may call.
void Process::readSymbols() {
  NameSet OpenerNames = catalogueList("library-openers");
  NameSet MapperNames = catalogueList("mappers");
  bool Closes = false;
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const Symbol *Name : Whole.summary(File).Symbols) {
      if (writesSetting(Name->Kind) ||
          (Name->Kind == Category::ReadsUseCount &&
           !StringRef(Name->Name).ends_with("::lock")))
        note(ByCategory[Name->Kind], Whole.id(File, Name->Id), File);
      else if (Name->InLibrary && OpenerNames.contains(Name->Name))
        note(Openers, Whole.id(File, Name->Id), File);
      else if (Name->InLibrary && MapperNames.contains(Name->Name))
        note(Mappers, Whole.id(File, Name->Id), File);
      if (Name->Kind == Category::UsesErrno)
        note(ByCategory[Category::UsesErrno], Whole.id(File, Name->Id), File);
      Closes |= Name->Kind == Category::Releases &&
                (Name->Name == "dlclose" || Name->Name == "FreeLibrary");
    }
  const Layout &Links = Whole.layout();
  for (auto [Binary, Unit] : enumerate(Links.units())) {
    bool IsModule = Unit.Kind == UnitKind::Module;
    Openable[Binary] =
        IsModule || (!Openers.empty() && Unit.Kind == UnitKind::SharedLibrary &&
                     Links.hostsOf(Binary).count() == 1);
    Unloadable[Binary] = IsModule || (Closes && Openable[Binary]);
  }
}

/// By another binary's definition, or by the linker's --wrap.
void Process::findReplaced() {
  StringMap<SmallVector<const Routine *, 1>> ByName;
  for (const Routine &Code : Whole.routines())
    if (const Symbol &Named = Whole.symbol(Code.Id);
        !Code.Owner && !Code.Body->Inline && !Named.Internal &&
        !Whole.isMain(Code)) {
      StringRef Key = Named.Key;
      Key.consume_front("__wrap_");
      ByName[Key].push_back(&Code);
    }
  for (const auto &[Name, All] : ByName)
    for (const Routine *Code : All)
      if (any_of(All, [&](const Routine *Other) {
            return Other->Body->Where.File != Code->Body->Where.File &&
                   (Other->Id != Code->Id ||
                    (!Code->Body->Hidden && !Other->Body->Hidden &&
                     !Whole.layout().shareBinary(Other->File, Code->File))) &&
                   Whole.layout().shareProcess(Other->File, Code->File);
          }))
        Replaced.insert(Code);
}

const Routine *Process::replacedCallee(ProgramEffects &Effects,
                                       const Routine &Start) const {
  if (!Replaced.empty())
    for (const Routine *Code : Effects.calleesOf(Start))
      if (Replaced.contains(Code))
        return Code;
  return nullptr;
}

void Process::note(Examples &Into, SymbolId Callee, FileIndex File) const {
  Into.resize(Whole.layout().units().size(), Absent);
  for (unsigned Host : Whole.layout().processesOf(File).set_bits())
    if (Into[Host] == Absent)
      Into[Host] = Callee;
}

SymbolId Process::find(const Examples &Among, FileIndex File) const {
  for (unsigned Host : Whole.layout().processesOf(File).set_bits())
    if (!Among.empty() && Among[Host] != Absent)
      return Among[Host];
  return Absent;
}

SymbolId Process::named(Category Kind, FileIndex File) const {
  auto Found = ByCategory.find(Kind);
  return Found == ByCategory.end() ? Absent : find(Found->second, File);
}

std::vector<const Routine *> Process::within(std::vector<const Routine *> All,
                                             FileIndex File) const {
  erase_if(All, [&](const Routine *Code) {
    return !Whole.layout().shareProcess(Code->File, File);
  });
  return All;
}

std::vector<const Routine *> Process::allocatorsOf(const Variable &Var) const {
  // The standard promises that these two start out without throwing, and so
  // without memory.
  const Static &Facts = *Var.Facts;
  if (!Facts.Dynamic ||
      (Facts.DefaultConstructed && (Facts.ClassName == "std::basic_string" ||
                                    Facts.ClassName == "std::vector")))
    return {};
  return within(Allocators, Var.File);
}

} // namespace firstuse
