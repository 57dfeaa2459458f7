//===- ExamineLoops.cpp - Keep the guard out of loops ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/StringExtras.h"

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
    HasPragma |= At->is("pragma");
    if (HasPragma && At->Hash == At && At->Branch == First->Branch &&
        At->Next->is("pragma", "if", "ifdef", "ifndef")) {
      Place = At;
      HasPragma = false;
    }
  }
  return HasPragma || !First->Prev->is(";", "{", "}") ? nullptr : Place;
}

/// Whether this word of a pragma gives a local another meaning than a global.
static bool separatesLocals(llvm::StringRef Word) {
  return Word.starts_with("task") || Word.starts_with("section") ||
         Word == "default" || Word == "target" || Word == "acc";
}

/// Whether it is such a word in the operand of _Pragma, or of a macro for that.
static bool isInPragmaOperand(const Token &Word) {
  if (!Word.Parent->is("("))
    return false;
  if (Word.Kind != TokenKind::String)
    return Word.is("default") && Word.Next->is("(");
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Word.Text, Words, "\" (");
  return Word.Parent->Prev->is("_Pragma") &&
         llvm::any_of(Words, separatesLocals);
}

/// Whether it is a macro that some configuration lets open or close a block,
/// jump, or hold such a pragma.
static bool hidesStructure(const Token &Word) {
  if (!Word.isName() || Word.Text.upper() != Word.Text)
    return false;
  for (const Token *At : Word.File->project()->definitionsOf(Word.Text))
    for (; *At; At = At->Next)
      if ((At->is("{", "}") && !*At->Partner) || isInPragmaOperand(*At) ||
          At->is("goto"))
        return true;
  return false;
}

/// Whether the function's blocks and jumps are the same in every configuration,
/// and no pragma gives a local another meaning than a global has.
static bool isPlain(const Token *Inside) {
  const Token *Body = functionBody(Inside);
  while (*Body && scopeOf(Body).InFunction)
    Body = functionBody(Body);
  if (!*Body || !*Body->Partner)
    return false;
  const Token *Code = Body;
  for (const Token &Next : Span{Body, Body->Partner}.tokens()) {
    if (!*Next.Hash) {
      Code = &Next;
      if ((Next.opens() && Next.Partner->Branch != Next.Branch) ||
          hidesStructure(Next) || isInPragmaOperand(Next) ||
          (Next.is("goto") && Next.Branch != Body->Branch))
        return false;
    } else if (Next.Hash->Next->is("pragma")) {
      if (separatesLocals(Next.Text))
        return false;
    } else if (Code->is("else", "do") ||
               (Code->is(")") && Code->skipBack()->is("if", "for", "while"))) {
      return false;
    }
  }
  return true;
}

/// Whether the name, as it is written, means the same at \p Place, and each
/// configuration that has the one has the other.
static bool canHoist(const Token *Name, const Token *Place, bool IsDependent) {
  if (Place->File != Name->File || Place->Branch != Name->Branch ||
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
  // A loop with no turns would build it before its time.
  if (llvm::any_of(Plan.Parts, std::mem_fn(&Part::StaysEager)))
    return nullptr;
  // Another configuration may give each thread of the loop its own.
  for (const Part &Next : Plan.Parts)
    for (const Specifier &Each : Next.Syntax.Specifiers)
      if (hasAny(expansionOf(Each.Tokens.First->Text, Sources),
                 {"thread_local", "__thread"}) &&
          !Plan.has(Trait::ThreadLocal))
        return nullptr;
  // A file that tests for C++11 may be built without it.
  if (*Name->Hash || !isPlain(Name) || Name->File->text().contains("201103"))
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
