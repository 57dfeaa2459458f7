//===- OutlineVariable.cpp - Gives a variable one definition --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Outliner.h"
#include "checks/fix/text/Syntax.h"

using namespace firstuse::accessor;

namespace firstuse::exporter {

/// Whether code that we have not parsed declares the name in the same scope. It
/// would clash with the new definition, or need one too.
static bool hasUnparsedTwin(const Token *Own, SourceSet &Sources) {
  return llvm::any_of(Sources.occurrences(Own->Text), [&](const Token *Name) {
    // It may call a C function whose symbol is that same name.
    if (fullScopeOf(Own).empty() && Name->Next->is("(") &&
        !Name->Prev->is(".", "->") &&
        Sources.role(Name->File->path()) == FileRole::Unbuilt)
      return true;
    return Name != Own && !*Name->Hash && isDeclared(Name) &&
           (Sources.role(Name->File->path()) == FileRole::Unbuilt ||
            Name->File->isConditional(Name->Branch)) &&
           (!scopeOf(Name).InFunction || statementHas(Name, {"extern"})) &&
           !Name->Parent->is("(") && fullScopeOf(Name) == fullScopeOf(Own);
  });
}

static const Specifier *findKeyword(const Statement &Syntax,
                                    llvm::StringRef Keyword) {
  auto Found = llvm::find_if(Syntax.Specifiers, [&](const Specifier &Next) {
    return Next.Tokens.First->is(Keyword);
  });
  return Found == Syntax.Specifiers.end() ? nullptr : &*Found;
}

void Outliner::makeInline(const Statement &Syntax, const Surroundings &Around,
                          const Move &Order) {
  const Token *First = Syntax.Whole.First;
  if (Order.Export)
    exportInline(First, *Order.Declarations.begin(), *Order.Export);
  if (Order.MustBeHidden)
    mark(First, std::nullopt, HideAttribute);
  const Specifier *Static = findKeyword(Syntax, "static");
  const Token *Place = Static ? Static->Tokens.First : First;
  while (Place->is("["))
    Place = Place->skip();
  if (!findKeyword(Syntax, "inline"))
    bufferOf(First).replace(Place->Offset, Place->Offset, "inline ");
  if (Static)
    remove(Static->Tokens);
  if (Around.Unnamed)
    Leaving[Around.Unnamed][First] = Syntax.Whole.Last;
}

bool Outliner::defineInSource(const Statement &Syntax,
                              const Surroundings &Around, const Move &Order) {
  const Specifier *Inline = findKeyword(Syntax, "inline");
  if (!Inline || !Syntax.Attributes.empty() || Syntax.lacksBound() ||
      llvm::is_contained(Syntax.typeTokens(), "auto") ||
      llvm::any_of(Syntax.Specifiers,
                   [](const Specifier &Next) {
                     return Next.Destination != Specifier::Place::Type &&
                            !Next.Tokens.First->is("inline", "static");
                   }) ||
      // The value may depend on who includes the header.
      !isSteady(Syntax.Whole, Around, Order.Name) ||
      (Syntax.Initializer &&
       hasConditionalType(Syntax.Initializer.tokens(), Sources)))
    return false;
  for (const Move::Candidate &Home : Order.Homes) {
    const std::string &Path = Home.File->source();
    std::optional<Definition> Made = defineElsewhere(
        Syntax, Around, Order.Name, *Order.Facts, bufferOf(Path).Style.Newline);
    if (!Made ||
        !canTake(*Sources.file(Path), *Home.File, Syntax.Whole, Sources))
      continue;
    Definitions[Path].push_back(std::move(*Made));
    const Token *First = Syntax.Whole.First;
    EditBuffer &Out = bufferOf(First);
    if (std::string Export = exportFor(Order, *Home.Facts, First, Around);
        !Export.empty())
      Out.replace(First->Offset, First->Offset, Export + " ");
    if (Around.Classes.empty())
      Out.replace(Inline->Tokens.First->Offset, Inline->Tokens.Last->End,
                  "extern");
    else
      remove(Inline->Tokens);
    if (Syntax.Initializer)
      Out.replace(Syntax.Initializer.First->Prev->End,
                  Syntax.Initializer.Last->End, "");
    return true;
  }
  return false;
}

bool Outliner::shareVariable(const Move &Order) {
  if (Order.Declarations.size() != 1)
    return false;
  const Location &Where = *Order.Declarations.begin();
  const Token *Name = locate(Where);
  if (!Name || *Name->Hash ||
      hasUnparsedTwin(Sources.tokenAt(Where), Sources) ||
      Sources.mayBeReadAsC(*Sources.tokenAt(Where)))
    return false;
  std::optional<Statement> Syntax = readStatement(
      {Name, Name}, declarationStart(Name, Sources), nullptr, {}, Sources);
  if (!Syntax || Syntax->Class || Syntax->OptionalKeyword ||
      Syntax->Declarator.First != Syntax->Declarators.First ||
      Syntax->Declarator.Last != Syntax->Declarators.Last)
    return false;
  std::optional<Surroundings> Around = surroundingsOf(Syntax->Whole.First);
  if (!Around || (Order.Facts->PerFile && !Around->Classes.empty()))
    return false;
  if (!Order.Facts->PerFile)
    return defineInSource(*Syntax, *Around, Order);
  makeInline(*Syntax, *Around, Order);
  return true;
}

} // namespace firstuse::exporter
