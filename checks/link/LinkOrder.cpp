//===- LinkOrder.cpp - The order of files in this build -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/LinkOrder.h"
#include "checks/link/Emission.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace firstuse {

ArrayRef<SymbolId> LinkOrder::definedIn(FileIndex File) {
  auto [Entry, IsNew] = Definitions.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  for (const Routine *Code : Whole.functionsOf(File))
    if (!Code->Body->Inline)
      Entry->second.push_back(Code->Id);
  for (const Variable &Var : Whole.variablesOf(File))
    if (Var.Facts->Defined == DefinitionKind::Single)
      Entry->second.push_back(Var.Id);
  return Entry->second;
}

LinkOrder::Ranks LinkOrder::link(const LinkUnit &Binary) {
  Ranks Taken;
  DenseSet<SymbolId> Defined, Needed;
  auto Take = [&](FileIndex File) {
    Taken.try_emplace(File, Taken.size());
    Defined.insert(definedIn(File).begin(), definedIn(File).end());
    ArrayRef<SymbolId> Undefined = Whole.emission().undefinedIn(File);
    Needed.insert(Undefined.begin(), Undefined.end());
  };
  auto IsNeeded = [&](SymbolId Id) {
    return Needed.contains(Id) && !Defined.contains(Id);
  };
  std::optional<unsigned> BeforeArchives;
  for (LinkInput Input : Binary.Line) {
    if (!Input.IsLibrary) {
      Take(Input.Index);
      continue;
    }
    const LinkUnit &Library = Whole.layout().units()[Input.Index];
    if (Library.Kind != UnitKind::Archive) {
      for (FileIndex File : Library.Files)
        Defined.insert(definedIn(File).begin(), definedIn(File).end());
      continue;
    }
    BeforeArchives = BeforeArchives.value_or(Taken.size());
    // GNU ld goes through an archive's index until a pass takes no member.
    for (size_t Count = -1; std::exchange(Count, Taken.size()) != Taken.size();)
      for (LinkInput Member : Library.Line)
        if (!Member.IsLibrary && !Taken.contains(Member.Index) &&
            any_of(definedIn(Member.Index), IsNeeded))
          Take(Member.Index);
  }
  // A symbol that the line asks for brings its member in sooner.
  if ((!Binary.ScansArchives || !Binary.NamedSymbols.empty()) && BeforeArchives)
    for (auto &[File, Rank] : Taken)
      Rank = std::min(Rank, *BeforeArchives);
  return Taken;
}

bool LinkOrder::precedes(unsigned Binary, FileIndex First, FileIndex Second) {
  const LinkUnit &Unit = Whole.layout().units()[Binary];
  auto [Entry, IsNew] = ByBinary.try_emplace(Binary);
  if (IsNew && Unit.Kind != UnitKind::Archive)
    Entry->second = link(Unit);
  const Ranks &Own = Entry->second;
  return Own.contains(First) && Own.contains(Second) &&
         Own.at(First) < Own.at(Second);
}

} // namespace firstuse
