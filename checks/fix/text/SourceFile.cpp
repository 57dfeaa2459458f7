//===- SourceFile.cpp - The raw tokens of one file ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/SourceFile.h"
#include "checks/model/SourceSuffixes.h"
#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include <array>

using llvm::StringRef;

namespace firstuse::accessor {

const Token *Token::macro() const {
  return Hash->Next->is("define") ? Hash->Next->Next : Hash->Prev;
}

Location Token::location() const { return {File->path(), Offset}; }

SourceFile::SourceFile(std::string Path, StringRef Text, SourceSet *Project)
    : Path(std::move(Path)), Text(Text), Project(Project), Branches(1) {
  None.File = this;
  None.Offset = None.End = Text.size();
  lex();
  Tokens.shrink_to_fit();
  link();
}

static bool isKeyword(StringRef Word, const clang::IdentifierTable &Keywords) {
  // Extensions such as _Float16 and __restrict stand where a type's name could.
  if (Word.starts_with("_"))
    return Word == "__attribute__" || Word == "__declspec";
  auto Found = Keywords.find(Word);
  return Found != Keywords.end() &&
         Found->second->getTokenID() != clang::tok::identifier;
}

static TokenKind kindOf(const clang::Token &Raw,
                        const clang::IdentifierTable &Keywords) {
  if (Raw.is(clang::tok::raw_identifier))
    return isKeyword(Raw.getRawIdentifier().ltrim("\\\r\n"), Keywords)
               ? TokenKind::Keyword
               : TokenKind::Name;
  if (Raw.is(clang::tok::numeric_constant))
    return TokenKind::Number;
  return Raw.isLiteral() ? TokenKind::String : TokenKind::Punctuation;
}

void SourceFile::lex() {
  clang::LangOptions Language;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX,
                                      llvm::Triple(), Includes,
                                      clang::LangStandard::lang_gnucxx17);
  clang::LangOptions Cxx20;
  Cxx20.CPlusPlus = Cxx20.CPlusPlus11 = Cxx20.CPlusPlus20 = true;
  Cxx20.Bool = Cxx20.WChar = Cxx20.Char8 = true;
  Cxx20.Coroutines = Cxx20.CXXOperatorNames = true;
  Cxx20.GNUKeywords = false;
  clang::IdentifierTable Keywords(Cxx20);
  clang::Lexer Lexer(clang::SourceLocation(), Language, Text.begin(),
                     Text.begin(), Text.end());
  for (;;) {
    clang::Token Raw;
    Lexer.LexFromRawLexer(Raw);
    if (Raw.is(clang::tok::eof))
      return;
    Token Next = None;
    Next.Kind = kindOf(Raw, Keywords);
    Next.StartsLine = Raw.isAtStartOfLine();
    Next.End = Lexer.getBufferLocation() - Text.begin();
    Next.Offset = Next.End - Raw.getLength();
    Next.Text = Text.slice(Next.Offset, Next.End);
    // A line splice counts as part of the token that follows it directly.
    while (Next.Text.consume_front("\\\n") || Next.Text.consume_front("\\\r\n"))
      continue;
    if (Next.Text == ">>") {
      Next.Text = ">";
      Tokens.push_back(Next);
      Next.Offset = --Tokens.back().End;
      Next.StartsLine = false;
    }
    Tokens.push_back(Next);
  }
}

namespace {
/// The end of a linked list of tokens, and the brackets that are open there.
struct Chain {
  Token *Last = nullptr;
  std::vector<Token *> Open;

  void append(Token &Next) {
    if (Last) {
      Next.Prev = Last;
      if (!*Last->Next)
        Last->Next = &Next;
    }
    Last = &Next;
    if (Next.closes() && !Open.empty()) {
      Next.Partner = Open.back();
      Open.back()->Partner = &Next;
      Open.pop_back();
    }
    if (!Open.empty())
      Next.Parent = Open.back();
    if (Next.opens())
      Open.push_back(&Next);
  }
};
} // namespace

void SourceFile::link() {
  Chain Code, Directive;
  // Each branch of a conditional goes on from the code before it.
  std::vector<Chain> Forks;
  Token *LastOfCode = nullptr;
  const Token *Hash = &None;
  unsigned Current = 0;
  for (Token &Next : Tokens) {
    if (Next.StartsLine) {
      Hash = Next.is("#") ? &Next : &None;
      Directive = Chain();
    }
    Next.Hash = Hash;
    Next.Branch = Current;
    if (!*Hash) {
      if (LastOfCode)
        LastOfCode->Next = &Next;
      LastOfCode = &Next;
      Code.append(Next);
      continue;
    }
    Directive.append(Next);
    if (Next.Prev != Hash)
      continue;
    if (Next.is("if", "ifdef", "ifndef")) {
      Forks.push_back(Code);
      Branches.push_back(
          {Current, static_cast<unsigned>(Branches.size()),
           Text.slice(Next.Offset, lineEnd(Next.Offset)).rtrim()});
      Current = Branches.size() - 1;
    } else if (Current && Next.is("else", "elif", "elifdef", "elifndef")) {
      Code = Forks.back();
      Branches.push_back({Branches[Current].Parent, Branches[Current].First, "",
                          Next.is("else")});
      Current = Branches.size() - 1;
    } else if (Current && Next.is("endif")) {
      Forks.pop_back();
      Current = Branches[Current].Parent;
    }
  }
}

llvm::ArrayRef<Token> SourceFile::tokensIn(unsigned Begin, unsigned End) const {
  auto From = [&](unsigned Offset) {
    return llvm::partition_point(
        tokens(), [&](const Token &Next) { return Next.Offset < Offset; });
  };
  return {From(Begin), From(std::max(Begin, End))};
}

const Token *SourceFile::tokenAt(unsigned Offset) const {
  const Token *Found = llvm::partition_point(
      tokens(), [&](const Token &Next) { return Next.End <= Offset; });
  return Found != tokens().end() && Found->Offset <= Offset ? Found : &None;
}

bool SourceFile::isConditional(unsigned Branch) const {
  if (Branch != 1 || !Tokens.front().is("#"))
    return Branch != 0;
  // An include guard opens the file, and defines what it tests.
  const Token *Last = &Tokens.front();
  while (*Last->Next)
    Last = Last->Next;
  const Token *Tested = Last->is(")") ? Last->Prev : Last;
  return Last == &Tokens.back() || !Last[1].Next->is("define") ||
         Last[1].Next->Next->Text != Tested->Text ||
         Tokens.back().Hash->Branch != Branch;
}

bool SourceFile::isCxxOnly(unsigned Branch) const {
  for (; Branch; Branch = Branches[Branch].Parent)
    if (StringRef Test = Branches[Branch].Condition;
        Test.contains("__cplusplus") && !Test.starts_with("ifndef") &&
        !Test.contains('!'))
      return true;
  return false;
}

bool SourceFile::branchHolds(unsigned Outer, unsigned Inner) const {
  if (Outer == 0)
    return true;
  StringRef Condition = Branches[Outer].Condition;
  for (unsigned At = Inner; At; At = Branches[At].Parent)
    if (At == Outer ||
        (!Condition.empty() && Branches[At].Condition == Condition))
      return branchHolds(Branches[Outer].Parent, Inner);
  return false;
}

bool SourceFile::branchesExclude(unsigned A, unsigned B) const {
  for (; A; A = Branches[A].Parent)
    for (unsigned Other = B; Other; Other = Branches[Other].Parent)
      if (Branches[A].First == Branches[Other].First)
        return A != Other;
  return false;
}

unsigned SourceFile::lineStart(unsigned Offset) const {
  size_t Break = Text.rfind('\n', Offset);
  if (Break != StringRef::npos)
    return Break + 1;
  StringRef ByteOrderMark = "\xEF\xBB\xBF";
  return Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
}

unsigned SourceFile::lineEnd(unsigned Offset) const {
  size_t End = std::min(Text.find('\n', Offset), Text.size());
  return End > Offset && Text[End - 1] == '\r' ? End - 1 : End;
}

StringRef SourceFile::indentAt(unsigned Offset) const {
  return Text.substr(lineStart(Offset)).take_while([](char Next) {
    return Next == ' ' || Next == '\t';
  });
}

StringRef headerName(const Token &Hash) {
  const Token *Open = Hash.Next->Next;
  if (Hash.Hash != &Hash ||
      !Hash.Next->is("include", "include_next", "import") ||
      !(Open->is("<") || Open->Text.starts_with("\"")))
    return "";
  unsigned Begin = Open->End - Open->Text.size() + 1;
  StringRef Rest = Hash.File->text().slice(Begin, Hash.File->lineEnd(Begin));
  return Rest.take_front(Rest.find_first_of("\">"));
}

bool isGenerated(const SourceFile &File) {
  // Some generators put their notice below the include guard.
  const Token *Code = llvm::find_if(File.tokens(), [](const Token &Next) {
    return !*Next.Hash || Next.is("include");
  });
  std::string Opening =
      File.text()
          .take_front(Code == File.tokens().end() ? 4096 : Code->Offset)
          .lower();
  return llvm::any_of(
      std::array{"@generated", "do not edit", "don't edit",
                 "auto-generated file", "autogenerated file",
                 "autogenerated by", "auto-generated by",
                 "automatically generated", "generated automatically",
                 "generated file", "file is generated", "file was generated",
                 "* generated by", "/ generated by", "* generated from",
                 "/ generated from", "made by gnu bison", "generated by flex"},
      [&](StringRef Notice) { return StringRef(Opening).contains(Notice); });
}

bool isMainFileName(StringRef Path) {
  std::string Extension = llvm::sys::path::extension(Path).lower();
  return hasSourceSuffix(Path) || Extension == ".m" || Extension == ".mm";
}

} // namespace firstuse::accessor
