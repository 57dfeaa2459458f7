//===- FunctionText.cpp - The parts of a function -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/FunctionText.h"
#include "checks/fix/text/Syntax.h"

namespace firstuse::exporter {

static std::optional<ModifierKind> kindOf(const Words &All, bool IsMacro) {
  if (hasAny(All,
             {"constexpr", "consteval", "friend", "__device__", "__global__"}))
    return ModifierKind::NeedsBody;
  if (hasAny(All, {"inline", "__inline", "__inline__", "__forceinline",
                   "always_inline", "__always_inline__", "maybe_unused",
                   "unused", "__unused__"}))
    return ModifierKind::Inline;
  if (All.count("static"))
    return ModifierKind::Static;
  if (saysExport(All))
    return ModifierKind::Export;
  if (hasAny(All, {"virtual", "explicit", "extern", "__host__"}))
    return ModifierKind::Keyword;
  if (hasAny(All, {"[", "__attribute__", "__declspec"}) ||
      (IsMacro && All.empty()))
    return ModifierKind::Attribute;
  return std::nullopt;
}

/// The attribute, the use of a macro, or else the one token at \p At.
static Span wordAt(const Token *At, SourceSet &Sources) {
  if (At->is("["))
    return {At, At->Partner};
  bool TakesArguments =
      At->is("__attribute__", "__declspec") ||
      (At->isName() &&
       llvm::any_of(Sources.definitionsOf(At->Text), [](const Token *Macro) {
         return bool(*accessor::macroParameters(Macro));
       }));
  return {At, TakesArguments && At->Next->is("(") ? At->Next->Partner : At};
}

std::optional<Modifier> readModifier(const Token *At, SourceSet &Sources) {
  Span Tokens = wordAt(At, Sources);
  if (!*At || !*Tokens.Last)
    return std::nullopt;
  bool IsMacro = At->isName() && !Sources.definitionsOf(At->Text).empty();
  Words All = IsMacro ? expansionOf(At->Text, Sources) : Words();
  if (!IsMacro)
    for (const Token &Next : Tokens.tokens())
      All.insert(Next.Text);
  // We don't see the definition of a library's macro.
  if (!IsMacro && At->Text.contains("INLINE") && At->Text.upper() == At->Text)
    All.insert("inline");
  std::optional<ModifierKind> Kind = kindOf(All, IsMacro);
  if (!Kind)
    return std::nullopt;
  return Modifier{Tokens, *Kind, All.count("static") != 0};
}

const Token *declarationStart(const Token *Name, SourceSet &Sources) {
  const Token *First = accessor::statementStart(Name);
  for (const Token *At = First; *At && At->Offset < Name->Offset;) {
    const Token *Last = wordAt(At, Sources).Last;
    bool EndsEarlierPart = false;
    if (At->is("template") && At->Next->is("<")) {
      Last = accessor::matchAngle(At->Next);
      EndsEarlierPart = true;
    } else if (At->isName() && Last->Next->StartsLine) {
      // A macro on a line of its own may open a namespace, or be a statement.
      std::optional<Modifier> Found = readModifier(At, Sources);
      EndsEarlierPart =
          hasAny(expansionOf(At->Text, Sources),
                 {"{", "}", ";", ":", "_Pragma"}) ||
          (!Found && At->Text.upper() == At->Text && At->Text.contains('_'));
    }
    At = Last->Next;
    if (EndsEarlierPart)
      First = At;
  }
  return First;
}

static Span between(const Token *First, const Token *After) {
  return First == After ? Span() : Span{First, After->Prev};
}

/// The '(' of the parameters that follow a function's name.
static const Token *parametersAfter(const Token *Name) {
  if (!Name->is("operator", "~"))
    return Name->Next->is(")") ? Name->Next->Next : Name->Next;
  const Token *At = Name->Next->skip();
  while (*At && !At->is("(", ";", "{"))
    At = At->Next;
  return At;
}

/// Reads from the parameters to the end.
static bool readTail(FunctionText &Text) {
  const Token *First = Text.Parameters.Last->Next, *At = First;
  while (*At && !At->is(")", "->", "{", ":", ";", "override", "final", "try",
                        "=", "__attribute__", "["))
    At = At->skip();
  Text.Qualifiers = between(First, At);
  for (First = At; *At && !At->is("{", ":", ";", "override", "final", "try",
                                  "=", "__attribute__");)
    At = At->skip();
  if (First->is(")", "->"))
    Text.Suffix = between(First, At);
  while (*At && !At->is("{", ":", ";", "try", "="))
    At = At->skip();
  if (At->is("{", ":")) {
    First = At;
    while (*At &&
           (!At->is("{") || (First->is(":") && At->skip()->is(",", "{"))))
      At = At->skip();
    Text.Body = {First, At = At->Partner};
  }
  Text.Whole.Last = At;
  return At->is("}", ";");
}

std::optional<FunctionText> readFunction(const Token *Name,
                                         SourceSet &Sources) {
  FunctionText Text;
  const Token *Open = parametersAfter(Name);
  if (*Name->Hash || !Open->is("(") || !*Open->Partner)
    return std::nullopt;
  Text.Parameters = {Open, Open->Partner};
  Text.Qualifier = accessor::qualifierStart(Name);
  Text.Declarator = {Name->Next->is(")") ? Name->Parent : Text.Qualifier,
                     Open->Prev};
  Text.Whole.First = declarationStart(Name, Sources);
  const Token *At = Text.Whole.First;
  while (*At && At->Offset < Text.Declarator.First->Offset) {
    std::optional<Modifier> Found;
    if (At->Parent == Text.Whole.First->Parent)
      Found = readModifier(At, Sources);
    if (Found)
      Text.Modifiers.push_back(*Found);
    else
      Text.Type.push_back(At);
    At = Found ? Found->Tokens.Last->Next : At->Next;
  }
  if (!*At || At != Text.Declarator.First || !readTail(Text) ||
      Text.Whole.Last->Branch != Text.Whole.First->Branch)
    return std::nullopt;
  // Only conditionals may go along with the body.
  for (const Token &Next : Text.Whole.tokens())
    if (*Next.Hash && (!Text.Body || &Next < Text.Body.First ||
                       Next.Hash->Next->is("define", "undef", "include")))
      return std::nullopt;
  return Text;
}

} // namespace firstuse::exporter
