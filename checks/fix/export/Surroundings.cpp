//===- Surroundings.cpp - What a declaration is inside --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Surroundings.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/Twine.h"

using namespace firstuse::accessor;

namespace firstuse::exporter {

/// The last of these keywords in the statement that leads to \p Brace.
static const Token *keywordBefore(const Token *Brace,
                                  llvm::ArrayRef<llvm::StringRef> Keywords) {
  const Token *Found = nullptr;
  for (const Token *At = statementStart(Brace);
       At->Offset < Brace->Offset && !At->is(":"); At = At->skip()) {
    if (At->is("<") && *matchAngle(At))
      At = matchAngle(At);
    else if (llvm::is_contained(Keywords, At->Text))
      Found = At;
  }
  return Found;
}

std::optional<std::vector<std::string>> namespaceAt(const Token *Brace) {
  const Token *At =
      Brace->is("{") ? keywordBefore(Brace, {"namespace"}) : nullptr;
  if (!At)
    return std::nullopt;
  std::vector<std::string> Names;
  do {
    for (At = At->Next; At->is("[", "inline");)
      At = At->skip();
    if (At->isName())
      Names.push_back(At->Text.str());
    At = At->Next;
  } while (At->is("::") && At->Offset < Brace->Offset);
  return Names;
}

static Span classNameAt(const Token *Brace) {
  const Token *At = keywordBefore(Brace, {"class", "struct", "union"});
  Span Name;
  for (; At && *At && !At->is("{", ":"); At = At->skip())
    if (At->isName() && !At->is("final")) {
      Name.First = qualifierStart(At);
      Name.Last = At = At->Next->is("<") ? matchAngle(At->Next) : At;
    }
  return Name && *Name.Last ? Name : Span();
}

/// Whether the conditional holds wherever the header has been included.
static bool alwaysHolds(const Token *Hash) {
  const Token *Tested = Hash->Next->Next;
  while (Tested->is("!", "defined", "("))
    Tested = Tested->Next;
  if (Tested->is("__cplusplus"))
    return !*Tested->Next || (Tested->Next->is(")") && !*Tested->Next->Next);
  if (!Hash->Next->is("ifndef") && !Hash->Next->Next->is("!"))
    return false;
  return llvm::any_of(Hash->File->tokens(), [&](const Token &Next) {
    return &Next > Tested && Next.Text == Tested->Text && Next.macro() == &Next;
  });
}

static std::string normalize(const Token *Hash) {
  const Token *Keyword = Hash->Next;
  if (Keyword->is("ifdef", "ifndef"))
    return ((Keyword->is("ifdef") ? "if defined " : "if ! defined ") +
            Keyword->Next->Text + " ")
        .str();
  std::string Text;
  for (const Token *At = Keyword; *At; At = At->Next)
    if (!(At->is("(", ")") &&
          (At->is("(") ? At : At->Partner)->Prev->is("defined")))
      Text += (At->Text + " ").str();
  return Text;
}

bool isSameCondition(const Conditional &A, const Conditional &B) {
  return llvm::equal(llvm::map_range(A, normalize),
                     llvm::map_range(B, normalize));
}

std::vector<Conditional> conditionsOf(const Token *Inside) {
  std::vector<Conditional> Open;
  for (const Token &Next : Inside->File->tokensIn(0, Inside->Offset)) {
    if (Next.Hash != &Next)
      continue;
    if (Next.Next->is("if", "ifdef", "ifndef"))
      Open.push_back({&Next});
    else if (!Open.empty() &&
             Next.Next->is("else", "elif", "elifdef", "elifndef"))
      Open.back().push_back(&Next);
    else if (!Open.empty() && Next.Next->is("endif"))
      Open.pop_back();
  }
  llvm::erase_if(Open, [](const auto &Directives) {
    return alwaysHolds(Directives.front());
  });
  return Open;
}

std::optional<Surroundings> surroundingsOf(const Token *First) {
  Surroundings Around;
  for (const Token *Brace = First->Parent; *Brace; Brace = Brace->Parent) {
    if (Brace->Prev->Prev->is("extern"))
      continue;
    if (auto Names = namespaceAt(Brace)) {
      if (Names->empty() &&
          (!Around.Namespaces.empty() || Brace->Branch != First->Branch))
        return std::nullopt;
      if (Names->empty() && Brace == First->Parent)
        Around.Unnamed = Brace;
      Around.Namespaces.insert(Around.Namespaces.begin(), Names->begin(),
                               Names->end());
    } else if (Span Name = Brace->is("{") ? classNameAt(Brace) : Span()) {
      Around.Classes.insert(Around.Classes.begin(), Name);
      Around.ClassBodies.insert(Around.ClassBodies.begin(), Brace);
    } else {
      return std::nullopt;
    }
  }
  Around.Conditions = conditionsOf(First);
  return Around;
}

static bool mayDeclare(const Token *Body, llvm::StringRef Name) {
  if (statementHas(Body, {":"}))
    return true;
  return llvm::any_of(
      Span{Body, Body->Partner}.tokens(), [&](const Token &Next) {
        return Next.Text == Name && !*Next.Hash &&
               (Next.Prev->is("class", "struct", "union", "enum") ||
                statementHas(&Next, {"using", "typedef"}) ||
                (isDeclared(&Next) && !scopeOf(&Next).InFunction));
      });
}

bool mayNameMember(llvm::ArrayRef<const Token *> Type,
                   const Surroundings &Around) {
  for (const Token *Word : Type) {
    if (!Word->isName() || Word->is("std") || Word->Prev->is("::"))
      continue;
    // The outermost class's own name means the same outside it.
    if (!Around.Classes.empty() && textOf(Around.Classes.front()) == Word->Text)
      continue;
    for (auto [Name, Body] : llvm::zip(Around.Classes, Around.ClassBodies))
      if (Name.First != Name.Last || mayDeclare(Body, Word->Text))
        return true;
  }
  return false;
}

} // namespace firstuse::exporter
