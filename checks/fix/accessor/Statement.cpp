//===- Statement.cpp - The pieces of a declaration ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Statement.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace firstuse::accessor {

using Place = Specifier::Place;

bool Statement::says(StringRef Word) const {
  return llvm::any_of(llvm::concat<const Specifier>(Specifiers, Attributes),
                      [&](const Specifier &Next) {
                        return Next.Destination != Place::Type &&
                               llvm::is_contained(Next.Words, Word);
                      });
}

std::vector<StringRef> Statement::typeTokens() const {
  std::vector<StringRef> Texts;
  auto Add = [&](Span Tokens) {
    for (const Token &Next : Tokens.tokens())
      Texts.push_back(Next.Text);
  };
  for (const Specifier &Next : Specifiers)
    if (Next.Destination == Place::Type)
      Add(Next.Tokens);
  Add(Prefix);
  Add(Suffix);
  return Texts;
}

bool Statement::hasNumberType() const {
  return !Prefix && !Suffix &&
         llvm::all_of(Specifiers, [](const Specifier &Next) {
           const Token *Last = Next.Tokens.Last;
           return Next.Destination != Place::Type ||
                  Last->is("const", "size_t", "ptrdiff_t") ||
                  (isBuiltinType(Last) && !Last->is("auto")) ||
                  (Last->Text.contains("int") && Last->Text.ends_with("_t") &&
                   llvm::isDigit(Last->Text.end()[-3]));
         });
}

static bool isAttributeKeyword(StringRef Word) {
  return llvm::is_contained(
      {"__attribute__", "__attribute", "__declspec", "alignas"}, Word);
}

/// Where a word at the top of a specifier, or in an attribute, belongs.
static std::optional<Place> placeOfWord(StringRef Word, bool InAttribute) {
  Word = Word.trim('_');
  if (!InAttribute) {
    if (llvm::is_contained({"static", "extern", "inline", "constexpr"}, Word))
      return Place::Accessor;
    return llvm::is_contained({"thread_local", "thread"}, Word) ? Place::Object
                                                                : Place::Type;
  }
  if (llvm::is_contained({"alignas", "aligned", "align", "tls_model", "thread",
                          "no_destroy", "always_destroy"},
                         Word))
    return Place::Object;
  if (llvm::is_contained(
          {"visibility", "dllexport", "dllimport", "deprecated", "abi_tag"},
          Word))
    return Place::Accessor;
  return Word == "init_priority" ? std::optional(Place::Nowhere) : std::nullopt;
}

/// Empty if its words belong in different places.
static std::optional<Place> placeOf(ArrayRef<std::string> Words) {
  std::set<Place> Places;
  int Depth = 0;
  bool InAttribute = false;
  for (StringRef Word : Words) {
    if (Depth == 0)
      InAttribute = isAttributeKeyword(Word) || Word == "[" ||
                    (InAttribute && Word == "(");
    if ((Word == "constexpr" && Words.size() > 1) || Word == "constinit")
      return std::nullopt;
    if (Depth == 0 || InAttribute)
      if (std::optional<Place> Destination = placeOfWord(Word, InAttribute))
        Places.insert(*Destination);
    Depth += (Word == "(" || Word == "[") - (Word == ")" || Word == "]");
  }
  if (Places.size() > 1)
    return std::nullopt;
  return Places.empty() ? Place::Accessor : *Places.begin();
}

static std::vector<std::string> wordsOf(Span Tokens) {
  std::vector<std::string> Words;
  for (const Token &Next : Tokens.tokens())
    Words.push_back(Next.Text.str());
  return Words;
}

static Span between(const Token *First, const Token *After) {
  return First == After ? Span() : Span{First, After->Prev};
}

namespace {
class Reader {
public:
  Reader(ArrayRef<MacroWord> Macros, SourceSet &Sources)
      : Macros(Macros), Sources(Sources) {}

  std::optional<Statement> read(Span Name, const Token *First,
                                const Token *Last);

private:
  std::optional<Specifier> readModifier(const Token *At);
  const Token *extendBack(const Token *First);
  const Token *readClass(const Token *Key);
  const Token *readType(const Token *At);
  const Token *readSpecifiers(const Token *At);
  bool isBracedList(Span Initializer);
  void readDeclarator(const Token *Last);

  ArrayRef<MacroWord> Macros;
  SourceSet &Sources;
  Statement Result;
  bool Failed = false;
};
} // namespace

/// Reads a storage class or an attribute, spelled out or by a macro.
std::optional<Specifier> Reader::readModifier(const Token *At) {
  const auto *Macro = llvm::find_if(
      Macros, [&](const MacroWord &Next) { return At->Text == Next.Name; });
  bool IsMacro = Macro != Macros.end() && !isMacroParameter(At);
  Specifier Found{{At, At}};
  if (At->is("[") && At->Next->is("["))
    Found.Tokens.Last = At->Partner;
  else if (At->Next->is("(") &&
           (IsMacro ? Macro->TakesArguments : isAttributeKeyword(At->Text)))
    Found.Tokens.Last = At->Next->Partner;
  else if (!IsMacro && !At->is("static", "extern", "inline", "thread_local",
                               "__thread", "constexpr", "constinit"))
    return std::nullopt;
  if (!*Found.Tokens.Last)
    return std::nullopt;
  Found.Words = IsMacro ? Macro->Body : wordsOf(Found.Tokens);

  // A macro that is empty here may say where it belongs in another branch.
  if (Found.Words.empty())
    for (const Token *Other : Sources.definitionsOf(At->Text)) {
      const Token *Body =
          *macroParameters(Other) ? Other->Next->skip() : Other->Next;
      std::vector<std::string> Words;
      for (; *Body && (!Body->isName() || *Body->Parent); Body = Body->Next)
        Words.push_back(Body->Text.str());
      if (placeOf(Words) != Place::Accessor)
        Found.Words = Words;
    }
  for (const Token *Other : Sources.definitionsOf(At->Text))
    for (; *Other; Other = Other->Next)
      Failed |= Other->is("constexpr", "constinit");
  std::optional<Place> Destination = placeOf(Found.Words);
  Failed |= !Destination;
  Found.Destination = Destination.value_or(Place::Accessor);
  return Found.Destination != Place::Type ||
                 Found.Words == std::vector<std::string>{"const"}
             ? std::optional(Found)
             : std::nullopt;
}

/// Clang starts a declaration after its attributes and empty macros.
const Token *Reader::extendBack(const Token *First) {
  for (;;) {
    const Token *Before = First->Prev->is(")")   ? First->Prev->skipBack()
                          : First->Prev->is("]") ? First->Prev->Partner
                                                 : First->Prev;
    if (Before->is("constexpr", "constinit") &&
        Before->Branch != First->Branch) {
      const Token *Open = Before[-1].Hash, *Close = Before + 1;
      Failed |= !Open->Next->is("if", "ifdef", "ifndef") ||
                !Close->Next->is("endif") || Close + 2 != First;
      Result.OptionalKeyword = {Open, Close->Next};
      return First;
    }
    bool HadFailed = Failed;
    std::optional<Specifier> Found = readModifier(Before);
    // A macro on a line of its own may open a namespace, or be a statement.
    bool IsApart =
        Found && First->StartsLine && (Found->Words.empty() || Failed);
    if (!Found || IsApart || Found->Tokens.Last != First->Prev ||
        Before == First->macro() || Before->Branch != First->Branch) {
      Failed = HadFailed;
      // An attribute in a conditional would stay behind on the accessor.
      Failed |= Found && !IsApart && Before->Branch != First->Branch &&
                Found->Destination != Place::Accessor;
      return First;
    }
    First = Before;
  }
}

const Token *Reader::readClass(const Token *Key) {
  const Token *At = Key->Next, *Name = nullptr;
  for (; At->isWord() || At->is("[", "("); At = At->skip())
    if (At->isName() && !At->is("final"))
      Name = At;
  // "struct T name{...}" defines no type.
  if (At->Offset > Result.Name.First->Offset || !At->is("{", ":"))
    return nullptr;
  while (*At && !At->is("{"))
    At = At->skip();
  if (!*At->Partner)
    return nullptr;
  Result.Class = {Key, At->Partner};
  Result.ClassName = Name;
  return At->Partner;
}

/// Returns the last token of the name of a type.
const Token *Reader::readType(const Token *At) {
  if (At->is("struct", "class", "union", "enum"))
    if (const Token *Last = readClass(At))
      return Last;
  while (At->is("struct", "class", "union", "enum", "typename", "::"))
    At = At->Next;
  for (;;) {
    bool TakesArguments =
        At->is("decltype", "typeof", "__typeof", "__typeof__") ||
        llvm::any_of(Macros, [&](const MacroWord &Macro) {
          return Macro.TakesArguments && At->Text == Macro.Name;
        });
    if (TakesArguments && At->Next->is("("))
      At = At->Next->Partner;
    if (At->Next->is("<"))
      At = matchAngle(At->Next);
    if (!At->Next->is("::", "##") || At->Next == Result.Qualifier)
      return At;
    At = At->Next->Next;
    if (At->is("template"))
      At = At->Next;
  }
}

/// Returns the first token of the first declarator.
const Token *Reader::readSpecifiers(const Token *At) {
  bool HasType = false;
  while (At->Offset < Result.Qualifier->Offset) {
    std::optional<Specifier> Found = readModifier(At);
    if (!Found && (At->is("const", "volatile") || isBuiltinType(At))) {
      HasType |= isBuiltinType(At);
      Found = Specifier{{At, At}};
    } else if (!Found && !HasType) {
      HasType = true;
      Found = Specifier{{At, readType(At)}};
    }
    if (!Found || !*Found->Tokens.Last)
      break;
    Result.Specifiers.push_back(*Found);
    At = Found->Tokens.Last->Next;
  }
  Failed |= !HasType || At->Offset > Result.Qualifier->Offset;
  return At;
}

/// Whether it is one macro, each of whose definitions is a list in braces.
bool Reader::isBracedList(Span Initializer) {
  const Token *Name = Initializer.First;
  if (!Name ||
      Initializer.Last != (Name->Next->is("(") ? Name->Next->Partner : Name))
    return false;
  std::vector<const Token *> Definitions = Sources.definitionsOf(Name->Text);
  return !Definitions.empty() &&
         llvm::all_of(Definitions, [](const Token *Macro) {
           const Token *Body =
               *macroParameters(Macro) ? Macro->Next->skip() : Macro->Next;
           return Body->is("{") && *Body->Partner && !*Body->skip();
         });
}

void Reader::readDeclarator(const Token *Last) {
  const Token *Level = Result.Whole.First->Parent;
  const Token *First = Result.Qualifier;
  while (!Failed && First != Result.Declarators.First &&
         !First->Prev->is(",")) {
    First = First->Prev;
    Failed |= !First->is("*", "&", "&&", "(", "::", "const", "volatile",
                         "__restrict") &&
              !First->Next->is("::");
  }
  Result.Prefix = between(First, Result.Qualifier);

  const Token *At = Result.Name.Last->Next, *End = Result.Name.Last;
  while (*At && ((At->is("[") && !At->Next->is("[")) ||
                 (At->is("(") && End->is(")") && End != Result.Name.Last) ||
                 (At->is(")") && At->Partner != Level) || At->is("noexcept"))) {
    End = At->opens() ? At->Partner : At;
    At = End->Next;
  }
  if (End != Result.Name.Last)
    Result.Suffix = {Result.Name.Last->Next, End};
  while (std::optional<Specifier> Found = readModifier(At)) {
    Result.Attributes.push_back(*Found);
    End = Found->Tokens.Last;
    At = End->Next;
  }

  // Only the parser knows whether a comma is in a template's arguments.
  auto Ends = [&](const Token *Next) {
    return !*Next || Next->is(";") || Next->closes();
  };
  const Token *Initializer = At;
  for (; !Ends(At) && !(At->is(",") && (!Last || At->Offset > Last->Offset));
       At = End->Next) {
    End = At->opens() ? At->Partner : At;
    if (!Last && At->is("<") && *matchAngle(At))
      End = matchAngle(At);
  }
  if (Initializer != At)
    Result.Initializer = {Initializer, End};
  Result.Declarator = {First, End};
  for (; !Ends(At); At = End->Next)
    End = At->opens() ? At->Partner : At;
  Result.Declarators.Last = End;
  Result.Whole.Last = At->is(";") ? At : End;
  Failed |=
      !*End ||
      (Initializer != Result.Declarator.Last->Next &&
       !Initializer->is("=", "(", "{") && !isBracedList(Result.Initializer)) ||
      (!At->is(";") && !*First->Hash && !Level->is("("));
}

std::optional<Statement> Reader::read(Span Name, const Token *First,
                                      const Token *Last) {
  if (!First)
    First = statementStart(Name.First);
  while (First->is("template") ||
         (First->is("extern") && First->Next->is("template")))
    First = (First->Next->is("<") ? matchAngle(First->Next) : First)->Next;
  if (Name.Last->Next->is("<"))
    Name.Last = matchAngle(Name.Last->Next);
  if (!*First || !*Name.Last)
    return std::nullopt;
  Result.Name = Name;
  Result.Qualifier = qualifierStart(Name.First);
  Result.Whole.First = extendBack(First);
  Result.Declarators.First = readSpecifiers(Result.Whole.First);
  if (!Failed)
    readDeclarator(Last);
  if (Failed || Result.Whole.Last->Branch != Result.Whole.First->Branch)
    return std::nullopt;
  // Directives may only stand in an initializer or in the body of a class.
  unsigned HeadEnd = (Result.Initializer ? Result.Initializer.First
                                         : Result.Declarator.Last->Next)
                         ->Offset;
  const Token *Closer = Result.Whole.First;
  for (const Token &Next : Result.Whole.tokens()) {
    bool IsEarlierGroup = &Next >= Result.Declarators.First &&
                          &Next < Result.Declarator.First && Next.opens() &&
                          Next.Partner < Result.Declarator.First;
    if (IsEarlierGroup && &Next > Closer && Next.Hash == Name.First->Hash &&
        Next.Branch == Name.First->Branch &&
        Next.Partner->Branch == Next.Branch)
      Closer = Next.Partner;
    if (Next.Offset <= HeadEnd && Next.Hash != Name.First->Hash &&
        &Next > Closer &&
        !(Result.Class && &Next > Result.Class.First &&
          &Next < Result.Class.Last))
      return std::nullopt;
  }
  return Result;
}

std::optional<Statement> readStatement(Span Name, const Token *First,
                                       const Token *Last,
                                       ArrayRef<MacroWord> Macros,
                                       SourceSet &Sources) {
  return Reader(Macros, Sources).read(Name, First, Last);
}

} // namespace firstuse::accessor
