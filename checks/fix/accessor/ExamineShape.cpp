//===- ExamineShape.cpp - The form that an accessor takes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

static bool hasDirective(Span Tokens) {
  return llvm::any_of(Tokens.tokens(), [&](const Token &Next) {
    return Next.Hash != Tokens.First->Hash;
  });
}

/// Whether a macro in this list may give another number of elements.
static bool hasConditionalElement(Span List, SourceSet &Sources) {
  return llvm::any_of(List.tokens(), [&](const Token &Next) {
    return Next.isName() &&
           (Next.Parent == List.First->Parent ||
            Next.Parent->Parent == List.First->Parent) &&
           isConditionalMacro(Next.Text, Sources);
  });
}

static bool isBlank(const Token *From, const Token *To) {
  return From->File->text().slice(From->End, To->Offset).trim().empty();
}

/// Whether some configuration declares one of its names in another scope.
static bool mayBeShadowed(Span Code) {
  for (const Token &Word : Code.tokens())
    if (Word.isName() && !Word.Prev->is("::", ".", "->"))
      for (const Token *Other : Word.File->project()->occurrences(Word.Text))
        if (Other->File->isConditional(Other->Branch) && isDeclared(Other) &&
            !localScopeEnd(Other) && scopeOf(Other).Path != scopeOf(&Word).Path)
          return true;
  return false;
}

/// The '{' of a getter that is the variable's only use, so that the variable
/// can become its local static.
static const Token *findGetter(const Rewrite &Plan) {
  const Entity &Subject = *Plan.Subject;
  if (Plan.Calls.size() != 1 || Subject.Uses.size() != 1 ||
      !Subject.Uses[0].InPlainFunction || Plan.Partners.size() > 1 ||
      Subject.has(Trait::ThreadLocal) ||
      (Subject.has(Trait::Member) && !Subject.has(Trait::Private)))
    return nullptr;
  const Token *Name = Plan.Calls[0].Name.First;
  const Token *Return = Name->Prev->is("&") ? Name->Prev->Prev : Name->Prev;
  const Token *Open = Return->Prev, *Close = Name->Next->Next;
  if (*Name->Hash || !Return->is("return") || !Open->is("{") ||
      Open->Partner != Close || !isBlank(Open, Return) ||
      !isBlank(Name->Next, Close) || Plan.Calls[0].Placeholder ||
      scopeOf(Open).InFunction)
    return nullptr;

  unsigned Definitions = 0;
  for (const Part &Next : Plan.Parts) {
    const Statement &Syntax = Next.Syntax;
    const Token *First = Syntax.Whole.First, *Last = Syntax.Whole.Last;
    // Every declaration must be removable, without leaving an empty namespace.
    if ((!Next.IsDefinition && !Next.InClass) || Next.StaysEager ||
        Next.NeedsStreams || Next.TypeIsHidden || Syntax.OptionalKeyword ||
        Syntax.Class || *First->Hash ||
        Syntax.Declarator.First != Syntax.Declarators.First ||
        Syntax.Declarator.Last->Next != Last || !First->StartsLine ||
        (*Last->Next && !Last->Next->StartsLine) ||
        (First->Prev->is("{") && Last->Next->is("}")))
      return nullptr;
    if (!Next.IsDefinition)
      continue;
    if (++Definitions > 1 || First->File != Name->File ||
        First->Branch != Name->Branch ||
        (!Next.InClass && hasDirective({Last, Name}) && Syntax.Initializer) ||
        mayBeShadowed(Syntax.Initializer))
      return nullptr;
  }
  return Open;
}

static std::optional<Refusal> checkNeverDestroyed(const Rewrite &Plan,
                                                  const Part &Definition) {
  const Statement &Syntax = Definition.Syntax;
  auto Cannot = [&](StringRef Kind) {
    return refuse(Obstacle::CannotOutlive, Syntax.Name.First->location(), Kind);
  };
  if (Plan.has(Trait::ExtendsTemporary))
    return Cannot("it keeps a temporary alive");
  if (Plan.has(Trait::ThreadLocal) && !Plan.has(Trait::Local))
    return Cannot("each thread would then leak its copy");
  if (Plan.has(Trait::Array) && Syntax.Initializer &&
      Syntax.Initializer.First->is("("))
    return Cannot("it is an array with a parenthesized initializer");
  bool NeedsType = Plan.NeedsOwnStorage || hasDirective(Syntax.Initializer);
  if (Plan.has(Trait::Deduced) && NeedsType &&
      Plan.Subject->DeducedType.empty())
    return Cannot("its type has no name");
  bool HasBraces =
      Syntax.Initializer && (Syntax.Initializer.First->Next->is("{") ||
                             Syntax.Initializer.First->isName());
  if (Plan.Subject->Standard < 2011 &&
      (hasDirective(Syntax.Initializer) || Plan.has(Trait::OverAligned) ||
       HasBraces || Plan.has(Trait::Array) ||
       Plan.has(Trait::NeedsCopyInitialization)))
    return Cannot("that takes C++11 for this declaration");
  return std::nullopt;
}

/// "g_all_names" and "kAllNames" give "AllNames".
static std::string toClassName(StringRef Name) {
  if (Name.size() > 2 &&
      (Name[1] == '_' || (Name[0] == 'k' && llvm::isUpper(Name[1]))))
    Name = Name.drop_front();
  std::string Result;
  for (StringRef Word : llvm::split(Name, '_'))
    Result +=
        Word.take_front().upper() +
        (Word.upper() == Word ? Word.substr(1).lower() : Word.substr(1).str());
  return Result.empty() || llvm::isDigit(Result.front()) ? "Static" + Result
                                                         : Result;
}

static std::string freshStem(const std::string &Stem,
                             llvm::ArrayRef<StringRef> Endings,
                             const SourceSet &Sources,
                             const std::set<std::string> &Added) {
  for (unsigned Count = 1;; ++Count) {
    std::string Numbered = Count == 1 ? Stem : Stem + llvm::utostr(Count);
    if (!Added.count(Numbered) && llvm::all_of(Endings, [&](StringRef Ending) {
          return Sources.filesSpelling(Numbered + Ending.str()).empty();
        }))
      return Numbered;
  }
}

/// To build a member at load, the fix adds another member that calls the
/// accessor. Its class must declare that.
static std::optional<Refusal> planEagerness(Rewrite &Plan) {
  if (llvm::none_of(Plan.Parts,
                    [](const Part &Next) { return Next.StaysEager; }))
    return std::nullopt;
  if (Plan.has(Trait::Template) || Plan.has(Trait::ThreadLocal) ||
      (Plan.has(Trait::Templated) && Plan.Parts.size() > 2))
    return refuse(Obstacle::CannotStayEager, std::nullopt);
  if (Plan.has(Trait::NotPublic) || Plan.has(Trait::Templated))
    for (Part &Next : Plan.Parts)
      Next.StaysEager = !Next.IsConstant;
  return std::nullopt;
}

/// Whether every configuration that compiles \p Definition also has this use.
static bool isAlwaysUsed(const Use &Found, const Token *Definition,
                         SourceSet &Sources) {
  const Token *Used = Sources.tokenAt(Found.Expansion);
  // Such a statement may be discarded.
  auto Chooses = [](const Token &Next) {
    return Next.is("constexpr") && Next.Prev->is("if");
  };
  return Found.IsCertain && Used && Used->File == Definition->File &&
         (!*functionBody(Used) ||
          llvm::none_of(Span{functionBody(Used), Used}.tokens(), Chooses)) &&
         Used->File->branchHolds(Used->Branch, Definition->Branch) &&
         llvm::none_of(Found.Macros, [&](StringRef Macro) {
           return mayDropArguments(Macro, Sources);
         });
}

/// The project's macro, if that is how the class around a member is exported.
static std::string visibilityFor(const Token *Name, SourceSet &Sources) {
  if (scopeOf(Name).InClass)
    for (const Token *At = statementStart(Name->Parent);
         At != Name->Parent && *At; At = At->Next)
      if (MacroWords All = expansionOf(At->Text, Sources);
          All.count("\"default\"") && !At->Next->is("(") &&
          !hasAny(All, {"class", "struct", "__type_visibility__"}))
        return At->Text.str();
  return "[[gnu::visibility(\"default\")]]";
}

Examiner::Verdict Examiner::planVisibility(Rewrite &Plan) {
  if (!Plan.has(Trait::InheritsExport) ||
      !(Plan.has(Trait::Inline) || Plan.has(Trait::Template)) ||
      Plan.has(Trait::Local) || Moving.count(Plan.Subject->key()))
    return std::nullopt;
  // Windows takes neither the attribute, nor the macro on such a member.
  const Token *Name = Plan.Parts[0].Syntax.Name.First;
  if (llvm::none_of(Sources.occurrences("dllexport"), [&](const Token *Word) {
        return *Word->macro() &&
               canMeet(Name->File->path(), Word->File->path(), Known, Sources);
      }))
    Plan.Visibility = visibilityFor(Name, Sources);
  else if (Plan.has(Trait::HidesInlines))
    return refuse(Obstacle::HiddenInline, Name->location());
  return std::nullopt;
}

/// Whether an `if` on the variable hides the call of a function that some
/// configuration lacks. Without optimization, only a constant drops the call.
static bool guardsMissingCall(const Rewrite &Plan, SourceSet &Sources) {
  auto MayBeMissing = [&](const Token &Callee) {
    if (!Callee.isName() || !Callee.Next->is("("))
      return false;
    auto Definitions = llvm::make_filter_range(Sources.occurrences(Callee.Text),
                                               definesFunction);
    return !Definitions.empty() &&
           llvm::all_of(Definitions, [](const Token *Name) {
             return Name->File->isConditional(Name->Branch);
           });
  };
  return llvm::any_of(Plan.Calls, [&](const Call &Made) {
    const Token *Open = Made.Name.First->Parent, *Last = Open->Partner;
    if (!Open->Prev->is("if") || !*Last)
      return false;
    while (*Last->Next && (!Last->is(";", "}") || Last->Next->is("else")))
      Last = Last->Next->opens() && *Last->Next->Partner ? Last->Next->Partner
                                                         : Last->Next;
    return llvm::any_of(Span{Open, Last}.tokens(), MayBeMissing);
  });
}

Examiner::Verdict Examiner::chooseShape(Rewrite &Plan) {
  const Entity &Subject = *Plan.Subject;
  Plan.FreshName =
      freshStem(StringRef(Subject.Name).rtrim('_').str(),
                {"_at_load", "_instance", "_constant", "_storage", "_holder"},
                Sources, AddedNames);
  Plan.FreshClassName =
      freshStem(toClassName(Subject.Name), {"Data", "Entry", "Holder"}, Sources,
                AddedNames);
  // A function that returns "auto" must be defined before any use. That fails
  // for a use in its class or in its own initializer.
  bool CanDeduce = Subject.Standard >= 2014 &&
                   !Subject.has(Trait::Specialized) &&
                   !Moving.count(Subject.key());
  for (const Part &Next : Plan.Parts) {
    CanDeduce &= Next.IsDefinition && !Next.InClass;
    for (const Call &Made : Plan.Calls)
      CanDeduce &= !Next.Syntax.Whole.holds(Made.Name.First);
  }
  Plan.ReturnsAuto =
      CanDeduce && (Subject.has(Trait::Deduced) || Plan.Parts[0].Syntax.Suffix);
  // An object that may have to stay eager needs an accessor of its own.
  bool MayEndAsBefore = Plan.Parts.back().NeverDestroyed &&
                        Plan.Parts.back().MayEndAsBefore &&
                        (Subject.Standard < 2011 || Subject.has(Trait::Array) ||
                         Subject.has(Trait::ExtendsTemporary));
  Plan.Getter = Moving.count(Subject.key()) || MayEndAsBefore
                    ? nullptr
                    : findGetter(Plan);
  bool NeedsReturnType =
      !Plan.ReturnsAuto && !Plan.Getter && !Subject.has(Trait::Local);
  // A type that was deduced may be one that this place has no access to.
  StringRef Deduced = NeedsReturnType ? StringRef(Subject.DeducedType) : "";
  if (!Front.verifies() && (Subject.has(Trait::Specialized) ||
                            Deduced.count("::") != Deduced.count("std::")))
    return refuse(Obstacle::OtherFiles, std::nullopt);

  unsigned Definitions = llvm::count_if(
      Plan.Parts, [](const Part &Next) { return Next.IsDefinition; });
  for (Part &Next : Plan.Parts) {
    const Statement &Syntax = Next.Syntax;
    const Token *Name = Syntax.Name.First;
    if (Next.IsConstant) {
      // Before C++17, a member needs a definition if a reference binds to it.
      if ((Next.InClass && Subject.Standard < 2017 &&
           !Plan.returnsValue(Next)) ||
          guardsMissingCall(Plan, Sources))
        return refuse(Obstacle::SkippedDeclaration, Name->location());
      continue;
    }
    if (*Name->Hash && Plan.IsNoexcept)
      return refuse(Obstacle::DeclaredTypeUse, Name->location(), "noexcept");
    // An object without a destructor needs no help to stay alive.
    Next.NeverDestroyed &=
        Subject.has(Trait::ExtendsTemporary) ||
        (Subject.has(Trait::HasDestructor) && !Subject.has(Trait::Reference));
    if (Next.NeverDestroyed || (*Name->Hash && Next.IsDefinition))
      Plan.NeedsOwnStorage = Subject.has(Trait::NeedsOwnStorage) ||
                             !allocators().empty() || hasConditionalField(Next);
    if (Next.NeverDestroyed)
      if (Verdict Refused = checkNeverDestroyed(Plan, Next);
          Refused && !Next.endAsBefore())
        return Refused;
    // The keyword moves with the object, and may make that const.
    if (Syntax.OptionalKeyword &&
        (!Next.IsDefinition || Next.NeverDestroyed ||
         Syntax.Declarator.First != Syntax.Declarators.First ||
         Syntax.Declarator.Last != Syntax.Declarators.Last ||
         !(Plan.ReturnsAuto || Subject.has(Trait::Const))))
      return refuse(Obstacle::UnusualDeclaration, Name->location());
    bool IsBoundUnsure = Subject.Bound == 0 || Definitions > 1 || *Name->Hash ||
                         Subject.has(Trait::Templated) ||
                         hasDirective(Syntax.Initializer) ||
                         hasConditionalElement(Syntax.Initializer, Sources);
    bool BoundIsMissing = llvm::any_of(Plan.Parts, [](const Part &Other) {
      return Other.Syntax.lacksBound();
    });
    if ((BoundIsMissing && Next.IsDefinition && IsBoundUnsure &&
         (NeedsReturnType || (Next.NeverDestroyed && !Next.endAsBefore()))) ||
        (NeedsReturnType && Subject.has(Trait::Deduced) &&
         (Subject.DeducedType.empty() || *Name->Hash ||
          hasConditionalType(Syntax.Initializer.tokens(), Sources))))
      return refuse(Obstacle::UnspellableType, Name->location());
    Next.MayBeUnused = llvm::none_of(Subject.Uses, [&](const Use &Found) {
      return isAlwaysUsed(Found, Name, Sources);
    });
  }
  // Two files may meet in a unity build.
  if (llvm::any_of(Plan.Parts,
                   [](const Part &Next) { return Next.StaysEager; }))
    AddedNames.insert(Plan.FreshName);
  if (Plan.Parts[0].Syntax.Class)
    AddedNames.insert(Plan.FreshClassName);
  Plan.NeedsPrototype =
      !Subject.has(Trait::Internal) && !Subject.has(Trait::Inline) &&
      !Subject.has(Trait::Member) && !Subject.has(Trait::Templated) &&
      llvm::all_of(Plan.Parts, [&](const Part &Next) {
        return Next.InFunction ||
               (Next.IsDefinition &&
                Front.wantsPrototypes(Next.Syntax.Name.First->File->path()));
      });
  if (Verdict Refused = planVisibility(Plan))
    return Refused;
  return planEagerness(Plan);
}

} // namespace firstuse::accessor
