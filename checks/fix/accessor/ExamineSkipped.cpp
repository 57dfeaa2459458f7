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
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using llvm::StringRef;

namespace firstuse::accessor {

/// A macro may hide __device__, so a test for device compilation in the body
/// counts too.
static bool mayRunOnDevice(const Token *Open, const Token *Inside) {
  return statementHas(Open, {"__global__", "__device__"}) ||
         (scopeOf(Open->Next).InFunction &&
          llvm::any_of(Open->File->tokensIn(Open->Offset, Inside->Offset),
                       [](const Token &Next) {
                         return Next.is("__CUDA_ARCH__",
                                        "__HIP_DEVICE_COMPILE__");
                       }));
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
  bool IsArgument = Before->is("<", ",") && Name->Next->is(">", ",") &&
                    !Name->Parent->is("(") &&
                    (Before->is("<") || Name->Next->is(">"));
  if (IsEvaluated &&
      (IsArgument ||
       statementHas(Name, {"constexpr", "constinit", "static_assert"}) ||
       (TakesAddress && !*Name->Hash &&
        statementHas(*Name->Parent ? Name->Parent : Name, {"="}) &&
        !scopeOf(Name->Parent->is("{") ? Name->Parent : Name).InFunction)))
    return refuse(Obstacle::ConstantUse, Found.Site, "what may be a constant");
  for (const Token *Open = Name->Parent; *Open; Open = Open->Parent) {
    if (IsEvaluated && Open->is("{") && mayRunOnDevice(Open, Name))
      return refuse(Obstacle::DeviceUse, Found.Site);
    if (IsEvaluated && Open->is("{") && !statementStart(Open)->is("if") &&
        statementHas(Open, {"constexpr", "consteval"}))
      return refuse(Obstacle::ConstantUse, Found.Site,
                    "what may be a constant");
  }
  if (Name->Next->is(";") && Before->is("=", "return")) {
    const Token *Head = statementStart(Before->is("=") ? Name : Name->Parent);
    for (; Head->Offset < Name->Offset && !Head->is("{"); Head = Head->Next)
      if (Head->is("decltype") && Head->Next->Next->is("auto"))
        return refuse(Obstacle::DeclaredTypeUse, Found.Site, "decltype(auto)");
  }
  return planCall(Name, Found, Plan);
}

/// Rewrites a declaration in skipped code in the same way as one that was
/// parsed.
Examiner::Verdict Examiner::planUnparsedDeclaration(const Token *Name,
                                                    Rewrite &Plan) {
  if (Verdict Denied =
          Front.mayEdit(*Plan.Subject, Name->location(), /*IsGeneric=*/false))
    return Denied;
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
    Made.DestructorShows = Model->DestructorShows;
    Made.MustBeDestroyed = Model->MustBeDestroyed;
  }
  Plan.Parts.push_back(std::move(Made));
  return std::nullopt;
}

/// Whether \p Name is declared here as a mutable variable outside functions.
static bool isMutableStatic(const Token *Name) {
  return !*Name->Hash && Name->Next->is("=", ";", "{", "[", ",") &&
         !Name->Prev->is("{", ",", "class", "struct", "enum") &&
         isDeclared(Name) && !localScopeEnd(Name) &&
         !statementHas(Name, {"const", "constexpr", "typedef", "using"}) &&
         (!scopeOf(Name).InClass || statementHas(Name, {"static"}));
}

/// Whether a token of an initializer may have an effect, or read changing
/// state.
bool Examiner::mayDependOnTime(const Token &Skipped, const Rewrite &Plan) {
  if (Skipped.is("++", "--", "+=", "-=", "|=") ||
      Skipped.Text == Plan.Subject->Name)
    return true;
  if (!Skipped.isName() || llvm::is_contained(qualifiersOf(&Skipped), "std"))
    return false;
  // A name that the parsed initializer uses too has been checked by the
  // analysis.
  for (const Part &Next : Plan.Parts)
    for (const Token &Other : Next.Syntax.Whole.tokens())
      if (Other.Text == Skipped.Text && Known.isCompiled(Other.location()))
        return false;
  return Skipped.Next->is("(") ||
         llvm::any_of(Sources.occurrences(Skipped.Text), isMutableStatic);
}

Examiner::Verdict Examiner::checkSkippedInitializers(const Rewrite &Plan) {
  for (const Part &Next : Plan.Parts)
    for (const Token &Skipped : Next.Syntax.Initializer.tokens())
      if (!*Skipped.Hash && !Known.isCompiled(Skipped.location()) &&
          mayDependOnTime(Skipped, Plan))
        return refuse(Obstacle::SkippedInitializer, Skipped.location(),
                      Skipped.Text);
  return std::nullopt;
}

static bool isInAssertion(const Token *Name) {
  for (const Token *Open = Name->Parent; Open->is("(", "[");
       Open = Open->Parent)
    if (Open->Prev->Text.contains_insensitive("assert"))
      return true;
  return false;
}

Examiner::Verdict Examiner::checkInputs(llvm::ArrayRef<VariableKey> Inputs) {
  for (const VariableKey &Key : Inputs) {
    Wishes.add(Key);
    if (std::optional<EntityId> Id = Known.find(Key);
        Id && Surveyed.Names.count(Key.Name))
      for (MentionKind Kind : {MentionKind::Use, MentionKind::Obstacle})
        for (const UnparsedMention *Next : unparsed(*Id, Kind))
          if (!isInAssertion(Next->Where))
            return refuse(Obstacle::SkippedInput, Next->Where->location(),
                          Key.Name);
    if (Verdict Refused = checkLocalInput(Key))
      return Refused;
  }
  return std::nullopt;
}

/// The '{' of the innermost function or lambda around \p Inside; false if none.
static const Token *functionBody(const Token *Inside) {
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

/// Whether it is an argument of a macro that another branch defines otherwise.
static bool dependsOnMacro(const Token *Name, SourceSet &Sources) {
  for (const Token *Open = Name->Parent; Open->is("(", "[");
       Open = Open->Parent)
    if (Sources.definitionsOf(Open->Prev->Text).size() > 1)
      return true;
  return false;
}

/// Skipped code reaches a function's static by calling that function.
Examiner::Verdict Examiner::checkLocalInput(const VariableKey &Key) {
  const Token *Variable = Sources.tokenAt(Key.Definition);
  const Token *Body = Variable ? functionBody(Variable) : nullptr;
  if (!Body || !*Body)
    return std::nullopt;
  const Token *Parameters = Body->Prev;
  while (Parameters->is("const", "noexcept", "override"))
    Parameters = Parameters->Prev;
  const Token *Function = Parameters->skipBack();
  if (!Function->isName() || statementHas(Function, {"const", "void"}))
    return std::nullopt;
  Wishes.Names.insert(Function->Text.str());
  if (!Surveyed.Names.count(Function->Text.str()))
    return std::nullopt;
  for (const Token *Name : Sources.occurrences(Function->Text))
    if (Name->Next->is("(") && !isInAssertion(Name) &&
        (!Known.isCompiled(Name->location()) || dependsOnMacro(Name, Sources)))
      return refuse(Obstacle::SkippedInput, Name->location(), Function->Text);
  return std::nullopt;
}

static bool startsExitCode(const Token &Next) {
  return Next.is("atexit", "destructor") ||
         (Next.is("~") && Next.Next->Next->is("(") &&
          Next.Prev->is(";", "{", "}", ":", "::", "virtual"));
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
      if (*Body && !Body->Prev->skipBack()->is("main") && !Judged.count(Body))
        return Place;
      Files.insert(Place->File);
    }
  }
  for (const SourceFile *File : Files)
    for (const Token &Next : File->tokens())
      if (startsExitCode(Next) && !Known.isCompiled(Next.location()))
        return &Next;
  return nullptr;
}

Examiner::Verdict Examiner::outliveSkippedCode(EntityId Id, Rewrite &Plan) {
  const Token *Late =
      Plan.has(Trait::ThreadLocal) ? nullptr : findSkippedUseAtExit(Id, Plan);
  for (Part &Next : Plan.Parts) {
    if (!Late || !Next.IsDefinition || Next.StaysEager)
      continue;
    if (Next.DestructorShows ||
        (Next.MustBeDestroyed && Plan.has(Trait::HasDestructor)))
      return refuse(Obstacle::SkippedExit, Late->location());
    Next.NeverDestroyed = true;
  }
  return std::nullopt;
}

} // namespace firstuse::accessor
