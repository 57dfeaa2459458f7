//===- LoopBindings.cpp - References ahead of loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/LoopBindings.h"
#include "checks/fix/text/SourceSet.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {
namespace {

struct Reference {
  const Call *First;
  /// The variable's name as the loop writes it.
  std::string Spelled;
  std::string Name;
};

} // namespace

/// "gain" gives "gain_ref", "kGain" "kGainRef", and "A::gain" "a_gain_ref".
static std::string stemFor(const Token *Name) {
  StringRef Own = Name->Text.trim('_');
  bool IsSnake = Own.contains('_') || Own.lower() == Own || Own.upper() == Own;
  std::string Stem = IsSnake ? Own.lower() + "_ref" : Own.str() + "Ref";
  llvm::SmallVector<StringRef> Qualifiers = qualifiersOf(Name);
  if (Qualifiers.empty())
    return Stem;
  StringRef Owner = Qualifiers.back().trim('_');
  if (IsSnake)
    return Owner.lower() + "_" + Stem;
  Stem[0] = llvm::toUpper(Stem[0]);
  return Owner.take_front().lower() + Owner.substr(1).str() + Stem;
}

/// The brace of the block that a token is in. A directive has none of its own.
static const Token *blockOf(const Token *Place) {
  while (*Place->Hash)
    ++Place;
  return Place->Parent;
}

static bool isInScope(const Reference &Earlier, const Token *Place) {
  const Token *Open = blockOf(Earlier.First->BindBefore);
  return Open->File == Place->File && Place->Offset < Open->Partner->Offset;
}

static void declare(const Reference &Made, bool IsConst, const FileStyle &Style,
                    TokenChanges &Changes) {
  const Token *Place = Made.First->BindBefore, *Code = Place;
  while (*Code->Hash)
    ++Code;
  StringRef Own = Place->File->indentAt(Place->Offset);
  std::string Line = (IsConst ? "const auto" : "auto") +
                     std::string(Style.BindsLeft ? "& " : " &") + Made.Name +
                     " = " + Made.Spelled + "();";
  Changes[Place].Before +=
      Place->StartsLine
          ? (Place->File->indentAt(Code->Offset).substr(Own.size()) + Line +
             Style.Newline + Own)
                .str()
          : Line + " ";
}

static void capture(const Token *Open, StringRef Name, TokenChanges &Changes) {
  if (Open->Next->is("&") && Open->Next->Next->is(",", "]"))
    return;
  std::string &List = Changes[Open->Partner].Before;
  if (!llvm::is_contained(llvm::split(List, ", "), ("&" + Name).str()))
    List += ((List.empty() && Open->Next->is("]") ? "&" : ", &") + Name).str();
}

std::set<const Token *>
bindReferences(llvm::ArrayRef<const Rewrite *> Rewrites, TokenChanges &Changes,
               llvm::function_ref<const FileStyle &(const Token *)> StyleOf) {
  std::map<std::pair<Location, Location>,
           std::pair<const Rewrite *, const Call *>>
      InOrder;
  for (const Rewrite *Plan : Rewrites)
    for (const Call &Made : Plan->Calls)
      if (Made.BindBefore)
        InOrder[{Made.BindBefore->location(), Made.Name.First->location()}] = {
            Plan, &Made};
  std::map<const Rewrite *, std::vector<Reference>> ByVariable;
  std::set<const Token *> Bound;
  for (auto [Plan, Made] : llvm::make_second_range(InOrder)) {
    const Token *Name = Made->Name.First, *Place = Made->BindBefore;
    if (!Bound.insert(Name).second)
      continue;
    Span Written{qualifierStart(Name), Name};
    std::vector<Reference> &Own = ByVariable[Plan];
    std::string Spelled =
        Name->File->text().slice(Written.First->Offset, Name->End).str();
    auto Found = llvm::find_if(Own, [&, Made = Made](const Reference &Earlier) {
      return Earlier.Spelled == Spelled && isInScope(Earlier, Place) &&
             Earlier.First->Function == Made->Function &&
             Name->File->branchHolds(Earlier.First->BindBefore->Branch,
                                     Place->Branch);
    });
    if (Found == Own.end()) {
      auto IsTaken = [&](StringRef Wanted) {
        return !Name->File->project()->filesSpelling(Wanted).empty() ||
               llvm::any_of(ByVariable, [&](const auto &Entry) {
                 return llvm::any_of(Entry.second,
                                     [&](const Reference &Earlier) {
                                       return Earlier.Name == Wanted &&
                                              isInScope(Earlier, Place);
                                     });
               });
      };
      std::string Fresh = stemFor(Name);
      for (unsigned Count = 2; IsTaken(Fresh); ++Count)
        Fresh = stemFor(Name) + llvm::utostr(Count);
      Found = Own.insert(Own.end(), {Made, Spelled, Fresh});
      declare(*Found, Plan->has(Trait::Const), StyleOf(Place), Changes);
    }
    for (const Token &Next : Written.tokens())
      Changes[&Next].Text = &Next == Name ? Found->Name : "";
    if (Made->Captures)
      capture(Made->Captures, Found->Name, Changes);
  }
  return Bound;
}

} // namespace firstuse::accessor
