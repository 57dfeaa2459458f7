//===- Conditionals.cpp - Names that differ by configuration --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/SetVector.h"

using llvm::StringRef;

namespace firstuse::accessor {

static void expand(StringRef Macro, SourceSet &Sources, MacroWords &All) {
  for (const Token *Name : Sources.definitionsOf(Macro)) {
    const Token *At = *macroParameters(Name) ? Name->Next->skip() : Name->Next;
    for (; *At; At = At->Next)
      if (All.insert(At->Text).second && At->isName())
        expand(At->Text, Sources, All);
  }
}

MacroWords expansionOf(StringRef Macro, SourceSet &Sources) {
  MacroWords All;
  expand(Macro, Sources, All);
  return All;
}

bool mayDropArguments(StringRef Macro, SourceSet &Sources) {
  size_t Definitions = Sources.definitionsOf(Macro).size();
  return Definitions > 1 || (Definitions == 0 && (Macro.contains("assert") ||
                                                  Macro.starts_with("DCHECK") ||
                                                  Macro.starts_with("DLOG")));
}

bool isConditionalMacro(StringRef Name, SourceSet &Sources) {
  llvm::SetVector<StringRef> Names;
  Names.insert(Name);
  for (size_t Next = 0; Next < Names.size(); ++Next) {
    if (Sources.FlagMacros.count(Names[Next]))
      return true;
    for (const Token *Macro : Sources.definitionsOf(Names[Next])) {
      if (Macro->File->isConditional(Macro->Branch))
        return true;
      for (const Token *At = Macro->Next; *At; At = At->Next)
        if (At->isName())
          Names.insert(At->Text);
    }
  }
  return false;
}

/// The names that decide what an alias, a constant or a function is.
static llvm::ArrayRef<Token> typeSourceOf(const Token *Name) {
  const Token *Last = Name;
  if (Name->Prev->is("using") ||
      (Name->Next->is("=") && isDeclared(Name) && !localScopeEnd(Name) &&
       statementHas(Name, {"const", "constexpr"})))
    while (*Last->Next && !Last->is(";"))
      Last = Last->Next;
  else if (*Name->Hash || !isDeclared(Name) || localScopeEnd(Name))
    return {};
  else if (definesFunction(Name) && statementHas(Name, {"auto"}))
    Last = bodyAfter(Name)->Partner;
  return {statementStart(Name), Last};
}

bool hasConditionalType(llvm::ArrayRef<Token> Code, SourceSet &Sources) {
  constexpr size_t MaxNames = 256;
  llvm::SetVector<StringRef> Names;
  auto Add = [&](llvm::ArrayRef<Token> Tokens) {
    for (const Token &Next : Tokens)
      if (Next.isName() && !*Next.Hash &&
          !llvm::is_contained(qualifiersOf(&Next), "std"))
        Names.insert(Next.Text);
  };
  Add(Code);
  for (size_t Next = 0; Next < std::min(Names.size(), MaxNames); ++Next) {
    if (isConditionalMacro(Names[Next], Sources))
      return true;
    for (const Token *Name : Sources.occurrences(Names[Next])) {
      if (Name->File->isConditional(Name->Branch) && Name->Next->is("=", ";") &&
          (Name->Prev->is("using") || statementHas(Name, {"typedef"})))
        return true;
      Add(typeSourceOf(Name));
    }
  }
  return false;
}

} // namespace firstuse::accessor
