//===- ExamineSkipped.cpp - The preconditions on skipped code -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The analysis has not seen this code, so both its spelling and its behaviour
// are judged here, from the raw tokens.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/text/Conditionals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using llvm::StringRef;

namespace firstuse::accessor {

/// A library's macro may hide __device__, so a test for device compilation in
/// the body counts too.
static bool mayRunOnDevice(const Token *Open, const Token *Inside,
                           SourceSet &Sources) {
  return llvm::any_of(Span{statementStart(Open), Open}.tokens(),
                      [&](const Token &Next) {
                        return Next.is("__global__", "__device__") ||
                               (Next.isName() &&
                                hasAny(expansionOf(Next.Text, Sources),
                                       {"__global__", "__device__"}));
                      }) ||
         (scopeOf(Open->Next).InFunction &&
          llvm::any_of(Open->File->tokensIn(Open->Offset, Inside->Offset),
                       [](const Token &Next) {
                         return Next.is("__CUDA_ARCH__",
                                        "__HIP_DEVICE_COMPILE__");
                       }));
}

/// Whether it may be in a list of template arguments.
static bool isInAngles(const Token *Name) {
  for (const Token *At = statementStart(Name); At < Name; ++At)
    if (At->is("<") && At->Prev->isName() && *matchAngle(At) &&
        matchAngle(At) > Name)
      return true;
  return false;
}

/// The size of an array is a constant, and that of an accessor's result is not.
static bool mayGiveConstantSize(const Token *Name) {
  const Token *First = qualifierStart(Name), *Next = Name->Next;
  if (Next->is("[") || First->Prev->is(":") ||
      (Next->is(".") && !Next->Next->is("size", "max_size", "empty")) ||
      (First->Prev->is("(") &&
       First->Prev->Prev->is("begin", "end", "cbegin", "cend")))
    return false;
  // What is left must be shown to run: in a test, a result or an assertion.
  for (const Token *Open = Name->Parent; Open->is("(", "[");
       Open = Open->Parent)
    if (Open->is("["))
      return true;
  return isInAngles(Name) || !scopeOf(Name).InFunction || *Name->Hash ||
         statementHas(Name, {"const", "case", "enum"}) ||
         (Name->Parent->is("{") && statementHas(Name->Parent, {"enum"}));
}

/// Whether it stands where the language wants a constant integer.
static bool isBoundOrLabel(const Token *Name) {
  const Token *Open = Name->Parent;
  while (Open->is("(") || (Open->is("[") && Open->Prev->is("]")))
    Open = Open->is("(") ? Open->Parent : Open->Prev->Partner;
  return !Name->Next->is(".", "->", "[") &&
         ((Open->is("[") && Open->Prev->isName() && isDeclared(Open->Prev)) ||
          qualifierStart(Name)->Prev->is("case") ||
          (Open->is("{") && statementHas(Open, {"enum"})));
}

Examiner::Verdict Examiner::planUnparsedUse(const Token *Name, Rewrite &Plan) {
  Use Found;
  Found.Site = Name->location();
  const Token *Decltype = decltypeBefore(Plan.withArguments(Name).Last);
  const Token *First = expressionStart(Name);
  Found.InDecltype = Decltype && (!First || First == Decltype->Next->Next);
  bool IsEvaluated = !Name->Prev->is("sizeof");
  for (const Token *Open = Name->Parent; Open->is("(", "[");
       Open = Open->Parent) {
    Found.InNoexcept |= Open->Prev->is("noexcept");
    IsEvaluated &= !Open->Prev->is("sizeof", "decltype", "noexcept");
  }
  // These may well be harmless, but only a parse could tell.
  const Token *Before = !First                 ? Name
                        : First->Prev->is("&") ? First->Prev->Prev
                                               : First->Prev;
  bool TakesAddress =
      First && First->Prev->is("&") && Before->is("=", "{", ",", "(");
  bool IsArgument =
      Before->is("<", ",") && Name->Next->is(">", ",") && isInAngles(Name);
  // Only a constant definition can have served such a use, and it still will.
  bool StaysConstant =
      !TakesAddress && !Plan.has(Trait::FixedSize) &&
      Plan.Parts.back().IsConstant &&
      llvm::all_of(Plan.Parts, [&](const Part &Next) {
        return Next.IsConstant ||
               Known.isCompiled(Next.Syntax.Name.First->location());
      });
  if (IsEvaluated && !StaysConstant &&
      (IsArgument || (Plan.has(Trait::Const) && isBoundOrLabel(Name)) ||
       (Plan.has(Trait::FixedSize) && mayGiveConstantSize(Name)) ||
       statementHas(Name, {"constexpr", "constinit", "static_assert"}) ||
       (TakesAddress && !*Name->Hash &&
        statementHas(*Name->Parent ? Name->Parent : Name, {"="}) &&
        !scopeOf(Name->Parent->is("{") ? Name->Parent : Name).InFunction)))
    return refuse(Obstacle::ConstantUse, Found.Site, "what may be a constant");
  for (const Token *Open = Name->Parent; *Open; Open = Open->Parent) {
    if (IsEvaluated && Open->is("{") && mayRunOnDevice(Open, Name, Sources))
      return refuse(Obstacle::DeviceUse, Found.Site);
    if (IsEvaluated && !StaysConstant && Open->is("{") &&
        !statementStart(Open)->is("if") &&
        statementHas(Open, {"constexpr", "consteval"}))
      return refuse(Obstacle::ConstantUse, Found.Site,
                    "what may be a constant");
  }
  const Token *After = Plan.withArguments(Name).Last->Next;
  bool IsDirect = Before->opens() && Before->Partner == After &&
                  Before->Prev->isName() && isDeclared(Before->Prev);
  if (IsDirect || (After->is(";") && Before->is("=", "return"))) {
    const Token *Head = statementStart(Before->is("=") ? Name : Name->Parent);
    for (; Head->Offset < Name->Offset && !Head->is("{"); Head = Head->Next)
      if (Head->is("decltype") && Head->Next->Next->is("auto"))
        return refuse(Obstacle::DeclaredTypeUse, Found.Site, "decltype(auto)");
  }
  return planCall(Name, Found, Plan);
}

/// Whether it is constexpr, or a const integer that literals initialize.
static bool isConstant(const Statement &Syntax, const Rewrite &Plan) {
  return Syntax.says("constexpr") ||
         (!Plan.has(Trait::HasDestructor) && Syntax.Initializer &&
          !Syntax.says("extern") && !Syntax.Prefix && !Syntax.Suffix &&
          llvm::is_contained(Syntax.typeTokens(), "const") &&
          Syntax.hasNumberType() &&
          llvm::none_of(Syntax.Initializer.tokens(),
                        std::mem_fn(&Token::isName)));
}

/// Whether a constexpr function can take its place. No declaration may serve
/// both it and an accessor.
static bool mayStayConstant(const Statement &Syntax, const Rewrite &Plan,
                            SourceSet &Sources) {
  const Token *Name = Syntax.Name.First;
  return !Plan.has(Trait::Templated) && !Plan.has(Trait::Reference) &&
         !Syntax.Suffix && !Syntax.Prefix && Syntax.Initializer &&
         Plan.Subject->Standard >= 2011 &&
         llvm::all_of(Plan.Parts, [&](const Part &Other) {
           const Token *Theirs = Other.Syntax.Name.First;
           if (Theirs->File == Name->File)
             return Name->File->branchesExclude(Theirs->Branch, Name->Branch);
           // A definition elsewhere must be for the other branch alone.
           return Other.IsDefinition &&
                  Theirs->File->isConditional(Theirs->Branch) &&
                  !Sources.includes(Name->File->path(), Theirs->File->path());
         });
}

/// Rewrites a declaration in skipped code in the same way as one that was
/// parsed.
Examiner::Verdict Examiner::planUnparsedDeclaration(const Token *Name,
                                                    Rewrite &Plan) {
  if (Verdict Denied =
          Front.mayEdit(*Plan.Subject, Name->location(), EditKind::Declaration))
    return Denied;
  if (Sources.mayBeReadAsC(*Name))
    return refuse(Obstacle::ReadAsC, Name->location());
  std::vector<MacroWord> Macros;
  for (const Declaration &Written : Plan.Subject->Declarations)
    llvm::append_range(Macros, Written.Macros);
  Refusal Unlike = refuse(Obstacle::SkippedDeclaration, Name->location());
  std::optional<Statement> Syntax =
      readStatement({Name, Name}, nullptr, nullptr, Macros, Sources);
  if (!Syntax || Syntax->Class ||
      Syntax->Declarator.First != Syntax->Declarators.First ||
      Syntax->Declarator.Last != Syntax->Declarators.Last)
    return Unlike;
  for (StringRef Attribute : {"section", "used", "weak", "selectany", "alias"})
    if (Syntax->says(Attribute))
      return Unlike;

  if (Plan.has(Trait::Internal) && isMainFileName(Name->File->path()) &&
      Name->File->path() != Plan.Subject->key().Definition.File &&
      isMainFileName(Plan.Subject->key().Definition.File))
    return Unlike;

  // It would declare a function with C linkage.
  for (const Token *Open = Name; *Open; Open = Open->Parent)
    if (statementHas(Open, {"\"C\""}))
      return Unlike;

  Scope Around = scopeOf(Name);
  Part Made{*Syntax};
  Made.InClass = Around.InClass;
  Made.InFunction = Around.InFunction;
  Made.InHeader = !isMainFileName(Name->File->path());
  const Token *Header = Syntax->Whole.First->Prev;
  bool Instantiates = Header->is("template");
  bool Specializes = Header->is(">") && Header->Prev->is("<");
  Made.IsDefinition = Syntax->Initializer ||
                      !(Syntax->says("extern") || Instantiates || Specializes ||
                        (Made.InClass && !Syntax->says("inline")));
  Made.IsConstant = !Made.InFunction && isConstant(*Syntax, Plan) &&
                    mayStayConstant(*Syntax, Plan, Sources);
  if (Made.IsConstant) {
    Plan.Parts.push_back(std::move(Made));
    return std::nullopt;
  }
  if (Syntax->says("constexpr"))
    return Unlike;
  auto Model = llvm::find_if(Plan.Parts, [&](const Part &Parsed) {
    return Parsed.Syntax.typeTokens() == Syntax->typeTokens() &&
           (!Made.IsDefinition ||
            (Parsed.IsDefinition && !Plan.has(Trait::Deduced) &&
             Parsed.Syntax.says("static") == Syntax->says("static")));
  });
  if (Model == Plan.Parts.end() && !Instantiates)
    return Unlike;
  if (Made.IsDefinition) {
    Made.NeverDestroyed = Model->NeverDestroyed;
    Made.StaysEager = Model->StaysEager;
    Made.MayStayEager = Model->MayStayEager;
    Made.MayEndAsBefore = Model->MayEndAsBefore;
    Made.DestructorShows = Model->DestructorShows;
    Made.MustBeDestroyed = Model->MustBeDestroyed;
  }
  Plan.Parts.push_back(std::move(Made));
  return std::nullopt;
}

static bool startsDestructor(const Token &Next) {
  return Next.is("~") && Next.Next->Next->is("(") &&
         Next.Prev->is(";", "{", "}", ":", "::", "virtual");
}

/// Whether it declares a static whose class has a destructor of the project's.
static bool declaresOwner(const Token &Name, SourceSet &Sources) {
  if (!Name.isName() || *Name.Hash || !Name.Next->is(";", "=", "{", "[") ||
      !isDeclared(&Name) || Name.Prev->is("*", "&", "class", "struct") ||
      statementHas(&Name, {"extern", "using", "typedef"}) ||
      ((scopeOf(&Name).InFunction || scopeOf(&Name).InClass) &&
       !statementHas(&Name, {"static"})))
    return false;
  for (const Token *At = statementStart(&Name); At != &Name; At = At->Next)
    if (At->isName() &&
        llvm::any_of(Sources.occurrences(At->Text), [](const Token *Class) {
          return startsDestructor(*Class->Prev);
        }))
      return true;
  return false;
}

/// Skipped code at this token that runs at exit, or makes other code do so.
static const Token *skippedExitCode(const Token &Next, const ProgramUses &Known,
                                    SourceSet &Sources) {
  if (!Known.isCompiled(Next.location()))
    return Next.is("atexit", "destructor") || startsDestructor(Next) ||
                   declaresOwner(Next, Sources)
               ? &Next
               : nullptr;
  const Token *Body = startsDestructor(Next) ? bodyAfter(Next.Next) : nullptr;
  if (Body && *Body)
    for (const Token &Inside : Span{Body, Body->Partner}.tokens())
      if (!*Inside.Hash && Inside.is("*", "->", "[") &&
          !Known.isCompiled(Inside.location()))
        return &Inside;
  return nullptr;
}

/// A skipped #include of a project's file, which the plugin has not read.
const Token *Examiner::findUnreadInclude(const Entity &Subject) {
  const Token *Name = Sources.tokenAt(Subject.key().Definition);
  if (Front.verifies() || !Name)
    return nullptr;
  for (const Token &Next : Name->File->tokens())
    if (Next.Hash == &Next && Next.Next->is("include", "import") &&
        !Next.Next->Next->is("<") && !Known.isCompiled(Next.location()))
      return &Next;
  return nullptr;
}

/// Without a survey of its file, any conditional may be false.
bool Examiner::mayBeSkipped(const Token &Word) const {
  return Sources.role(Word.File->path()) == FileRole::Unbuilt ||
         (Word.File->isConditional(Word.Branch) &&
          !Known.isCompiled(Word.location()));
}

static bool isInMain(const Token *Inside) {
  return functionBody(Inside)->Prev->skipBack()->is("main");
}

/// The name of a function. A call does not spell an operator, so for one these
/// are the classes of its operands.
static std::vector<const Token *> wordsOfCall(const Token *Defined) {
  if (Defined && Defined->is("~"))
    Defined = Defined->Next;
  if (!Defined || !Defined->is("operator"))
    return std::vector(Defined && Defined->isName(), Defined);
  std::vector<const Token *> Words;
  const Token *Body = Defined->Parent;
  if (Defined->Prev->is("::"))
    Words.push_back(Defined->Prev->Prev);
  else if (scopeOf(Defined).InClass)
    for (const Token *At = statementStart(Body); At != Body; At = At->Next)
      if (At->isName())
        Words.push_back(At);
  for (const Token *At = Defined->Next; *At && !At->is("{", ";"); At = At->Next)
    if (At->isName() && !isDeclared(At) && !At->Next->is("::") &&
        !At->Prev->is("::"))
      Words.push_back(At);
  return Words;
}

/// A place where skipped code may call one of the functions at exit, or keep it
/// for later.
const Token *Examiner::findSkippedCaller(const std::set<Location> &Callers) {
  auto EndsWithMain = [&](const Token *Call) {
    return Call->Next->is("(") && isInMain(Call) &&
           !qualifierStart(Call)->Prev->is("=") &&
           llvm::none_of(Call->File->tokens(), [&](const Token &Next) {
             return skippedExitCode(Next, Known, Sources);
           });
  };
  for (const Location &Caller : Callers)
    for (const Token *Defined : wordsOfCall(Sources.tokenAt(Caller)))
      for (const Token *Name : Sources.occurrences(Defined->Text))
        if (Name != Defined && mayBeSkipped(*Name) && !isDeclared(Name) &&
            !isInAssertion(Name) && !EndsWithMain(Name))
          return Name;
  return nullptr;
}

/// Whether a use may leave a pointer to the variable behind.
bool Examiner::mayKeepAddress(const Token *Name) {
  const Token *First = qualifierStart(Name), *Open = Name->Parent;
  // An element or a member may become a view, but a count cannot.
  const Token *End = Name->Next;
  bool IsCount = false;
  for (; End->is("[", "(", ".", "->");
       End = End->is("[", "(") ? End->skip() : End->Next->Next)
    if (End->is(".", "->"))
      IsCount = End->Next->is("size", "length", "empty", "count", "contains");
  bool IsStatement = statementStart(First) == First && End->is(";", "<<");
  // These use the value at once.
  if (!First->Prev->is("&") &&
      (IsCount || IsStatement ||
       First->Prev->is("<<", "==", "!=", "+=", "!", "sizeof") ||
       End->is("=", "==", "!=", "<", ">", "<=", ">=", "*", "/", "+=")))
    return false;
  if (Open->is("(") &&
      Open->Prev->is("if", "while", "switch", "sizeof", "decltype"))
    return First->Prev->is("=");
  if (!Open->is("(") || !Open->Prev->isName())
    return !isInAssertion(Name);
  Category Kind = Libraries.categoryOf(Open->Prev->Text);
  return mayKeepArguments(Kind) && !isInAssertion(Name) &&
         Libraries.categoryOf("std::" + Open->Prev->Text.str()) !=
             Category::Pure;
}

/// Skipped code that may use the variable at exit, if there is any.
const Token *Examiner::findSkippedUseAtExit(EntityId Id, const Rewrite &Plan) {
  // The analysis knows when a function with a parsed use can run.
  std::set<const Token *> Judged;
  llvm::SetVector<const SourceFile *> Files;
  for (const Use &Found : Plan.Subject->Uses)
    if (const Token *Name = Sources.tokenAt(Found.Expansion)) {
      Files.insert(Name->File);
      if (Found.IsCertain)
        Judged.insert(functionBody(Name));
    }
  for (const UnparsedMention *Next : unparsed(Id, MentionKind::Use)) {
    std::vector<const Token *> Places{Next->Where};
    if (*Next->Where->Hash)
      Places = findExpansions(Next->Where->macro(), Known, Sources).Places;
    for (const Token *Place : Places) {
      const Token *Body = functionBody(Place);
      if ((*Body && !isInMain(Place) && !Judged.count(Body)) ||
          mayKeepAddress(Next->Where))
        return Place;
      Files.insert(Place->File);
    }
  }
  for (const SourceFile *File : Files)
    for (const Token &Next : File->tokens())
      if (const Token *Found = skippedExitCode(Next, Known, Sources))
        return Found;
  for (const Declaration &Written : Plan.Subject->Declarations)
    if (Written.Defines)
      if (const Token *Caller =
              findSkippedCaller(Advice.judge(*Written.Defines).Assumed.Callers))
        return Caller;
  return nullptr;
}

Examiner::Verdict Examiner::outliveSkippedCode(EntityId Id, Rewrite &Plan) {
  const Token *Late =
      Plan.has(Trait::ThreadLocal) ? nullptr : findSkippedUseAtExit(Id, Plan);
  for (Part &Next : Plan.Parts) {
    if (!Late || !Next.IsDefinition || Next.StaysEager)
      continue;
    if (Next.IsConstant ||
        ((Next.DestructorShows || Next.MustBeDestroyed) && Next.endAsBefore()))
      continue;
    if (Next.DestructorShows ||
        (Next.MustBeDestroyed && Plan.has(Trait::HasDestructor)))
      return refuse(Obstacle::SkippedExit, Late->location());
    Next.NeverDestroyed = true;
  }
  return std::nullopt;
}

} // namespace firstuse::accessor
