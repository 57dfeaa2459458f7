//===- ExamineAssumptions.cpp - Skipped code and time ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The analysis found that time does not matter to an initializer, or that a
// destructor does nothing to be seen. That must also hold with the branches,
// the macro definitions and the files that this build skips.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/text/Syntax.h"
#include "checks/model/CatalogueList.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

/// How many macros deep skipped definitions are read.
constexpr unsigned MacroDepth = 3;

Examiner::Verdict Examiner::checkAssumptions(const LazyVerdict &Judged,
                                             Part &Made) {
  if (Verdict Refused =
          Made.StaysEager ? std::nullopt : checkTime(Judged.Assumed)) {
    if (!Judged.MayStayEager)
      return Refused;
    Made.StaysEager = true;
  }
  // Built no later than before, it dies no earlier.
  if (Made.StaysEager && !Made.NeverDestroyed)
    return std::nullopt;
  if (const Token *Word = findSkippedSwitch(Judged.Assumed.Silenced);
      Word && !Made.endAsBefore())
    return refuse(Obstacle::SkippedSwitch, Word->location(), Word->Text);
  if (const Token *Word = findSkippedEffect(Judged.Assumed.AtDestruction);
      Word && !Made.endAsBefore())
    return refuse(Obstacle::SkippedDestructor, Word->location(), Word->Text);
  return std::nullopt;
}

Examiner::Verdict Examiner::checkTime(const Assumptions &Assumed) {
  for (StringRef Writer : Assumed.Writers)
    if (const Token *Word = findSkippedWriter(Writer))
      return refuse(Obstacle::SkippedWriter, Word->location(), Writer);
  for (auto [Handle, Input] : Assumed.Handles)
    for (const Token *Word : Sources.occurrences(Handle))
      if (!*Word->Hash && !isDeclared(Word) && !isInAssertion(Word) &&
          Sources.role(Word->File->path()) != FileRole::OthersUnbuilt &&
          isSkipped(*Word))
        return refuse(Obstacle::SkippedInput, Word->location(), Input);
  if (const Token *Word = findSkippedEffect(Assumed.AtBuild))
    return refuse(Obstacle::SkippedInitializer, Word->location(), Word->Text);
  return checkInputs(Assumed.Inputs);
}

/// It asks for the file to be surveyed, so the answer may be provisional.
bool Examiner::isSkipped(const Token &Word) {
  const std::string &Path = Word.File->path();
  if (Sources.role(Path) != FileRole::Built)
    return true;
  if (!Word.File->isConditional(Word.Branch))
    return false;
  Wishes.Samples.insert(Path);
  return Surveyed.Samples.count(Path) && !Known.isCompiled(Word.location());
}

const Token *Examiner::findSkippedWriter(StringRef Writer) {
  auto [Scope, Name] = Writer.rsplit("::");
  for (const Token *Word : Sources.occurrences(Name.empty() ? Writer : Name)) {
    if (Sources.role(Word->File->path()) == FileRole::OthersUnbuilt ||
        (!Name.empty() && !Word->Prev->is("::")))
      continue;
    // No call was seen, so nothing that we parsed expands such a macro.
    if (*Word->macro() ? Word != Word->macro() : isSkipped(*Word))
      return Word;
  }
  return nullptr;
}

/// The names, other than locals, that decide whether a function prints.
static std::set<StringRef> switchesIn(Span Function) {
  static const NameSet Printers = catalogueList("printers");
  std::set<StringRef> Names, Locals;
  for (const Token &Next : Function.tokens()) {
    if (Next.isName() && isDeclared(&Next))
      Locals.insert(Next.Text);
    if (!Next.is("if") || !Next.Next->is("(") || !*Next.Next->Partner)
      continue;
    const Token *First = Next.Next->skip(), *Last = First;
    while (*Last->Next && !Last->is(";", "{"))
      Last = Last->Next;
    // An early return decides on all that follows.
    if (llvm::any_of(Span{First, Last->is("{") ? Last->Partner : Last}.tokens(),
                     [](const Token &Word) {
                       return Word.is("return", "<<") ||
                              Printers.contains(Word.Text);
                     }))
      for (const Token &Word : Span{Next.Next, Next.Next->Partner}.tokens())
        if (Word.isName() && !Word.Next->is("(", "::") &&
            !Locals.count(Word.Text))
          Names.insert(Word.Text);
  }
  return Names;
}

const Token *Examiner::findSkippedSwitch(const std::set<Location> &Functions) {
  for (const Location &Function : Functions)
    if (const Token *Name = Sources.tokenAt(Function);
        Name && !*Name->Hash && *bodyAfter(Name))
      for (StringRef Switch : switchesIn({Name, bodyAfter(Name)->Partner}))
        for (const Token *Word : Sources.occurrences(Switch))
          if ((Word->Next->is("=", "|=", "++") || Word->Prev->is("&", "++")) &&
              (!isDeclared(Word) || Word->File == Name->File) && !*Word->Hash &&
              Sources.role(Word->File->path()) != FileRole::OthersUnbuilt &&
              isSkipped(*Word))
            return Word;
  return nullptr;
}

/// Whether it is an operand that nothing in sight declares, as a library's
/// variable is, or one that a macro makes. Capitals stand for a constant.
static bool isStranger(const Token &Name,
                       llvm::ArrayRef<const Token *> Others) {
  return Name.Text.upper() != Name.Text && !Name.Text.ends_with("_t") &&
         !Name.Next->isName() && !Name.Next->is("<", "{", ">", "&", "*") &&
         !Name.Prev->is("::", "[", "goto") &&
         llvm::none_of(Others, [](const Token *Other) {
           return isDeclared(Other) || Other->Prev->is("using");
         });
}

/// Whether a token may have an effect, or read changing state. \p Around is the
/// definition that it is part of.
bool Examiner::mayDependOnTime(const Token &Skipped, Span Around) {
  if (Skipped.is("asm", "__asm__", "delete") ||
      (Skipped.is("static", "thread_local") &&
       !Skipped.Next->is("const", "constexpr") && scopeOf(&Skipped).InFunction))
    return true;
  if (!Skipped.isName() || Skipped.Next->is("::") || isDeclared(&Skipped))
    return false;
  const std::vector<const Token *> &Others = Sources.occurrences(Skipped.Text);
  if (llvm::any_of(Others, isMutableStatic) &&
      llvm::none_of(Others, [&](const Token *Other) {
        return Around.holds(Other) && Other < &Skipped && isDeclared(Other) &&
               !statementHas(Other, {"static", "extern"});
      }))
    return true;
  // The analysis has checked a function that the parsed code calls too.
  for (const Token *Other : Others)
    if (Around.holds(Other) && !*Other->Hash &&
        Known.isCompiled(Other->location()))
      return false;
  bool IsOwn = llvm::any_of(Others, [](const Token *Other) {
    return isDeclared(Other) && Other->Next->is("(");
  });
  if (Skipped.Prev->is(".", "->"))
    return IsOwn || (Skipped.Next->is("(") &&
                     !Libraries.HarmlessMembers.contains(Skipped.Text));
  std::string Name = llvm::join(qualifiersOf(&Skipped), "::");
  if (!StringRef(Name).starts_with("std") && !Skipped.Next->is("("))
    return Skipped.is("cout", "cerr", "clog", "cin", "errno") ||
           isStranger(Skipped, Others) || (IsOwn && Skipped.Next->is("<")) ||
           (!Skipped.Next->is("&", "*") &&
            llvm::any_of(Others, [](const Token *Other) {
              return definesFunction(Other) &&
                     (Other->Prev->is("~", "::") || scopeOf(Other).InClass);
            }));
  Name += (Name.empty() ? "" : "::") + Skipped.Text.str();
  // An alias stands for its class, and a class for its constructor.
  if (Skipped.is("string", "wstring", "string_view", "size_t") ||
      Skipped.Text.ends_with("_t"))
    return false;
  return IsOwn || (!Skipped.Text.starts_with("__builtin_") &&
                   Libraries.categoryOf(Name) != Category::Pure &&
                   Libraries.categoryOf(Name + "::" + Skipped.Text.str()) !=
                       Category::Pure);
}

/// Whether skipped code makes this name stand for other code of the project's.
bool Examiner::isAliasedOtherwise(const Token &Word, Span Around) {
  auto HasCode = [&](const Token &Target) {
    return Target.isName() && Target.Text != Word.Text &&
           llvm::any_of(Sources.occurrences(Target.Text),
                        [](const Token *Name) {
                          return definesFunction(Name) ||
                                 (Name->Prev->is("namespace") && !*Name->Hash &&
                                  *bodyAfter(Name));
                        });
  };
  if (!Word.isName() || Word.Prev->is(".", "->") ||
      llvm::any_of(Sources.occurrences(Word.Text), [&](const Token *Local) {
        return Around.holds(Local) && isDeclared(Local);
      }))
    return false;
  for (const Token *Alias : Sources.occurrences(Word.Text)) {
    bool IsAlias =
        Alias->Next->is("=")
            ? Alias->Prev->is("using", "namespace", "auto")
            : Alias->Next->is(";") && statementHas(Alias, {"typedef", "using"});
    if (!IsAlias || *Alias->Hash ||
        Sources.role(Alias->File->path()) != FileRole::Built ||
        !Alias->File->isConditional(Alias->Branch) ||
        scopeOf(Alias).InFunction ||
        !canMeet(Word.File->path(), Alias->File->path(), Known, Sources) ||
        !isSkipped(*Alias))
      continue;
    for (const Token *At = statementStart(Alias); *At && !At->is(";");
         At = At->Next)
      if (!At->Next->is("::") && HasCode(*At))
        return true;
  }
  return false;
}

/// Looks at the skipped parts of \p Code, and of the macros that it expands.
/// \p AllSkipped says that skipped code expands it.
const Token *Examiner::findSkippedEffect(Span Code, bool AllSkipped,
                                         unsigned Depth) {
  for (const Token &Word : Code.tokens()) {
    if (Word.Hash != Code.First->Hash || !Word.isWord() ||
        isMacroParameter(&Word) ||
        (isAssertionName(Word.Text) &&
         (Word.Text.upper() == Word.Text || Word.is("assert"))) ||
        isInAssertion(&Word))
      continue;
    bool IsSkipped = AllSkipped || isSkipped(Word);
    std::vector<const Token *> Macros = Sources.definitionsOf(Word.Text);
    if (Macros.empty() && (IsSkipped ? mayDependOnTime(Word, Code)
                                     : isAliasedOtherwise(Word, Code)))
      return &Word;
    for (const Token *Macro : Macros) {
      const Token *Parameters = macroParameters(Macro);
      Span Body{*Parameters ? Parameters->skip() : Macro->Next, Macro};
      while (*Body.Last->Next)
        Body.Last = Body.Last->Next;
      if (Depth < MacroDepth && *Body.First &&
          canMeet(Word.File->path(), Macro->File->path(), Known, Sources) &&
          findSkippedEffect(Body, IsSkipped, Depth + 1))
        return &Word;
    }
  }
  return nullptr;
}

const Token *Examiner::findSkippedEffect(const std::set<Location> &Functions) {
  for (const Location &Function : Functions) {
    const Token *Name = Sources.tokenAt(Function);
    if (!Name || *Name->Hash)
      continue;
    // Another configuration may have another definition.
    std::vector<const Token *> Definitions{Name};
    if (Name->isName())
      for (const Token *Other : Sources.occurrences(Name->Text))
        if (Other != Name && Other->Next->is("(") && !*Other->Hash &&
            mayBeSkipped(*Other) && !scopeOf(Other).InFunction &&
            fullScopeOf(Other) == fullScopeOf(Name) &&
            (Other->File == Name->File || !statementHas(Other, {"static"})))
          Definitions.push_back(Other);
    for (const Token *Each : Definitions)
      if (*bodyAfter(Each))
        if (const Token *Word = findSkippedEffect(
                {Each->Next, bodyAfter(Each)->Partner}, /*AllSkipped=*/false))
          return Word;
  }
  return nullptr;
}

Examiner::Verdict Examiner::checkSkippedInitializers(Rewrite &Plan) {
  for (Part &Next : Plan.Parts) {
    Span Code = Next.Syntax.Initializer;
    const Token *Word = nullptr;
    for (const Token &Each : Code.tokens())
      if (Each.Text == Plan.Subject->Name && !*Each.Hash &&
          !Known.isCompiled(Each.location()))
        Word = &Each;
    if (!Word && Code && !Next.StaysEager && !Next.IsConstant) {
      Word = findSkippedEffect(Code, /*AllSkipped=*/false);
      Next.StaysEager = Word && Next.MayStayEager;
      if (Next.StaysEager)
        continue;
    }
    if (Word)
      return refuse(Obstacle::SkippedInitializer, Word->location(), Word->Text);
  }
  return std::nullopt;
}

/// The analysis has seen only the templates that this build instantiates.
const Token *Examiner::findTemplateWriter(const VariableKey &Input) {
  std::optional<EntityId> Id = Known.find(Input);
  if (!Id)
    return nullptr;
  for (const Use &Found : Known.entities()[*Id].Uses)
    if (const Token *Name = Sources.tokenAt(Found.Site);
        Name && Found.IsEvaluated && !Found.IsCertain &&
        (Name->Prev->is("++", "--", "&") ||
         Name->Next->is("++", "--", ".", "[") ||
         (Name->Next->Text.ends_with("=") &&
          !Name->Next->is("==", "!=", "<=", ">="))))
      return Name;
  return nullptr;
}

Examiner::Verdict Examiner::checkInputs(llvm::ArrayRef<VariableKey> Inputs) {
  for (const VariableKey &Key : Inputs) {
    Wishes.add(Key);
    if (std::optional<EntityId> Id = Known.find(Key);
        Id && Surveyed.Variables.count(Key))
      for (MentionKind Kind : {MentionKind::Use, MentionKind::Obstacle})
        for (const UnparsedMention *Next : unparsed(*Id, Kind))
          if (!isInAssertion(Next->Where))
            return refuse(Obstacle::SkippedInput, Next->Where->location(),
                          Key.Name);
    if (const Token *Word = findTemplateWriter(Key))
      return refuse(Obstacle::SkippedInput, Word->location(), Key.Name);
    if (Verdict Refused = checkLocalInput(Key))
      return Refused;
  }
  return std::nullopt;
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
  for (const Token *Name : Sources.occurrences(Function->Text))
    if (Name->Next->is("(") && !isInAssertion(Name) &&
        (isSkipped(*Name) || dependsOnMacro(Name, Sources)))
      return refuse(Obstacle::SkippedInput, Name->location(), Function->Text);
  return std::nullopt;
}

} // namespace firstuse::accessor
