//===- Syntax.cpp - C++ as far as raw tokens show it ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <array>

using llvm::SmallVector;
using llvm::StringRef;

namespace firstuse::accessor {

static const Token *nowhere(const Token *Any) {
  return Any->File->tokenAt(Any->File->text().size());
}

const Token *matchAngle(const Token *Angle) {
  bool Forward = Angle->is("<");
  int Depth = 0;
  for (const Token *At = Angle; *At && !At->is(";");
       At = Forward ? At->skip() : At->skipBack()) {
    if (Forward ? At->closes() : At->opens())
      break;
    Depth += At->is("<") - At->is(">");
    if (Depth == 0)
      return At;
  }
  return nowhere(Angle);
}

/// The name in the template-id that ends at \p Last, or else \p Last.
static const Token *templateName(const Token *Last) {
  return Last->is(">") ? matchAngle(Last)->Prev : Last;
}

/// The name in the qualifier just before \p Name.
static const Token *previousQualifier(const Token *Name) {
  const Token *Colons =
      Name->Prev->is("template") ? Name->Prev->Prev : Name->Prev;
  const Token *Qualifier = templateName(Colons->Prev);
  return Colons->is("::") && Qualifier->isName() ? Qualifier : nowhere(Name);
}

const Token *qualifierStart(const Token *Name) {
  while (*previousQualifier(Name))
    Name = previousQualifier(Name);
  return Name->Prev->is("::") ? Name->Prev : Name;
}

SmallVector<StringRef> qualifiersOf(const Token *Name) {
  SmallVector<StringRef> Names;
  while (*(Name = previousQualifier(Name)))
    Names.insert(Names.begin(), Name->Text);
  return Names;
}

const Token *expressionStart(const Token *Name) {
  for (;; Name = Name->Prev->Prev) {
    while (Name->Prev->is("##"))
      Name = Name->Prev->Prev;
    Name = qualifierStart(
        Name->Prev->is("template") && !Name->Prev->Prev->is("::") ? Name->Prev
                                                                  : Name);
    if (!Name->Prev->is(".", "->"))
      return *Name ? Name : nullptr;
    if (!Name->Prev->Prev->isWord())
      return nullptr;
  }
}

const Token *decltypeBefore(const Token *Last) {
  const Token *Close = Last->Next;
  return Close->is(")") && Close->skipBack()->is("decltype") ? Close->skipBack()
                                                             : nullptr;
}

/// The first token after the name and the parameters of a macro.
static const Token *macroBody(const Token *Macro) {
  const Token *Parameters = macroParameters(Macro);
  return *Parameters ? Parameters->skip() : Macro->Next;
}

static bool startsStatement(const Token *First) {
  const Token *Before = First->Prev;
  if (!*Before || Before->is(";", "{") || First == macroBody(First->macro()))
    return true;
  // Braces can also be an initializer, or the body of a declarator's class.
  if (Before->is("}"))
    return !First->is(",", "{", ")", ";", ".", "(");
  return Before->is(":") &&
         (Before->Prev->is("public", "protected", "private", "default") ||
          qualifierStart(Before->Prev)->Prev->is("case"));
}

const Token *statementStart(const Token *Inside) {
  while (Inside->Parent->is("(", "["))
    Inside = Inside->Parent;
  while (!startsStatement(Inside)) {
    Inside = Inside->Prev;
    if (Inside->closes() && *Inside->Partner)
      Inside = Inside->Partner;
  }
  return Inside;
}

bool statementHas(const Token *Inside, llvm::ArrayRef<StringRef> Words) {
  for (const Token *At = statementStart(Inside); At->Offset < Inside->Offset;
       At = At->skip())
    if (llvm::is_contained(Words, At->Text))
      return true;
  return false;
}

namespace {
enum class HeadKind : std::uint8_t { Namespace, Linkage, Class, Enum, Other };

/// The scope that a brace opens, going by the tokens before it.
struct Head {
  HeadKind Kind = HeadKind::Other;
  /// The name of the scope, or else the qualifiers of what is being defined.
  SmallVector<StringRef> Names;
};
} // namespace

/// Reads the statement that holds \p Stop, up to there.
static Head headOf(const Token *Stop) {
  Head Result;
  const Token *Name = nowhere(Stop);
  for (const Token *At = statementStart(Stop); At->Offset < Stop->Offset;
       At = At->skip()) {
    if (At->is("<") && *matchAngle(At) && !At->Prev->is("operator")) {
      At = matchAngle(At);
    } else if (At->is("namespace")) {
      Result.Kind = HeadKind::Namespace;
      Name = nowhere(Stop);
    } else if (At->is("enum")) {
      Result.Kind = HeadKind::Enum;
    } else if (At->is("class", "struct", "union")) {
      if (Result.Kind != HeadKind::Enum)
        Result.Kind = HeadKind::Class;
    } else if (At->is("operator", "=") ||
               (At->is("(") && At->Prev->isName() &&
                At->Prev->Text.upper() != At->Prev->Text)) {
      Result.Kind = HeadKind::Other;
      Name = At->is("operator") ? At : Name;
      break;
    } else if (At->is("(") && At->Prev->isName() && At->skip() == Stop &&
               Result.Kind == HeadKind::Other && At->Next->isName() &&
               At->Next->Next->is(",")) {
      // A test's body is a member of a class that derives from its fixture.
      return {HeadKind::Other, {At->Next->Text}};
    } else if (At->is(":")) {
      break;
    } else if (At->isName() && !At->is("final", "override")) {
      Name = At->Prev->is("~") ? At->Prev : At;
    }
  }
  if (Stop->Prev->Prev->is("extern"))
    return {HeadKind::Linkage, {}};
  Result.Names = qualifiersOf(Name);
  if (*Name && Result.Kind != HeadKind::Other)
    Result.Names.push_back(Name->Text);
  return Result;
}

Scope scopeOf(const Token *Inside) {
  SmallVector<const Token *> Braces;
  for (const Token *Open = Inside->Parent; *Open; Open = Open->Parent)
    if (Open->is("{"))
      Braces.push_back(Open);
  Scope Result;
  for (const Token *Brace : llvm::reverse(Braces)) {
    Head Found = headOf(Brace);
    if (Found.Kind == HeadKind::Enum &&
        !statementHas(Brace, {"class", "struct"}))
      continue;
    if (!Result.InFunction || Found.Kind != HeadKind::Other)
      Result.Path.append(Found.Names);
    Result.InFunction |= Found.Kind == HeadKind::Other;
    Result.InClass = Found.Kind == HeadKind::Class;
    Result.InUnnamedNamespace |=
        Found.Kind == HeadKind::Namespace && Found.Names.empty();
  }
  // What follows a qualified declarator is in the scope of the qualifier.
  if (!Result.InFunction &&
      (Inside->Parent->is("(", "[") || statementHas(Inside, {"="})))
    Result.Path.append(headOf(Inside).Names);
  return Result;
}

SmallVector<StringRef> fullScopeOf(const Token *Name) {
  SmallVector<StringRef> Path = scopeOf(Name).Path;
  Path.append(qualifiersOf(Name->Prev->is("~") ? Name->Prev : Name));
  return Path;
}

bool isBuiltinType(const Token *Word) {
  return Word->is("auto", "bool", "char", "char8_t", "char16_t", "char32_t",
                  "double", "float", "int", "long", "short", "signed",
                  "unsigned", "void", "wchar_t", "__int128");
}

/// Whether what is in these parentheses may start with a declaration.
static bool holdsDeclarations(const Token *Open) {
  if (!Open->is("(") || Open->Prev->is("if", "while", "switch", "for"))
    return false;
  // Those of a member initializer hold arguments.
  if (const Token *Before = qualifierStart(templateName(Open->Prev))->Prev;
      Open->Prev->isName() && !Open->Parent->is("(") && Before->is(":", ",") &&
      Before->Prev->is(")", "}", "noexcept"))
    return false;
  // Those of a constructor that is only declared hold parameters.
  if (Open->skip()->is(";", "=") && Open->Prev->isName())
    if (Scope Around = scopeOf(Open); Around.InClass && !Around.Path.empty() &&
                                      Around.Path.back() == Open->Prev->Text)
      return true;
  return Open->skip()->is("{", "const", "noexcept", "override", "mutable") ||
         (Open->Prev->isName() && isDeclared(Open->Prev) &&
          (!scopeOf(Open).InFunction || scopeOf(Open).InClass)) ||
         // Those of a lambda, but not of a call through a table.
         (Open->Prev->is("]") && !Open->Prev->skipBack()->isName() &&
          !Open->Prev->skipBack()->is("]")) ||
         (Open->skip()->is(":", "->", "try") && !scopeOf(Open).InFunction &&
          !statementHas(Open, {"="}));
}

/// Whether another declarator follows, as in "int a, b" and "auto [a, b]".
static bool continuesDeclaration(const Token *Comma) {
  if (Comma->Parent->is("["))
    return Comma->Parent->Prev->is("auto") ||
           Comma->Parent->Prev->Prev->is("auto");
  const Token *First = statementStart(Comma);
  if (Comma->Parent->is("(")) {
    if (!Comma->Parent->Prev->is("for"))
      return false;
    First = Comma->Parent->Next;
  }
  bool Declares = false;
  for (const Token *At = First; At->Offset < Comma->Offset; At = At->skip()) {
    if (At->is("<") && *matchAngle(At))
      At = matchAngle(At);
    if (At->is(";", ":") || At->Offset > Comma->Offset)
      return false;
    // The first declarator decides. Asking the others, which ask all before
    // them in turn, would take exponential time.
    if (At->is(",") && !Declares)
      return false;
    Declares = Declares || (At->isName() && isDeclared(At));
  }
  return Declares;
}

/// Whether the file declares a variable with this name, which is then no type.
static bool namesVariable(const Token *Word) {
  return llvm::any_of(Word->File->tokens(), [&](const Token &Other) {
    if (Other.Text != Word->Text || Other.Prev->is("::"))
      return false;
    const Token *Type = Other.Prev;
    while (Type->is("*", "&", "&&") && Other.Parent->is("("))
      Type = Type->Prev;
    return Other.Next->is(".", "->", "++", "--", "+=", "-=") ||
           (Other.Next->is("=", ";", ",", ")", ":") &&
            (isBuiltinType(Type) || Type->isName()) &&
            !statementHas(&Other,
                          {"class", "struct", "union", "enum", "typedef"})) ||
           (Other.Next->is(",", ")") && Type != Other.Prev && Type->isName());
  });
}

/// The '>' of the template header that declares this parameter, or null.
static const Token *templateHeaderEnd(const Token *Name) {
  if (!Name->Next->is(",", ">", "="))
    return nullptr;
  for (const Token *At = statementStart(Name);
       At < Name && At->is("template") && *matchAngle(At->Next);
       At = matchAngle(At->Next)->Next)
    if (Name < matchAngle(At->Next) && Name->Parent == At->Parent)
      return matchAngle(At->Next);
  return nullptr;
}

bool isDeclared(const Token *Name) {
  if (Name->Parent->is("{") && Name->Prev->is("{", ",") &&
      headOf(Name->Parent).Kind == HeadKind::Enum)
    return true;
  if (Name->Prev->is("[") && continuesDeclaration(Name))
    return true;
  // An init-capture.
  if (Name->Parent->is("[") && Name->Next->is("="))
    return Name->Parent->skip()->is("(", "{");
  const Token *After = Name->Next;
  if (After->is("<") && *matchAngle(After))
    After = matchAngle(After)->Next;
  if (*After && !After->isWord() &&
      !After->is(";", ",", "=", "(", "{", "[", ")", ":", "]") &&
      !(After->is(">") && templateHeaderEnd(Name) == After))
    return false;

  const Token *First = qualifierStart(Name);
  bool HasOperator = false;
  while (First != macroBody(Name->macro()) &&
         First->Prev->is("*", "&", "&&", "const", "volatile", "...")) {
    First = First->Prev;
    HasOperator |= !First->isWord();
  }
  if (First == macroBody(Name->macro()))
    return false;
  const Token *Type = First->Prev;
  if (Type->is(","))
    return continuesDeclaration(Type);
  if (isBuiltinType(Type) ||
      (Type->is(")") && Type->skipBack()->is("decltype")))
    return true;
  // A pointer to a function or to an array.
  if (Type->is("(") && HasOperator && After->is(")") &&
      After->Next->is("(", "["))
    return isBuiltinType(Type->Prev) ||
           (Type->Prev->isName() && holdsDeclarations(Type->Parent));
  if (Type->is("}"))
    return *Type->Partner && headOf(Type->Partner).Kind == HeadKind::Class;
  if (!templateName(Type)->isName())
    return false;
  // A macro alone on its line may be a whole statement.
  if (!HasOperator && Type->isWord())
    return !(First->StartsLine && Type->Text.upper() == Type->Text);

  // "a * b" and "a<b> c" could still be expressions.
  const Token *Start = qualifierStart(templateName(Type));
  // A local reference needs an initializer.
  if (First->is("&") && After->is(";") && Start == Type &&
      startsStatement(Start) && scopeOf(Name).InFunction &&
      !scopeOf(Name).InClass)
    return false;
  if (Start == templateName(Type) && (HasOperator || Type->Parent->is("(")) &&
      namesVariable(Start))
    return false;
  if (Start->Prev->isWord())
    return !Start->Prev->is("return", "else", "case", "throw", "co_return",
                            "co_yield", "and", "or", "not", "sizeof");
  if (Start->Prev->is("(") && Start->Prev->Prev->is("if", "switch", "for") &&
      After->is("{", "(") && After->skip()->is(";"))
    return true;
  // A condition that declares has an initializer.
  if (Start->Prev->is(";") && Start->Parent->is("("))
    return After->is("=", "{", ":");
  if (Start->Prev->is("(", ","))
    return After->is("=", ":") ? !statementHas(Name, {"?"})
                               : holdsDeclarations(Start->Parent);
  if (Start->Prev->is("{") && After->is(",", "(", "["))
    return !Start->Prev->Prev->is("=", ",", "(", "{", "return") &&
           Start->Prev->Partner->Prev->is(";", "}");
  return startsStatement(Start) ||
         (Start->Prev->is(">") &&
          matchAngle(Start->Prev)->Prev->is("template")) ||
         (Start->Prev->is("]") && Start->Prev->Prev->is("]"));
}

const Token *functionBody(const Token *Inside) {
  const Token *Open = Inside->Parent;
  for (; *Open; Open = Open->Parent) {
    if (!Open->is("{") || !scopeOf(Open->Next).InFunction)
      continue;
    const Token *Before =
        Open->Prev->is(")") ? Open->Prev->skipBack() : Open->Prev;
    bool IsBlock = Before->is("if", "for", "while", "switch", "catch", "else",
                              "do", "try", ";", "{", "}", ":", "=", "(", ",");
    if (!IsBlock || !scopeOf(Open).InFunction)
      break;
  }
  return Open;
}

const Token *bodyAfter(const Token *Name) {
  const Token *At = Name->Next;
  // The body follows any member initializers.
  while (*At && !At->is(";") && !At->closes() &&
         !(At->is("{") && !At->skip()->is(",", "{")))
    At = At->skip();
  return At->is("{") && *At->Partner ? At : nowhere(Name);
}

bool definesFunction(const Token *Name) {
  return Name->Next->is("(") && !*Name->Hash && *bodyAfter(Name) &&
         !scopeOf(Name).InFunction;
}

std::optional<unsigned> localScopeEnd(const Token *Name) {
  // A bracket that only an earlier branch of a conditional closes stays open.
  auto EndAt = [&](const Token *Last) {
    return (Last->Offset < Name->Offset ? nowhere(Name) : Last)->Offset;
  };
  const Token *Open = Name->Parent;
  if (Open->is("[") && Open->skip()->is("=", ":"))
    Open = Open->Parent;
  const Token *Header = templateHeaderEnd(Name);
  if (!Header && !Open->is("(", "[")) {
    Scope Around = scopeOf(Name);
    if (!*Name->macro() && (!Around.InFunction || Around.InClass))
      return std::nullopt;
    return EndAt(Open->Partner);
  }
  // It lasts through the body that follows, past any member initializers.
  const Token *At = Header ? Header->Next : Open->skip();
  for (bool HasInitializers = false;
       *At && !(At->is(";") && !At->Next->is("else")) && !At->closes();
       At = At->skip()) {
    HasInitializers |= At->is(":");
    // In a statement with no block, braces may be those of a temporary.
    bool IsTemporary = Open->Prev->is("for", "if", "while") &&
                       (At->Prev->isName() || At->Prev->is(">", "="));
    if (At->is("{") && !IsTemporary && !At->skip()->is("else") &&
        !(HasInitializers && At->skip()->is(",", "{")))
      break;
  }
  return EndAt(At->is("{") ? At->Partner : At);
}

SmallVector<StringRef> basesAt(const Token *Name) {
  const Token *From = Name->Next->is("final") ? Name->Next->Next : Name->Next;
  if (From->is(";") && statementStart(Name)->is("typedef"))
    From = statementStart(Name);
  else if (!(From->is("=") && Name->Prev->is("using", "namespace")) &&
           !(From->is(":") && statementHas(Name, {"class", "struct"})))
    return {};
  SmallVector<StringRef> Bases;
  for (const Token *At = From; *At && At != Name && !At->is("{", ";");
       At = At->skip()) {
    if (At->is("<"))
      At = matchAngle(At);
    else if (At->isName() && !At->Next->is("::"))
      Bases.push_back(At->Text);
  }
  return Bases;
}

const Token *macroParameters(const Token *Macro) {
  bool Adjoins = Macro->Next->is("(") && Macro->Next->Offset == Macro->End;
  return Adjoins ? Macro->Next : nowhere(Macro);
}

bool isMacroParameter(const Token *Word) {
  for (const Token *At = macroParameters(Word->macro()); *At && !At->is(")");
       At = At->Next)
    if (At->Text == Word->Text || (At->is("...") && Word->is("__VA_ARGS__")))
      return Word->isWord();
  return false;
}

bool isMutableStatic(const Token *Name) {
  bool HasArguments = Name->Next->is("(") && !Name->Next->Next->isWord() &&
                      !Name->Next->Next->is(")") && Name->Next->skip()->is(";");
  return !*Name->Hash &&
         (HasArguments || Name->Next->is("=", ";", "{", "[", ",")) &&
         !Name->Prev->is("{", ",", "class", "struct", "enum") &&
         isDeclared(Name) && !localScopeEnd(Name) &&
         !statementHas(Name, {"constexpr", "typedef", "using"}) &&
         (Name->Prev->is("*") || !statementHas(Name, {"const"})) &&
         (!scopeOf(Name).InClass || statementHas(Name, {"static"}));
}

bool isFailureWord(StringRef Word) {
  return llvm::is_contained({"__FILE__", "__LINE__", "__builtin_FILE", "abort",
                             "exit", "terminate", "throw", "assert"},
                            Word);
}

bool isUnevaluated(const Token *Name) {
  for (const Token *Open = Name->Parent; *Open; Open = Open->Parent)
    if (Open->Prev->is("decltype", "sizeof", "noexcept", "requires") ||
        (Open->is("{") && Open->Prev->is(")") &&
         Open->Prev->skipBack()->is("requires")))
      return true;
  return false;
}

bool isInAssertion(const Token *Name) {
  for (const Token *Open = Name->Parent; Open->is("(", "[");
       Open = Open->Parent)
    if (Open->Prev->Text.contains_insensitive("assert"))
      return true;
  return false;
}

bool isAssertionName(StringRef Macro) {
  // CHECK_EQ and DCHECK are, but CHECKPOINT is not.
  auto EndsWord = [&](StringRef Word) {
    size_t At = Macro.find_insensitive(Word);
    if (At == StringRef::npos)
      return false;
    StringRef Rest = Macro.drop_front(At + Word.size());
    return Rest.size() < 2 || !llvm::isAlpha(Rest.front()) ||
           (llvm::isUpper(Rest.front()) && Macro.upper() != Macro);
  };
  return Macro.contains_insensitive("assert") ||
         llvm::any_of(std::array{"check", "expect", "require", "verify",
                                 "enforce", "ensure"},
                      EndsWord);
}

} // namespace firstuse::accessor
