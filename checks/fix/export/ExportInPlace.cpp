//===- ExportInPlace.cpp - Exports what hides a static --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Outliner.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"

using namespace firstuse::accessor;

namespace firstuse::exporter {

/// The "struct" or the like of the type that has this name, or null.
static const Token *keyBefore(const Token *Name, SourceSet &Sources) {
  const Token *At = qualifierStart(Name)->Prev;
  while (At->is(")", "]") || At->is("alignas", "__attribute__", "__declspec") ||
         (At->isName() && readModifier(At, Sources)))
    At = At->skipBack();
  return At->is("class", "struct", "union", "enum") ? At : nullptr;
}

static bool mayImport(const ExportMacro &Macro, SourceSet &Sources) {
  return hasAny(expansionOf(Macro.Name, Sources),
                {"dllimport", "__dllimport__"});
}

void Outliner::mark(const Token *Before,
                    const std::optional<ExportMacro> &Macro,
                    llvm::StringRef Attribute) {
  bufferOf(Before).replace(Before->Offset, Before->Offset,
                           (Macro ? use(*Macro, Before) : Attribute.str()) +
                               " ");
}

/// The empty definition that a macro has for all but Windows, or null.
static const Token *findDefinitionForElf(llvm::StringRef Macro,
                                         SourceSet &Sources) {
  auto TestsWindows = [](const Token *Hash) {
    const Token *At = Hash->Next;
    while (At->is("if", "ifdef", "defined", "(", ")", "||", "_MSC_VER",
                  "_WIN32", "_WIN64", "WIN32", "__CYGWIN__"))
      At = At->Next;
    return !*At;
  };
  for (const Token *Name : Sources.definitionsOf(Macro))
    if (std::vector<Conditional> Around = conditionsOf(Name->Hash);
        !*Name->Next && Around.size() == 1 && Around[0].size() == 2 &&
        Around[0][1]->Next->is("else") && TestsWindows(Around[0][0]))
      return Name;
  return nullptr;
}

std::optional<ExportMacro>
Outliner::findVisibilityMacro(const Location &Target,
                              llvm::StringRef Configured) {
  std::optional<ExportMacro> Macro =
      findExportMacro(Sources.tokenAt(Target), Configured, Sources);
  // The parts of one template are in one library, whatever their folders.
  if (!Macro && PreviousMacro &&
      llvm::any_of(Sources.definitionsOf(PreviousMacro->Name),
                   [&](const Token *Name) {
                     return Sources.includes(Target.File, Name->File->path());
                   }))
    return ExportMacro{PreviousMacro->Name, ""};
  if (!Macro || !Configured.empty() ||
      (PreviousMacro && PreviousMacro->Name == Macro->Name) ||
      hasAny(expansionOf(Macro->Name, Sources),
             {"\"default\"", "Q_DECL_EXPORT", "BOOST_SYMBOL_EXPORT"}))
    return PreviousMacro = Macro;
  // It has served only DLLs so far.
  const Token *Empty = findDefinitionForElf(Macro->Name, Sources);
  if (!Empty || Empty->File->path() != Target.File)
    return std::nullopt;
  if (const Token *Name = locate(Empty->location());
      Name && Done.insert(Name).second)
    bufferOf(Name).replace(Name->End, Name->End,
                           " __attribute__((visibility(\"default\")))");
  return PreviousMacro = Macro;
}

void Outliner::exportInline(const Token *First, const Location &Target,
                            llvm::StringRef Configured) {
  PreviousMacro.reset();
  auto Macro = findVisibilityMacro(Target, Configured);
  if (Macro && mayImport(*Macro, Sources))
    Macro.reset();
  mark(First, Macro, ExportAttribute);
}

std::optional<Refusal> Outliner::exportInPlace(const ExportInPlaceFix &Fix) {
  PreviousMacro.reset();
  for (const Location &Target : Fix.Declarations)
    if (std::optional<Refusal> Refused = exportInPlace(Target, Fix.ExportMacro))
      return Refused;
  PreviousMacro.reset();
  return std::nullopt;
}

std::optional<Refusal> Outliner::exportInPlace(const Location &Target,
                                               llvm::StringRef Configured) {
  const Token *Name = locate(Target);
  // In the body of a macro, the target is the start of the declaration.
  if (Name && *Name->Hash) {
    if (Done.insert(Name).second)
      exportInline(Name, Target, Configured);
    return std::nullopt;
  }
  if (!Name || Name->Parent->is("(") ||
      !Sources.definitionsOf(Name->Text).empty())
    return refuse(Obstacle::UnusualDeclaration, Target);
  if (!Done.insert(Name).second)
    return std::nullopt;
  const Token *Key = keyBefore(Name, Sources);
  // A full specialization is a plain function, and needs its "inline".
  bool IsGeneric = statementStart(Name)->is("template") &&
                   !declarationStart(Name, Sources)->Prev->Prev->is("<");
  // A member takes the attribute in its class.
  bool IsTemplate = statementHas(Name, {"template"});
  if (!Key && !IsTemplate && qualifierStart(Name) != Name)
    return std::nullopt;
  const Token *Mark = Key ? Key->Next : declarationStart(Name, Sources);
  bool IsMarked = false;
  if (std::optional<FunctionText> Function =
          Key ? std::nullopt : readFunction(Name, Sources)) {
    IsMarked = Function->has(ModifierKind::Export);
    // With -fvisibility-inlines-hidden, GCC would hide it all the same.
    for (const Modifier &Next : Function->Modifiers)
      if (IsGeneric && Function->Body && Next.Tokens.First->is("inline"))
        remove(Next.Tokens);
  }
  if (IsMarked)
    return std::nullopt;

  // A DLL can only import a plain class. And GCC takes only one
  // style of attribute in a row.
  std::optional<ExportMacro> Macro = findVisibilityMacro(Target, Configured);
  // That macro can go on the class of a member, if the header is the DLL's.
  if (std::optional<Surroundings> Around =
          Key ? std::nullopt : surroundingsOf(Mark);
      Macro && mayImport(*Macro, Sources) && !IsTemplate && Around &&
      Around->Classes.size() == 1 && !Name->Next->is("(") &&
      !statementHas(Around->ClassBodies.front(), {"template"}) &&
      llvm::any_of(Name->File->tokens(), [&](const Token &Next) {
        return Next.Text == Macro->Name && !*Next.Hash;
      })) {
    const Token *Class = Around->Classes.front().First;
    if (Class->Prev->is("class", "struct")) {
      if (Done.insert(Class).second)
        mark(Class, Macro, "");
      return std::nullopt;
    }
  }
  while (Macro && !Key && Mark->is("[") && !mayImport(*Macro, Sources))
    Mark = Mark->skip();
  bool CanImport = Key && !IsTemplate && !statementHas(Name, {"enum"});
  if (Mark->is("[", "alignas") ||
      (Macro && !CanImport && mayImport(*Macro, Sources)))
    Macro.reset();
  if (Macro && statementHas(Name, {Macro->Name}))
    return std::nullopt;
  bool HasGnuStyle =
      Key && Mark != qualifierStart(Name) && !Mark->is("[", "alignas");
  mark(Mark, Macro,
       HasGnuStyle ? "__attribute__((visibility(\"default\")))"
                   : ExportAttribute);
  return std::nullopt;
}

} // namespace firstuse::exporter
