//===- Program.cpp - All summaries, linked --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Program.h"
#include "checks/link/Binding.h"
#include "checks/model/Catalogue.h"
#include "checks/model/Progress.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace firstuse {

Program::Program(std::vector<const Summary *> All, ArrayRef<LinkUnit> Units,
                 bool Partial, const LibraryModels &Models, SettingsOf Options,
                 unsigned Threads)
    : Summaries(std::move(All)), Links(Units, Summaries.size()),
      Partial(Partial) {
  Progress Counter("linking", fileCount());
  numberSymbols();
  groupFiles();
  // Definitions point to variables, so the vector must not grow.
  size_t StaticCount = 0;
  for (const Summary *Facts : Summaries)
    StaticCount += Facts->Statics.size();
  Variables.reserve(StaticCount);
  SharedRoutines Shared;
  for (FileIndex File = 0; File < fileCount(); ++File) {
    addDefinitions(File, Shared);
    addClasses(File);
    Counter.advance();
  }
  for (auto &[Method, List] : Overriders) {
    sort(List);
    List.erase(unique(List), List.end());
  }
  for (const Routine &Code : Routines)
    for (const Step &Action : Code.Body->Steps)
      for (const Source &From : Action.Sources)
        // An initializer or destructor has its object without naming it.
        if (From.namesSymbol() && From.Kind != SourceKind::Class &&
            (!Code.Owner || From.Id != Code.Body->Name))
          Mentions[id(Code.File, From.Id)].push_back({&Code, &Action});
  for (const Routine &Code : Routines)
    if (Code.Body->PinsLibrary)
      PinningFiles.push_back(Code.File);
  if (Options)
    applyOptions(Options);
  applyRuntimes(Models);
  applyModels(Models);
  findOpenFiles();
  Emitted = std::make_unique<Emission>(*this, Threads);
  Binaries = std::make_unique<Binding>(*this);
}

Program::~Program() = default;

void Program::numberSymbols() {
  DenseMap<StringRef, SymbolId> ByKey;
  for (const Summary *Facts : Summaries) {
    for (const FileName *File : Facts->Files)
      Paths.try_emplace(File->Id, File->Path);
    // The numbers break ties, so they must not depend on the summary's order.
    std::vector<const Symbol *> New;
    copy_if(Facts->Symbols, std::back_inserter(New), [&](const Symbol *Name) {
      return !ExternalIds.contains(Name->Id);
    });
    sort(New, [](const Symbol *A, const Symbol *B) { return A->Id < B->Id; });
    auto &Own = InternalIds.emplace_back();
    for (const Symbol *Name : New) {
      auto [Entry, IsNew] = (Name->Internal ? Own : ExternalIds)
                                .try_emplace(Name->Id, Entities.size());
      if (!IsNew)
        continue;
      // Files with other options may classify one symbol differently.
      SymbolId &Id = Entry->second;
      if (!Name->Internal)
        Id = ByKey.try_emplace(Name->Key, Id).first->second;
      if (Id == Entities.size())
        Entities.push_back({Name, {}, {}});
      else if (std::tie(Name->Kind, Name->InLibrary) >
               std::tie(symbol(Id).Kind, symbol(Id).InLibrary))
        Entities[Id].Facts = Name;
    }
  }
}

SymbolId Program::id(FileIndex File, Digest Name) const {
  auto Found = ExternalIds.find(Name);
  return Found != ExternalIds.end() ? Found->second
                                    : InternalIds[File].at(Name);
}

void Program::groupFiles() {
  DenseMap<BitVector, FileIndex> First;
  for (FileIndex File = 0; File < fileCount(); ++File)
    Groups.push_back(
        Links.binariesOf(File).none()
            ? File
            : First.try_emplace(Links.binariesOf(File), File).first->second);
}

void Program::addDefinitions(FileIndex File, SharedRoutines &Shared) {
  const Summary &Facts = summary(File);
  DenseSet<Digest> Bound(Facts.FileBound.begin(), Facts.FileBound.end());
  auto Add = [&](const Function &Body, bool IsInline, const Variable *Owner) {
    SymbolId Id = id(File, Body.Name);
    const Routine *Own = nullptr;
    const Routine *&Code =
        IsInline && !symbol(Id).Internal && !Bound.contains(Body.Name)
            ? Shared[{groupOf(File), &Body}]
            : Own;
    if (Code)
      return Code;
    Routines.push_back(
        {&Body, File, Id, std::uint32_t(Routines.size()), Owner});
    if (!Owner)
      Entities[Id].Routines.push_back(&Routines.back());
    return Code = &Routines.back();
  };
  std::vector<std::uint32_t> Own;
  Own.reserve(Facts.Functions.size());
  for (const Function *Body : Facts.Functions)
    Own.push_back(Add(*Body,
                      Body->Inline && Body->Role == FunctionRole::Ordinary,
                      nullptr)
                      ->Index);
  Functions.emplace_back(Own);
  FirstVariable.push_back(Variables.size());
  for (const Static *Each : Facts.Statics) {
    Variables.push_back({Each, File, id(File, Each->Name)});
    Variable &Var = Variables.back();
    // What runs at load has a place in the order of each file.
    bool IsInline = Each->Defined != DefinitionKind::Single &&
                    (Each->Scope == StaticScope::Function ||
                     !(Each->Dynamic || Each->Destructor));
    if (Each->Initializer)
      Var.Initializer = Add(*Each->Initializer, IsInline, &Var);
    if (Each->Destructor)
      Var.Destructor = Add(*Each->Destructor, IsInline, &Var);
    Entities[Var.Id].Variables.push_back(&Var);
  }
}

void Program::addClasses(FileIndex File) {
  for (const Class *Record : summary(File).Classes)
    for (const Class::Entry &Entry : Record->Table) {
      SymbolId Method = id(File, Entry.Method);
      SymbolId Overrider = id(File, Entry.Overrider);
      auto &Known = VirtualTables[{id(File, Record->Name), Method}];
      if (!is_contained(Known, Overrider)) {
        Known.push_back(Overrider);
        Overriders[Method].push_back(Overrider);
        VirtualMethods[id(File, Record->Name)].push_back(Overrider);
      }
    }
}

void Program::applyOptions(SettingsOf Options) {
  for (Variable &Var : Variables) {
    if (Var.Facts->PartClasses.empty())
      continue;
    ListedNames Listed(Options(Var.File));
    if (any_of(Var.Facts->PartClasses,
               [&](StringRef Name) { return Listed.isContainer(Name); })) {
      Static &Copy =
          ListedContainers.try_emplace(Var.Facts, *Var.Facts).first->second;
      Copy.Container = true;
      Var.Facts = &Copy;
    }
  }
  DenseSet<std::pair<const Settings *, const Symbol *>> Seen;
  for (FileIndex File = 0; File < fileCount(); ++File) {
    const Settings &Own = Options(File);
    ListedNames Listed(Own);
    if (!Listed.hasDeviceWrappers())
      continue;
    for (const Symbol *Name : summary(File).Symbols)
      if (Name->IsFunction && Name->Kind != Category::Kernel &&
          (Name->Internal || Seen.insert({&Own, Name}).second) &&
          Listed.isDeviceWrapper(withoutArguments(Name->Name)))
        makeDeviceWrapper(Entities[id(File, Name->Id)]);
  }
}

void Program::makeDeviceWrapper(Entity &Function) {
  Symbol &Changed = ModelSymbols.emplace_back(*Function.Facts);
  Changed.Kind = Category::DeviceWrapper;
  Function.Facts = &Changed;
}

void Program::applyModels(const LibraryModels &Models) {
  using Extent = FunctionModel::Extent;
  for (SymbolId Id = 0, Count = Entities.size(); Id < Count; ++Id) {
    const FunctionModel *Does =
        Entities[Id].Routines.empty() && Entities[Id].Variables.empty() &&
                symbol(Id).Kind == Category::Other && !symbol(Id).Internal
            ? Models.find(symbol(Id))
            : nullptr;
    if (!Does)
      continue;
    Symbol &Own = ModelSymbols.emplace_back(symbol(Id));
    if (Does->Effects <= Extent::System)
      Own.Kind =
          Does->Effects == Extent::None ? Category::Pure : Category::System;
    Entities[Id].Facts = &Own;
    ModelledCall Call{*Does, Id};
    // It is an effect of its own, so that a fix which may drop a device call
    // still sees what else the function does.
    if (!Does->DeviceCall.empty()) {
      Call.DeviceCall = Entities.size();
      ModelSymbols.push_back({0, "model " + Own.Key, Does->DeviceCall, false,
                              Category::DeviceApi, /*InLibrary=*/true});
      Entities.push_back({&ModelSymbols.back(), {}, {}});
      Modelled.try_emplace(Call.DeviceCall, Call);
    }
    Modelled.try_emplace(Id, Call);
  }
}

void Program::applyRuntimes(const LibraryModels &Models) {
  Runtimes = Models.runtimes();
  for (auto [Id, Own] : enumerate(Entities)) {
    if (Own.Facts->Kind == Category::Plugin)
      Plugin = Id;
    RuntimePart Part = Models.partOf(*Own.Facts);
    if (Part.Roles.empty())
      continue;
    bool IsProjects = any_of(Own.Routines, [](const Routine *Code) {
      return Code->Body->Where.File != 0;
    });
    bool Uses = Part.Roles.hasAnyOf({RuntimeRole::Uses, RuntimeRole::Frees});
    if (Runtimes[Part.Runtime].Kind != RuntimeKind::Device) {
      // A project's own function may happen to start as a C library's do.
      if (!Uses || !IsProjects || !Runtimes[Part.Runtime].IsShipped ||
          StringRef(Own.Facts->Name).contains("::") ||
          Own.Facts->Key == Own.Facts->Name)
        Parts.try_emplace(Id, Part);
    } else if (Uses) {
      makeDeviceWrapper(Own);
    }
  }
}

void Program::findOpenFiles() {
  Open.resize(fileCount(), Partial);
  DenseSet<FileIndex> HasMain;
  for (const Routine &Code : Routines)
    if (isMain(Code))
      HasMain.insert(Code.File);
  for (const LinkUnit &Unit : Links.units()) {
    bool IsProgram =
        Unit.Kind == UnitKind::Program ||
        (Unit.Kind == UnitKind::Unknown &&
         any_of(Unit.Files, [&](FileIndex F) { return HasMain.contains(F); }));
    if (!IsProgram || Unit.LacksFiles)
      for (FileIndex File : Unit.Files)
        Open.set(File);
  }
}

bool Program::lacksFilesBeside(FileIndex File) const {
  return Partial ||
         any_of(Links.binariesOf(File).set_bits(), [&](unsigned Binary) {
           return Links.units()[Binary].LacksFiles;
         });
}

/// Whether a binary that has or meets \p Other takes \p Member in.
bool Program::isLinkedWith(FileIndex Member, FileIndex Other) const {
  return any_of(Links.binariesOf(Member).set_bits(), [&](unsigned Binary) {
    return Links.hostsOf(Binary).anyCommon(Links.processesOf(Other)) &&
           Binaries->holds(Binary, Member);
  });
}

bool Program::runTogether(FileIndex A, FileIndex B) const {
  // A client of two archives may link any of their members.
  return Links.shareProcess(A, B) &&
         ((Links.isArchiveMember(A) && Links.isArchiveMember(B)) ||
          (isLinkedWith(A, B) && isLinkedWith(B, A)));
}

static bool isInline(const Routine &Code) { return Code.Body->Inline; }
static bool isInline(const Variable &Var) {
  return Var.Facts->Defined != DefinitionKind::Single;
}

static bool isWeak(const Routine &Code) { return Code.Body->Weak; }
static bool isWeak(const Variable &) { return false; }

template <typename Definition>
TinyPtrVector<const Definition *>
Program::bind(ArrayRef<const Definition *> All, FileIndex From) const {
  using List = TinyPtrVector<const Definition *>;
  auto Own = partition_point(
      All, [From](const Definition *Each) { return Each->File < From; });
  if (Own != All.end() && (*Own)->File == From && !isWeak(**Own))
    return List(*Own);
  List Found;
  for (auto Meets : {&Layout::shareBinary, &Layout::shareProcess}) {
    for (const Definition *Each : All) {
      if (!(Links.*Meets)(Each->File, From))
        continue;
      // The linker keeps the first.
      if (isInline(*Each) && Found.empty())
        return List(Each);
      Found.push_back(Each);
    }
    if (!Found.empty())
      break;
  }
  // A weak one stays in the list, since an archive's member may not be linked.
  // A program's definition keeps an archive's from being linked.
  List Linked;
  if (Found.size() > 1)
    for (const Definition *Each : Found)
      if (isLinkedWith(Each->File, From))
        Linked.push_back(Each);
  return Linked.empty() ? Found : Linked;
}

TinyPtrVector<const Routine *> Program::callees(SymbolId Id,
                                                FileIndex From) const {
  return bind<Routine>(Entities[Id].Routines, From);
}

const Variable *Program::variable(SymbolId Id, FileIndex From) const {
  auto Found = bind<Variable>(Entities[Id].Variables, From);
  return Found.empty() ? nullptr : Found.front();
}

ArrayRef<SymbolId> Program::overriders(SymbolId Class, SymbolId Method) const {
  auto Found = VirtualTables.find({Class, Method});
  return Found == VirtualTables.end() ? ArrayRef<SymbolId>() : Found->second;
}

} // namespace firstuse
