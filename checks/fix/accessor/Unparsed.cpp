//===- Unparsed.cpp - The mentions that no AST shows ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Unparsed.h"
#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

Expansions findExpansions(const Token *Macro, const ProgramUses &Known,
                          SourceSet &Sources) {
  Expansions Found;
  llvm::SetVector<const Token *> Macros;
  Macros.insert(Macro);
  for (size_t I = 0; I < Macros.size(); ++I)
    for (const Token *Name : Sources.occurrences(Macros[I]->Text)) {
      if (Name == Macros[I] ||
          !canMeet(Name->File->path(), Macro->File->path(), Known, Sources))
        continue;
      if (!*Name->Hash)
        Found.Places.push_back(Name);
      else if (Name == Name->macro())
        Found.IsAmbiguous |= !Known.isCompiled(Name->location());
      else if (*Name->macro())
        Macros.insert(Name->macro());
    }
  return Found;
}

/// The parameter of \p Macro that takes the argument which holds \p Inside.
static StringRef parameterFor(const Token *Inside, const Token *Macro) {
  const Token *Parameter = macroParameters(Macro)->Next;
  for (const Token *At = Inside->Parent->Next; At->Offset < Inside->Offset;
       At = At->skip())
    if (At->is(",") && Parameter->Next->is(","))
      Parameter = Parameter->Next->Next;
  return Parameter->is("...") ? "__VA_ARGS__" : Parameter->Text;
}

/// Whether it is the argument of a macro that declares it, as FOR_EACH does.
static bool isDeclaredByMacro(const Token *Name, SourceSet &Sources) {
  if (!Name->Parent->is("(") || !Name->Prev->is("(", ",") ||
      !Name->Next->is(")", ","))
    return false;
  for (const Token *Macro : Sources.definitionsOf(Name->Parent->Prev->Text))
    for (const Token *At = macroParameters(Macro)->skip(); *At; At = At->Next)
      if (At->Text == parameterFor(Name, Macro) && isDeclared(At))
        return true;
  return false;
}

/// Whether it is the call of a member in an unevaluated operand, which is how a
/// template asks whether a class has such a function.
static bool isProbe(const Token *Name) {
  return Name->Prev->is("::", ".", "->") && Name->Next->is("(") &&
         Name->Next->Next->is(")") && isUnevaluated(Name);
}

static bool isExplicitInstantiation(const Token *Name) {
  const Token *First = statementStart(Name);
  if (First->is("extern"))
    First = First->Next;
  return First->is("template") && !First->Next->is("<") && isDeclared(Name);
}

static bool reportsFailure(StringRef Macro, SourceSet &Sources) {
  return llvm::any_of(expansionOf(Macro, Sources), isFailureWord);
}

namespace {
class Search {

public:
  Search(StringRef Name, const ProgramUses &Known, SourceSet &Sources)
      : Name(Name), Known(Known), Sources(Sources),
        Names(Name, Known, Sources) {}

  std::vector<UnparsedMention> run() {
    // Definitions come first, since "extern" may refer to one of them.
    for (bool Externs : {false, true})
      for (const Token *Next : Names.tokens())
        if (statementHas(Next, {"extern"}) == Externs)
          readDeclaration(Next);
    for (const Token *Next : Names.tokens()) {
      if (Declarations.count(Next))
        continue;
      if (*Next->Hash)
        readDirective(Next);
      else
        readCode(Next);
      readQuotes(Next);
    }
    findPastes();
    findStrings();
    return std::move(Found);
  }

private:
  void object(const Token *Where, std::set<EntityId> Entities, Obstacle Cause,
              StringRef Detail = "") {
    Found.push_back(
        {MentionKind::Obstacle, Where, std::move(Entities), Cause, Detail});
  }

  void record(MentionKind Kind, const Token *Where, Answer Means) {
    if (Means.InDoubt)
      object(Where, Means.Entities,
             Means.IsShadowed ? Obstacle::ConditionalShadow
                              : Obstacle::UnexplainedToken);
    else
      Found.push_back({Kind, Where, std::move(Means.Entities)});
  }

  /// Those that any file can declare.
  std::set<EntityId> externalEntities() const {
    std::set<EntityId> All;
    for (auto [Id, Subject] : llvm::enumerate(Known.entities()))
      if (Subject.Name == Name && !Subject.LinkName.empty() &&
          !Subject.has(Trait::Member))
        All.insert(Id);
    return All;
  }

  void readDeclaration(const Token *Next);
  void readCode(const Token *Next);
  void readDirective(const Token *Next);
  void readMacroBody(const Token *Next);
  void readQuotes(const Token *Next);
  const Token *quoteOf(const Token *Argument, bool IsParsed, unsigned Depth);
  void findPastes();
  void findStrings();

  StringRef Name;
  const ProgramUses &Known;
  SourceSet &Sources;
  Lookup Names;
  std::set<const Token *> Declarations;
  std::vector<UnparsedMention> Found;
};
} // namespace

void Search::readDeclaration(const Token *Next) {
  const TokenMeaning &Means = Known.site(Next->location());
  if (*Next->Hash || !Means.Uses.empty() || Means.IsDependent ||
      !isDeclared(Next))
    return;
  Declarations.insert(Next);
  // The AST has no node for the explicit instantiation of a variable.
  if (Means.isExplained() && !isExplicitInstantiation(Next))
    return;
  if (!localScopeEnd(Next) || statementHas(Next, {"extern"}))
    record(MentionKind::Declaration, Next, Names.declare(Next));
}

void Search::readCode(const Token *Next) {
  const TokenMeaning &Parsed = Known.site(Next->location());
  if (qualifierStart(Next)->Prev->is("using"))
    return;
  // The test may also pass the member on, to something that calls it.
  if ((isProbe(Next) && (Parsed.IsDependent || !Parsed.isExplained())) ||
      (Parsed.IsDependent && Parsed.IsOther && Parsed.Uses.empty() &&
       Next->Prev->is("::") && isUnevaluated(Next)))
    object(Next, Names.detectableAt(Next), Obstacle::Detected);
  if (!Parsed.isExplained()) {
    Answer Means = Names.resolve(Next, Next);
    if (isDeclaredByMacro(Next, Sources)) {
      Means.InDoubt = true;
      if (hasAny(expansionOf(Next->Parent->Prev->Text, Sources), {"extern"}))
        Means.Entities.merge(externalEntities());
    }
    record(MentionKind::Use, Next, std::move(Means));
  } else if (!Next->Prev->is(".", "->", "::")) {
    if (Answer Means = Names.resolve(Next, Next); Means.IsShadowed)
      record(MentionKind::Use, Next, std::move(Means));
  } else if (!Parsed.Uses.empty() &&
             Names.mayMeanTwin(Next, Parsed.IsDependent)) {
    object(Next, Parsed.Uses, Obstacle::SharedSpelling);
  }
}

void Search::readDirective(const Token *Next) {
  const Token *Directive = Next->Hash->Next;
  if (Directive->is("pragma")) {
    if (!Directive->Next->is("region", "endregion", "mark"))
      object(Next, Names.resolve(Next, Next).Entities, Obstacle::Pragma);
  } else if (Next == Next->macro()) {
    if (*macroParameters(Next))
      Found.push_back(
          {MentionKind::MacroNamesake, Next,
           Names.visibleAt(Next->File->tokenAt(Next->File->text().size()))});
    else if (!Known.isCompiled(Next->location()))
      object(Next, Names.visibleAt(Next), Obstacle::NameClash, "a macro");
  } else if (*Next->macro() && !isMacroParameter(Next) &&
             !Next->Prev->is("##") && !Next->Next->is("##") &&
             !qualifierStart(Next)->Prev->is("using")) {
    readMacroBody(Next);
  }
}

/// The token means whatever it does at each place that expands the macro.
void Search::readMacroBody(const Token *Next) {
  if (isProbe(Next))
    object(Next, Names.detectableAt(Next), Obstacle::Detected);
  const TokenMeaning &Parsed = Known.site(Next->location());
  std::vector<const Token *> Places =
      findExpansions(Next->macro(), Known, Sources).Places;
  if (Parsed.isExplained())
    llvm::erase_if(Places, [&](const Token *Place) {
      return Known.isCompiled(Place->location());
    });
  else if (Places.empty())
    Places.push_back(Next->File->tokenAt(Next->File->text().size()));
  if (Parsed.Uses.empty() && isDeclared(Next)) {
    if (statementHas(Next, {"extern"}) || !*Next->Parent)
      for (const Token *Place : Places)
        if (statementHas(Next, {"extern"}) || !scopeOf(Place).InFunction)
          object(Next, Names.visibleAt(Place), Obstacle::SkippedDeclaration);
    return;
  }

  Answer All{Parsed.Uses};
  bool IsOther = Parsed.IsOther;
  for (const Token *Place : Places) {
    Answer Here = Names.resolve(Next, Place);
    IsOther |= Here.Entities.empty();
    All.InDoubt |= Here.InDoubt && !Here.Entities.empty();
    All.Entities.merge(Here.Entities);
  }
  if (Places.empty())
    return;
  if (IsOther)
    object(Next, All.Entities, Obstacle::SharedSpelling);
  else
    record(MentionKind::Use, Next, std::move(All));
}

/// The '#' or "##" that some definition of a macro applies to this argument.
const Token *Search::quoteOf(const Token *Argument, bool IsParsed,
                             unsigned Depth) {
  for (const Token *Inside = Argument; Depth > 0 && *Inside->Parent;
       Inside = Inside->Parent) {
    const Token *Callee = Inside->Parent->Prev;
    if (!Inside->Parent->is("(") || !Callee->isName() ||
        Callee == Callee->macro() ||
        (isAssertionName(Callee->Text) &&
         reportsFailure(Callee->Text, Sources)))
      continue;
    for (const Token *Macro : Sources.definitionsOf(Callee->Text)) {
      // The survey has seen what the definitions in force do.
      bool IsSeen = IsParsed && Known.isCompiled(Macro->location());
      StringRef Parameter = parameterFor(Inside, Macro);
      for (const Token *At = macroParameters(Macro)->skip(); *At;
           At = At->Next) {
        if (At->Text != Parameter)
          continue;
        bool IsWhole = Argument == Inside && Argument->Prev->is("(", ",") &&
                       Argument->Next->is(")", ",");
        if (!IsSeen && (At->Prev->is("#") || (IsWhole && At->Prev->is("##") &&
                                              !At->Prev->Prev->is(","))))
          return At->Prev;
        if (!IsSeen && IsWhole && At->Next->is("##"))
          return At->Next;
        if (const Token *Quote = quoteOf(At, IsSeen, Depth - 1))
          return Quote;
      }
    }
  }
  return nullptr;
}

void Search::readQuotes(const Token *Next) {
  const TokenMeaning &Parsed = Known.site(Next->location());
  std::set<EntityId> Entities = Parsed.Uses;
  if (!Found.empty() && Found.back().Where == Next)
    Entities = Found.back().Entities;
  if (Entities.empty())
    return;
  if (const Token *Quote = quoteOf(Next, Parsed.isExplained(), /*Depth=*/3))
    object(Next, Entities,
           Quote->is("#") ? Obstacle::Stringified : Obstacle::Pasted,
           Quote->macro()->Text);
}

/// In skipped code, a macro may paste the name together from an argument.
void Search::findPastes() {
  for (StringRef Part : Sources.pastedParts(Name))
    for (const Token *Next : Sources.occurrences(Part)) {
      const Token *Paste =
          quoteOf(Next, Known.isCompiled(Next->location()), /*Depth=*/3);
      if (!Paste || !Paste->is("##"))
        continue;
      // The fixed operand must be the rest of the name.
      bool Fits = false;
      for (const Token *At = Paste->macro(); *At; At = At->Next)
        Fits |= (At->Next->is("##") && Name.starts_with(At->Text) &&
                 !isMacroParameter(At)) ||
                (At->Prev->is("##") && Name.ends_with(At->Text) &&
                 !isMacroParameter(At));
      if (!Fits)
        continue;
      // The macro may declare it too.
      std::set<EntityId> Entities = Names.visibleAt(Next);
      Entities.merge(externalEntities());
      object(Next, Entities, Obstacle::Pasted, Paste->macro()->Text);
    }
}

/// dlsym and assembly find a variable by the name of its symbol.
void Search::findStrings() {
  std::set<EntityId> All, Exported, Unmangled;
  for (auto [Id, Subject] : llvm::enumerate(Known.entities())) {
    if (Subject.Name != Name || Subject.has(Trait::Local))
      continue;
    All.insert(Id);
    if (!Subject.has(Trait::Internal))
      Exported.insert(Id);
    if (!Subject.has(Trait::Internal) && Subject.Scope.empty())
      Unmangled.insert(Id);
  }
  std::string Mangled = llvm::utostr(Name.size()) + Name.str();
  auto IsMangled = [&](const Token &Text) {
    return Text.Text.contains("_Z") && Text.Text.contains(Mangled);
  };
  auto NamesSymbol = [&](const Token &Text) {
    return IsMangled(Text) || Text.Text.trim('"') == Name;
  };
  auto Read = [&](StringRef Path, bool LooksUp) {
    for (const Token &Next : Sources.file(Path)->tokens()) {
      if (Next.Kind != TokenKind::String || !Next.Text.contains(Name))
        continue;
      if (statementHas(&Next, {"asm", "__asm", "__asm__"}))
        object(&Next, IsMangled(Next) ? All : Unmangled, Obstacle::NamedAsText,
               "inline assembly");
      else if (LooksUp && NamesSymbol(Next))
        object(&Next, IsMangled(Next) ? Exported : Unmangled,
               Obstacle::NamedAsText, "a string");
    }
  };
  bool LooksUp = false;
  for (StringRef Function : {"dlsym", "dlvsym", "GetProcAddress"})
    for (StringRef Path : Sources.filesSpelling(Function))
      if (!Exported.empty()) {
        LooksUp = true;
        Read(Path, LooksUp);
      }
  for (StringRef Path : Sources.filesSpelling(Name))
    if (LooksUp || llvm::any_of(Names.tokens(), [&](const Token *Next) {
          return Next->File->path() == Path;
        }))
      Read(Path, LooksUp);
  // A label gives its symbol to a declaration with another name.
  for (StringRef Keyword : {"asm", "__asm", "__asm__"})
    if (!Exported.empty())
      for (const Token *Next : Sources.occurrences(Keyword))
        if (const Token *Label = Next->Next->Next;
            Label->Kind == TokenKind::String && NamesSymbol(*Label))
          object(Label, IsMangled(*Label) ? Exported : Unmangled,
                 Obstacle::NamedAsText, "inline assembly");
}

std::vector<UnparsedMention> findUnparsedMentions(StringRef Name,
                                                  const ProgramUses &Known,
                                                  SourceSet &Sources) {
  return Search(Name, Known, Sources).run();
}

} // namespace firstuse::accessor
