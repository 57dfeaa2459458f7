//===- ExamineLoops.cpp - Keep the guard out of loops ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/text/Syntax.h"

namespace firstuse::accessor {

/// The token that a declaration can go before, to come ahead of a statement and
/// of the pragmas above it. Null if there is none.
static const Token *placeBefore(const Token *First) {
  const Token *End = First->File->tokens().end();
  while (First != End && *First->Hash)
    ++First;
  if (First == End)
    return nullptr;
  First = statementStart(First);
  const Token *Place = First;
  bool HasPragma = false;
  for (const Token *At = First - 1; *At->Hash; --At) {
    // These clauses would have to list the reference.
    if (At->Hash->Next->is("pragma") && At->is("default", "target", "acc"))
      return nullptr;
    HasPragma |= At->is("pragma");
    if (HasPragma && At->Hash == At && At->Branch == First->Branch &&
        At->Next->is("pragma", "if", "ifdef", "ifndef")) {
      Place = At;
      HasPragma = false;
    }
  }
  return HasPragma || !First->Prev->is(";", "{", "}") ? nullptr : Place;
}

/// Whether the name, as it is written, means the same at \p Place, and each
/// configuration that has the one has the other.
static bool canHoist(const Token *Name, const Token *Place, bool IsDependent) {
  if (*Name->Hash || Place->File != Name->File ||
      Place->Branch != Name->Branch ||
      qualifierStart(Name)->Prev->is(".", "->") ||
      (qualifierStart(Name)->is("::") &&
       decltypeBefore(qualifierStart(Name)->Prev->Prev)))
    return false;
  bool HasArguments =
      llvm::any_of(Span{qualifierStart(Name), Name}.tokens(),
                   [](const Token &Next) { return Next.is("<"); });
  return llvm::none_of(Span{Place, Name}.tokens(), [&](const Token &Next) {
    return Next.is("using", "typedef", "extern", "struct", "class",
                   "namespace") ||
           (IsDependent && Next.is("constexpr")) ||
           (HasArguments && Next.is("constexpr", "const", "enum"));
  });
}

const Token *Examiner::placeForReference(const Use &Found,
                                         const Rewrite &Plan) {
  const TokenMeaning &Spelled = Known.site(Found.Site);
  const Token *Name = Sources.tokenAt(Found.Site);
  const Token *First = Found.Repeated->Before
                           ? Sources.tokenAt(*Found.Repeated->Before)
                           : nullptr;
  auto Differs = [&](const Use &Other) {
    return Other.Site == Found.Site && (Other.InDecltype || Other.Placeholder);
  };
  if (!Name || !First || Plan.BuildsOnUseOnly || Plan.HasMacroNamesake ||
      Plan.has(Trait::Template) || Plan.Subject->Standard < 2011 ||
      Found.IsPasted || Spelled.Uses.size() != 1 ||
      mustLeaveAlone(Found, Plan) ||
      llvm::any_of(Plan.Subject->Uses, Differs) ||
      llvm::any_of(
          Found.Macros,
          [&](llvm::StringRef Macro) {
            return mayDropArguments(Macro, Sources);
          }))
    return nullptr;
  const Token *Place = placeBefore(First);
  return Place && canHoist(Name, Place, Spelled.IsDependent) ? Place : nullptr;
}

Examiner::Verdict Examiner::planLoops(Rewrite &Plan) {
  for (const Use &Found : Plan.Subject->Uses) {
    if (!Found.Repeated || llvm::any_of(Found.Macros, isAssertionName))
      continue;
    const Token *Place = placeForReference(Found, Plan);
    if (!Place && Found.Repeated->IsTight && !Plan.Cures)
      return refuse(Obstacle::HotLoop, Found.Expansion);
    for (Call &Made : Plan.Calls) {
      if (!Place || !(Made.Name.First->location() == Found.Site))
        continue;
      Made.BindBefore = Place;
      Made.Function = Found.Repeated->Function;
      if (Found.Repeated->Captures)
        Made.Captures = Sources.tokenAt(*Found.Repeated->Captures);
    }
  }
  return std::nullopt;
}

} // namespace firstuse::accessor
