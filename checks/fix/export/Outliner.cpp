//===- Outliner.cpp - Moves a function out of a header --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Outliner.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using namespace firstuse::accessor;
using llvm::StringRef;

namespace firstuse::exporter {

EditBuffer &Outliner::bufferOf(const std::string &Path) {
  if (!Edited.contains(Path))
    Edited.add(Path, applyEdits(Sources.text(Path), Earlier[Path]));
  return Buffers.try_emplace(Path, *Edited.file(Path)).first->second;
}

/// A name, or the accessor that the earlier edits have made of it.
const Token *Outliner::locate(const Location &Before) {
  const Token *Old = Sources.tokenAt(Before);
  if (!Old)
    return nullptr;
  const SourceFile &File = bufferOf(Before.File).File;
  unsigned Shift = 0;
  for (const Edit &Next : Earlier[Before.File]) {
    if (Next.Offset > Before.Offset)
      break;
    if (Before.Offset < Next.end()) {
      unsigned Begin = Next.Offset + Shift;
      for (const Token &New : File.tokensIn(Begin, Begin + Next.Text.size()))
        if (New.Text == Old->Text && New.Next->is("(", ")") &&
            !scopeOf(&New).InFunction)
          return &New;
      return nullptr;
    }
    Shift += Next.Text.size() - Next.Length;
  }
  return File.tokenAt(Before.Offset + Shift);
}

/// With the space that follows.
void Outliner::remove(Span Tokens) {
  StringRef Text = Tokens.First->File->text();
  bufferOf(Tokens.First)
      .replace(Tokens.First->Offset,
               Text.find_first_not_of(" \t\r\n", Tokens.Last->End), "");
}

std::string Outliner::use(const ExportMacro &Macro, const Token *Place) {
  EditBuffer &Out = bufferOf(Place);
  if (Macro.Include.empty() ||
      !Included.emplace(Out.File.path(), Macro.Include).second)
    return Macro.Name;
  // Below the last directive of those that open the file.
  unsigned At = Out.File.lineStart(0);
  for (const Token &Next : Out.File.tokens().take_while(
           [](const Token &Next) { return bool(*Next.Hash); }))
    if (Next.Hash == &Next && Next.Next->is("include", "define", "pragma") &&
        Out.File.branchHolds(Next.Branch, Place->Branch))
      At =
          Out.File.text().find('\n', Next.Offset + directiveText(Next).size()) +
          1;
  Out.replace(At, At, Macro.Include + Out.Style.Newline);
  return Macro.Name;
}

/// What marks the declaration for export, if it needs that.
std::string Outliner::exportFor(const Move &Order, const Sharing &AtHome,
                                const Token *First,
                                const Surroundings &Around) {
  if (!Order.Export || AtHome.Marked == Marking::Exported)
    return "";
  // For a DLL, a member of an exported class must not be marked again.
  if (!Around.Classes.empty())
    if (auto Marked = readModifier(Around.Classes.back().First->Prev, Sources);
        Marked && Marked->Kind == ModifierKind::Export)
      return "";
  if (auto Macro = findExportMacro(Sources.tokenAt(*Order.Declarations.begin()),
                                   *Order.Export, Sources))
    return use(*Macro, First);
  // A library that marks nothing and hides nothing exports every function.
  bool IsHidden =
      AtHome.HiddenByDefault || AtHome.Marked == Marking::InHiddenScope;
  return IsHidden && !AtHome.OnWindows ? ExportAttribute.str() : "";
}

/// Turns a definition, or an inline declaration, into a plain declaration.
void Outliner::declare(const FunctionText &Function, const Surroundings &Around,
                       const Move &Order, const std::string &Export) {
  EditBuffer &Out = bufferOf(Function.Whole.First);
  const Token *Mark = Function.Whole.First;
  for (const Modifier &Next : Function.Modifiers)
    if (Next.Tokens.First == Mark && Next.Kind == ModifierKind::Attribute &&
        Export != ExportAttribute)
      Mark = Next.Tokens.Last->Next;
  if (!Export.empty())
    Out.replace(Mark->Offset, Mark->Offset, Export + " ");
  for (const Modifier &Next : Function.Modifiers) {
    bool KeepsStatic = Next.SaysStatic && !Around.Classes.empty();
    if (Next.Kind == ModifierKind::Inline && KeepsStatic)
      Out.replace(Next.Tokens.First->Offset, Next.Tokens.Last->End, "static");
    else if (Next.Kind == ModifierKind::Inline ||
             (Next.Kind == ModifierKind::Static && !KeepsStatic))
      remove(Next.Tokens);
  }
  if (!Order.Facts->DeducedResult.empty()) {
    Out.replace(Function.Type.front()->Offset,
                Function.Declarator.First->Offset, spellResult(*Order.Facts));
    if (Function.Suffix)
      Out.replace(Function.Suffix.First->Prev->End, Function.Suffix.Last->End,
                  "");
  }
  if (const Token *Last = Function.Body.Last)
    Out.replace(Function.Body.First->Prev->End,
                (Last->Next->is(";") ? Last->Next : Last)->End, ";");
}

void Outliner::keepInline(const FunctionText &Function) {
  const Token *Type = Function.Type.front();
  for (const Modifier &Next : Function.Modifiers)
    if (Next.Kind == ModifierKind::Inline || Next.Kind == ModifierKind::Static)
      remove(Next.Tokens);
  bufferOf(Type).replace(Type->Offset, Type->Offset, "inline ");
}

/// A macro in \p Tokens that may mean something else at the end of a source.
static const Token *findUnsteadyMacro(Span Tokens, SourceSet &Sources) {
  for (const Token &Word : Tokens.tokens()) {
    if (!Word.isName() || Sources.definitionsOf(Word.Text).empty())
      continue;
    const std::string &Header = Word.File->path();
    for (const Token *Other : Sources.occurrences(Word.Text)) {
      const std::string &Path = Other->File->path();
      bool Changes =
          Other->macro() == Other || (*Other->Hash && Other->Prev->is("undef"));
      if (Changes &&
          (Path == Header ? Other->Prev->is("undef") &&
                                llvm::none_of(Sources.definitionsOf(Word.Text),
                                              [&](const Token *Again) {
                                                return Again->File ==
                                                           Other->File &&
                                                       Again > Other;
                                              })
                          : isMainFileName(Path) &&
                                Sources.includes(Path, Header, Other->Offset)))
        return &Word;
    }
  }
  return nullptr;
}

static const Token *findUnsteadyMacro(Span Whole, const Surroundings &Around,
                                      SourceSet &Sources) {
  const Token *Macro = findUnsteadyMacro(Whole, Sources);
  for (const Conditional &Next : Around.Conditions)
    for (const Token *Hash : Next)
      if (!Macro)
        Macro = findUnsteadyMacro(
            {Hash, Hash->File->tokenAt(Hash->Offset +
                                       directiveText(*Hash).size() - 1)},
            Sources);
  return Macro;
}

static std::optional<Refusal> checkMovable(const FunctionText &Function,
                                           const Surroundings &Around,
                                           SourceSet &Sources) {
  for (const Modifier &Next : Function.Modifiers)
    if (Next.Kind == ModifierKind::NeedsBody)
      return refuse(Obstacle::NeedsBody, std::nullopt, textOf(Next.Tokens));
  if (const Token *Macro = findUnsteadyMacro(Function.Whole, Around, Sources))
    return refuse(Obstacle::UnsteadyMacro, std::nullopt, Macro->Text);
  return std::nullopt;
}

/// Whether a macro that the user can set names one of its namespaces.
static bool hasConditionalScope(StringRef Name, SourceSet &Sources) {
  return llvm::any_of(llvm::split(Name, "::"), [&](StringRef Scope) {
    return llvm::any_of(Sources.occurrences(Scope), [](const Token *Word) {
      return *Word->macro() && Word->Prev == Word->macro() && !*Word->Next &&
             Word->File->isConditional(Word->Branch);
    });
  });
}

bool Outliner::isSteady(Span Whole, const Surroundings &Around,
                        StringRef Name) {
  return !findUnsteadyMacro(Whole, Around, Sources) &&
         !hasConditionalScope(Name, Sources);
}

/// Another configuration's definition of the function, or of one that it would
/// merge with once it has external linkage.
static const Token *findUnparsedTwin(const Move &Order, SourceSet &Sources) {
  const Token *Own = Sources.tokenAt(*Order.Declarations.begin());
  for (const Token *Name : Sources.occurrences(Own->Text)) {
    bool MayBeUnparsed =
        Sources.role(Name->File->path()) == FileRole::Unbuilt ||
        Name->File->isConditional(Name->Branch);
    if (!MayBeUnparsed || Order.Declarations.count(Name->location()) ||
        !definesFunction(Name) || fullScopeOf(Name) != fullScopeOf(Own))
      continue;
    // With one declaration, each branch keeps a whole function of its own.
    if (Name->File == Own->File
            ? Order.Declarations.size() > 1
            : Order.Facts->PerFile && !statementHas(Name, {"static"}) &&
                  !scopeOf(Name).InUnnamedNamespace)
      return Name;
  }
  return nullptr;
}

/// Whether a definition can be removed without leaving a declaration. A member
/// cannot be declared again outside its class.
static bool isRedundant(const FunctionText &Definition,
                        const FunctionText &First) {
  const Token *Start = Definition.Whole.First, *Earlier = First.Whole.First;
  if (textOf(Definition.Declarator).contains("::"))
    return true;
  return Earlier->File == Start->File && Earlier < Start &&
         Start->File->branchHolds(Earlier->Branch, Start->Branch) &&
         !textOf(Definition.Parameters).contains('=') &&
         Start->File->text()
             .slice(Start[-1].End, Start->Offset)
             .trim()
             .empty() &&
         !Definition.has(ModifierKind::Attribute) &&
         !Definition.has(ModifierKind::Export);
}

std::optional<Refusal> Outliner::move(const Move &Order) {
  struct Declared {
    FunctionText Text;
    Surroundings Around;
  };
  std::vector<Declared> All;
  std::optional<size_t> Defining;
  for (const Location &Where : Order.Declarations) {

    const Token *Name = locate(Where);
    // A function may hold several statics.
    if (Name && !Done.insert(Name).second)
      return std::nullopt;
    std::optional<FunctionText> Text;
    std::optional<Surroundings> Around;
    if (Name &&
        Sources.definitionsOf(Name->Text).empty() == !Name->Next->is(")"))
      Text = readFunction(Name, Sources);
    if (Text)
      Around = surroundingsOf(Text->Whole.First);
    if (!Around || (Text->Body && Defining))
      return refuse(Obstacle::UnusualDeclaration, Where);
    if (Text->Body)
      Defining = All.size();
    All.push_back({std::move(*Text), std::move(*Around)});
  }
  if (!Defining)
    return refuse(Obstacle::UnusualDeclaration, std::nullopt);
  const auto &[Function, Around] = All[*Defining];
  if (statementStart(Function.Whole.First)->is("template"))
    return refuse(Obstacle::UnusualDeclaration, std::nullopt);
  if (const Token *Twin = findUnparsedTwin(Order, Sources))
    return refuse(Obstacle::SkippedDeclaration, Twin->location());
  std::optional<Refusal> Refused;
  for (const Declared &Next : All)
    if (!Refused)
      Refused = checkMovable(Next.Text, Next.Around, Sources);
  for (const Location &Type : Order.LocalTypes)
    if (!Refused)
      Refused = giveLinkage(Type);
  if (Refused)
    return Refused;
  for (const Declared &Next : All)
    if (Next.Around.Unnamed)
      Leaving[Next.Around.Unnamed][Next.Text.Whole.First] =
          Next.Text.Whole.Last;

  Span Moved = Function.Whole;
  // A client may not share the library's conditions, flags or overloads.
  bool MayMove = !Order.CanStay || (Around.Conditions.empty() &&
                                    onlyKeepsState(Function.Body, Sources));
  MayMove &= !hasConditionalScope(Order.Name, Sources) &&
             (Order.Facts->DeducedResult.empty() ||
              !hasConditionalType(Moved.tokens(), Sources));
  auto Home = llvm::find_if(Order.Homes, [&](const Move::Candidate &Next) {
    return MayMove && canTake(*Sources.file(Next.File->source()), *Next.File,
                              Moved, Sources);
  });
  if (Home == Order.Homes.end()) {
    if (!Order.MayStayInline)
      return refuse(Obstacle::UnfitHome, std::nullopt);
    for (const Declared &Next : All) {
      if (Order.Export && Order.Facts->HiddenByDefault &&
          !Next.Text.has(ModifierKind::Export))
        exportInline(Next.Text.Whole.First, *Order.Declarations.begin(),
                     *Order.Export);
      if (Order.MustBeHidden)
        mark(Next.Text.Whole.First, std::nullopt, HideAttribute);
      if (Next.Around.Classes.empty())
        keepInline(Next.Text);
    }
    return std::nullopt;
  }
  const std::string &Path = Home->File->source();
  Definitions[Path].push_back(defineElsewhere(Function, Around, Order.Name,
                                              *Order.Facts,
                                              bufferOf(Path).Style.Newline));

  for (const Declared &Next : All) {
    if (Next.Text.Body && !Next.Around.Unnamed &&
        isRedundant(Next.Text, All.front().Text))
      removeLines({Moved.First,
                   Moved.Last->Next->is(";") ? Moved.Last->Next : Moved.Last});
    else
      declare(Next.Text, Next.Around, Order,
              Next.Text.has(ModifierKind::Export)
                  ? ""
                  : exportFor(Order, *Home->Facts, Next.Text.Whole.First,
                              Next.Around));
  }
  return std::nullopt;
}

std::vector<Edit> Outliner::finish() {
  for (const auto &[Brace, Leavers] : Leaving)
    leaveUnnamedNamespace(Brace, Leavers);
  for (const auto &[Path, All] : Definitions)
    addDefinitions(All, bufferOf(Path));
  for (auto &[Path, Out] : Buffers)
    Earlier[Path] = composeEdits(Earlier[Path], Out.takeEdits());
  std::vector<Edit> Edits;
  for (const auto &[Path, Own] : Earlier)
    llvm::append_range(Edits, Own);
  return Edits;
}

} // namespace firstuse::exporter
