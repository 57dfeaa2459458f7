//===- Places.cpp - From Clang's locations to bytes of files --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Places.h"
#include "checks/extract/SourceFiles.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace firstuse::accessor {

std::string Places::pathOf(FileID File) {
  auto [Slot, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    Slot->second = realPathOf(SM, File);
  return Slot->second;
}

Location Places::locate(SourceLocation InFile) {
  auto [File, Offset] = SM.getDecomposedLoc(InFile);
  return {pathOf(File), Offset};
}

Location Places::shown(SourceLocation Token) {
  return locate(SM.getFileLoc(Token));
}

Location Places::site(SourceLocation Token) {
  SourceLocation Paste = pasteOf(Token);
  return locate(SM.getSpellingLoc(Paste.isValid() ? Paste : Token));
}

SourceLocation Places::pasteOf(SourceLocation Token) const {
  if (Token.isFileID() || !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Token)))
    return {};
  while (SM.getImmediateSpellingLoc(Token).isMacroID())
    Token = SM.getImmediateSpellingLoc(Token);
  return SM.getImmediateExpansionRange(Token).getEnd();
}

SourceLocation Places::firstSubstitution(SourceLocation Token) const {
  SourceLocation First;
  for (; SM.isMacroArgExpansion(Token);
       Token = SM.getImmediateSpellingLoc(Token))
    First = Token;
  return First;
}

SourceLocation Places::parameterOf(SourceLocation Token) const {
  SourceLocation First = firstSubstitution(Token);
  return First.isValid() ? SM.getImmediateExpansionRange(First).getBegin()
                         : First;
}

std::vector<std::string> Places::macrosOf(SourceLocation Token,
                                          const LangOptions &Language) const {
  std::vector<std::string> Names;
  for (; Token.isMacroID(); Token = SM.getImmediateMacroCallerLoc(Token))
    // Each macro that holds the parameter of an argument is one too.
    for (SourceLocation At = Token; At.isMacroID();
         At = SM.getImmediateExpansionRange(At).getBegin())
      if (!SM.isMacroArgExpansion(At))
        if (StringRef Name = Lexer::getImmediateMacroName(At, SM, Language);
            !llvm::is_contained(Names, Name))
          Names.push_back(Name.str());
  return Names;
}

bool Places::cameThrough(SourceLocation Token, const LangOptions &Language,
                         llvm::function_ref<bool(StringRef)> Test) const {
  return llvm::any_of(macrosOf(Token, Language), Test);
}

SourceRange Places::within(SourceLocation Token, FileID Text) const {
  SourceRange Range(Token);
  while (SM.getFileID(Range.getBegin()) != Text) {
    if (Range.getBegin().isFileID())
      return {};
    Range = SM.getImmediateExpansionRange(Range.getBegin()).getAsRange();
  }
  return SM.getFileID(Range.getEnd()) == Text ? Range : SourceRange();
}

std::optional<Places::Extent> Places::extentOf(SourceLocation First,
                                               SourceLocation Name,
                                               SourceLocation Last) const {
  // Go outward from the name, to the first text that also holds the rest.
  for (SourceLocation At = Name;;
       At = SM.getImmediateExpansionRange(At).getBegin()) {
    FileID Text = SM.getFileID(At);
    SourceRange Start = within(First, Text), Named = within(Name, Text),
                End = within(Last, Text);
    if (!SM.isMacroArgExpansion(At) && Start.isValid() && Named.isValid() &&
        End.isValid()) {
      if (Start.getBegin() != Named.getBegin())
        return Extent{Start.getBegin(), Named.getBegin(), Named.getEnd(),
                      End.getEnd()};
      break;
    }
    if (At.isFileID())
      return std::nullopt;
  }
  // All of it is one argument of a macro, so look where that is written.
  if (!SM.isMacroArgExpansion(First) || !SM.isMacroArgExpansion(Name) ||
      !SM.isMacroArgExpansion(Last))
    return std::nullopt;
  return extentOf(SM.getImmediateSpellingLoc(First),
                  SM.getImmediateSpellingLoc(Name),
                  SM.getImmediateSpellingLoc(Last));
}

} // namespace firstuse::accessor
