//===- Program.cpp - All summaries, linked --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace firstuse {

Program::Program(std::vector<const Summary *> All, ArrayRef<LinkUnit> Units,
                 bool Partial)
    : Summaries(std::move(All)), Links(Units, Summaries.size()),
      Partial(Partial) {
  numberSymbols();
  // Definitions point to each other, so the vectors must not grow.
  size_t FunctionCount = 0, StaticCount = 0;
  for (const Summary *Facts : Summaries) {
    FunctionCount += Facts->Functions.size();
    StaticCount += Facts->Statics.size();
  }
  Routines.reserve(FunctionCount);
  Variables.reserve(StaticCount);
  for (FileIndex File = 0; File < fileCount(); ++File) {
    addDefinitions(File);
    addClasses(File);
  }
  for (auto &[Method, List] : Overriders) {
    sort(List);
    List.erase(std::unique(List.begin(), List.end()), List.end());
  }
  findOpenFiles();
}

void Program::numberSymbols() {
  DenseMap<StringRef, SymbolId> External;
  for (const Summary *Facts : Summaries) {
    std::vector<SymbolId> &FileIds = Ids.emplace_back();
    for (const Symbol &Name : Facts->Symbols) {
      SymbolId Id = Entities.size();
      if (!Name.Internal)
        Id = External.try_emplace(Name.Key, Id).first->second;
      if (Id == Entities.size())
        Entities.push_back({&Name, {}, {}});
      else if (Name.Is != Symbol::Category::Other)
        Entities[Id].Facts = &Name;
      FileIds.push_back(Id);
    }
  }
}

void Program::addDefinitions(FileIndex File) {
  size_t First = Routines.size();
  for (const Function &Body : summary(File).Functions) {
    Routines.push_back({&Body, File, id(File, Body.Name)});
    if (Body.Is != Function::Role::Initializer &&
        Body.Is != Function::Role::Destructor)
      Entities[Routines.back().Id].Routines.push_back(&Routines.back());
  }
  for (const Static &Facts : summary(File).Statics) {
    Variables.push_back({&Facts, File, id(File, Facts.Name)});
    Variable &Var = Variables.back();
    auto Own = [&](std::uint32_t Index) -> const Routine * {
      if (Index == Absent)
        return nullptr;
      Routines[First + Index].Owner = &Var;
      return &Routines[First + Index];
    };
    Var.Initializer = Own(Facts.Initializer);
    Var.Destructor = Own(Facts.Destructor);
    Entities[Var.Id].Variables.push_back(&Var);
  }
}

void Program::addClasses(FileIndex File) {
  for (const Class &Record : summary(File).Classes)
    for (const Class::Entry &Entry : Record.Table) {
      SymbolId Method = id(File, Entry.Method);
      SymbolId Overrider = id(File, Entry.Overrider);
      if (VirtualTables.try_emplace({id(File, Record.Name), Method}, Overrider)
              .second)
        Overriders[Method].push_back(Overrider);
    }
}

void Program::findOpenFiles() {
  Open.resize(fileCount(), Partial);
  DenseSet<FileIndex> HasMain;
  for (const Routine &Code : Routines)
    if (symbol(Code.Id).Key == "main")
      HasMain.insert(Code.File);
  for (const LinkUnit &Unit : Links.units()) {
    bool IsProgram =
        Unit.Is == LinkUnit::Kind::Program ||
        (Unit.Is == LinkUnit::Kind::Unknown &&
         any_of(Unit.Files, [&](FileIndex F) { return HasMain.contains(F); }));
    if (!IsProgram)
      for (FileIndex File : Unit.Files)
        Open.set(File);
  }
}

/// Follows the linker: the file's own definition, else its binary's, else one
/// of a process that it is in.
template <typename Definition>
TinyPtrVector<const Definition *>
Program::bind(ArrayRef<const Definition *> All, FileIndex From) const {
  auto Own = partition_point(
      All, [From](const Definition *Each) { return Each->File < From; });
  if (Own != All.end() && (*Own)->File == From)
    return TinyPtrVector<const Definition *>(*Own);
  TinyPtrVector<const Definition *> Found;
  for (const Definition *Each : All)
    if (Links.shareBinary(Each->File, From))
      Found.push_back(Each);
  if (Found.empty())
    for (const Definition *Each : All)
      if (Links.shareProcess(Each->File, From))
        Found.push_back(Each);
  return Found;
}

TinyPtrVector<const Routine *> Program::callees(SymbolId Id,
                                                FileIndex From) const {
  auto Found = bind<Routine>(Entities[Id].Routines, From);
  if (Found.size() > 1 && Found.front()->Body->Inline)
    return TinyPtrVector<const Routine *>(Found.front());
  return Found;
}

const Variable *Program::variable(SymbolId Id, FileIndex From) const {
  auto Found = bind<Variable>(Entities[Id].Variables, From);
  return Found.empty() ? nullptr : Found.front();
}

SymbolId Program::overrider(SymbolId Class, SymbolId Method) const {
  auto Found = VirtualTables.find({Class, Method});
  return Found == VirtualTables.end() ? Absent : Found->second;
}

ArrayRef<SymbolId> Program::overriders(SymbolId Method) const {
  auto Found = Overriders.find(Method);
  if (Found == Overriders.end())
    return {};
  return Found->second;
}

} // namespace firstuse
