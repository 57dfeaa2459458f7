//===- ProgramUses.cpp - The surveys of a project, merged -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/ProgramUses.h"
#include "checks/model/Serialize.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse::accessor {

VariableKey Entity::key() const {
  for (const Declaration &Next : Declarations)
    if (Next.Defines)
      return *Next.Defines;
  return {Declarations.empty() ? Location() : Declarations.front().Name, Name};
}

/// Many files see the same header, and so report the same facts.
template <typename T> static void dropRepeats(std::vector<T> &Items) {
  std::set<std::string> Seen;
  llvm::erase_if(
      Items, [&](const T &Item) { return !Seen.insert(toBytes(Item)).second; });
}

static void merge(const VariableUses &From, unsigned Standard, Entity &Into) {
  if (Into.Name.empty()) {
    static_cast<VariableUses &>(Into) = From;
    Into.Standard = Standard;
    return;
  }
  Into.Standard = std::min(Into.Standard, Standard);
  if (From.has(Trait::Deduced))
    Into.DeducedType =
        !Into.has(Trait::Deduced) || Into.DeducedType == From.DeducedType
            ? From.DeducedType
            : "";
  Into.Traits |= From.Traits;
  Into.Bound = std::max(Into.Bound, From.Bound);
  llvm::append_range(Into.TakenNames, From.TakenNames);
  llvm::append_range(Into.Declarations, From.Declarations);
  llvm::append_range(Into.Uses, From.Uses);
  llvm::append_range(Into.Objections, From.Objections);
}

void ProgramUses::mergeVariables(const std::map<FileIndex, FileUses> &Surveys,
                                 Advisor &Advice) {
  std::vector<std::pair<FileIndex, const VariableUses *>> All;
  for (const auto &[File, Found] : Surveys)
    for (const VariableUses &Next : Found.Variables)
      All.emplace_back(File, &Next);

  llvm::IntEqClasses Same(All.size());
  std::map<VariableKey, unsigned> ByDeclaration;
  std::map<llvm::StringRef, std::vector<unsigned>> ByLinkName;
  for (unsigned I = 0; I < All.size(); ++I) {
    auto [File, Next] = All[I];
    for (const Declaration &Written : Next->Declarations)
      Same.join(I, ByDeclaration.try_emplace({Written.Name, Next->Name}, I)
                       .first->second);
    if (Next->LinkName.empty())
      continue;
    std::vector<unsigned> &Linked = ByLinkName[Next->LinkName];
    for (unsigned Other : Linked)
      if (Same.findLeader(I) != Same.findLeader(Other) &&
          (All[Other].first == File ||
           Advice.shareProcess(All[Other].first, File)))
        Same.join(I, Other);
    Linked.push_back(I);
  }
  Same.compress();
  Entities.resize(Same.getNumClasses());
  for (unsigned I = 0; I < All.size(); ++I)
    merge(*All[I].second, Surveys.at(All[I].first).Standard, Entities[Same[I]]);
}

void ProgramUses::indexEntity(EntityId Id) {
  Entity &Subject = Entities[Id];
  dropRepeats(Subject.Declarations);
  dropRepeats(Subject.Uses);
  for (const Declaration &Written : Subject.Declarations) {
    if (Written.Defines)
      Definitions[*Written.Defines] = Id;
    Slots[{Written.Name.File, Written.NameLast}].Entities.insert(Id);
  }
  for (const Use &Next : Subject.Uses) {
    TokenMeaning &Spelled = Sites[Next.Site];
    // A local stays a variable, whatever becomes of it.
    if (Subject.has(Trait::Local)) {
      Spelled.IsOther = true;
      if (Next.Parameter)
        Slots[*Next.Parameter].Names.insert("");
      continue;
    }
    Spelled.Uses.insert(Id);
    Spelled.IsDependent |= Next.IsDependent;
    if (Next.IsPasted)
      Slots[Next.Site].Entities.insert(Id);
    if (Next.Parameter) {
      Spelled.Parameters.insert(*Next.Parameter);
      Slots[*Next.Parameter].Entities.insert(Id);
    }
  }
}

ProgramUses::ProgramUses(const std::map<FileIndex, FileUses> &Surveys,
                         Advisor &Advice) {
  mergeVariables(Surveys, Advice);
  for (EntityId Id = 0; Id < Entities.size(); ++Id)
    indexEntity(Id);
  for (const auto &[File, Found] : Surveys) {
    for (const Location &Where : Found.Others)
      Sites[Where].IsOther = true;
    for (const Location &Where : Found.Dependent)
      Sites[Where].IsDependent = true;
    for (const Objection &Quote : Found.Quoted)
      Sites[Quote.Where].Quoted = Quote;
    for (const MacroArgument &Next : Found.SlotArguments)
      Slots[Next.Slot].Names.insert(Next.Name);
    for (const Reading &Next : Found.Readings) {
      Files[Next.File].Readers.insert(File);
      Files[Next.File].Skipped.insert(Next.Skipped);
    }
    llvm::append_range(Namesakes, Found.Namesakes);
  }
  dropRepeats(Namesakes);
}

std::optional<EntityId> ProgramUses::find(const VariableKey &Key) const {
  auto Found = Definitions.find(Key);
  return Found == Definitions.end() ? std::nullopt
                                    : std::optional(Found->second);
}

const TokenMeaning &ProgramUses::site(const Location &Where) const {
  auto Found = Sites.find(Where);
  return Found == Sites.end() ? Unexplained : Found->second;
}

const Slot &ProgramUses::slot(const Location &Where) const {
  auto Found = Slots.find(Where);
  return Found == Slots.end() ? Unfilled : Found->second;
}

bool ProgramUses::isCompiled(const Location &Where) const {
  auto Found = Files.find(Where.File);
  return Found != Files.end() &&
         llvm::any_of(Found->second.Skipped, [&](const auto &Edges) {
           return (llvm::upper_bound(Edges, Where.Offset) - Edges.begin()) %
                      2 ==
                  0;
         });
}

bool ProgramUses::areReadTogether(const std::string &A,
                                  const std::string &B) const {
  auto First = Files.find(A), Second = Files.find(B);
  return First != Files.end() && Second != Files.end() &&
         llvm::any_of(First->second.Readers, [&](FileIndex Reader) {
           return Second->second.Readers.count(Reader) != 0;
         });
}

} // namespace firstuse::accessor
