//===- ParsedText.cpp - The tokens behind an AST --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/ParsedText.h"
#include "checks/extract/SourceFiles.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace firstuse {

const std::string &ParsedText::path(FileID File) {
  auto [Entry, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    Entry->second = realPathOf(Context.getSourceManager(), File);
  return Entry->second;
}

Location ParsedText::locate(SourceLocation Where) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
  return {path(File), Offset};
}

const accessor::SourceFile &ParsedText::file(FileID File) {
  const std::string &Path = path(File);
  StringRef Text =
      Path.empty() ? "" : Context.getSourceManager().getBufferData(File);
  return Files.try_emplace(Path, Path, Text).first->second;
}

const accessor::Token *ParsedText::token(SourceLocation Where) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
  return file(File).tokenAt(Offset);
}

ArrayRef<accessor::Token> ParsedText::tokens(SourceRange Range) {
  const SourceManager &Sources = Context.getSourceManager();
  CharSourceRange Bytes = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Context.getLangOpts());
  if (Bytes.isInvalid())
    return {};
  auto [File, Begin] = Sources.getDecomposedLoc(Bytes.getBegin());
  return file(File).tokensIn(Begin, Sources.getFileOffset(Bytes.getEnd()));
}

std::vector<const accessor::Token *> ParsedText::occurrences(StringRef Word) {
  const SourceManager &Sources = Context.getSourceManager();
  llvm::SmallPtrSet<const accessor::SourceFile *, 8> Seen;
  std::vector<const accessor::Token *> Found;
  for (unsigned I = 1; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    FileID File = Sources.getFileID(
        SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (!Sources.getBufferData(File).contains(Word) ||
        !Seen.insert(&file(File)).second)
      continue;
    for (const accessor::Token &Next : file(File).tokens())
      if (Next.is(Word))
        Found.push_back(&Next);
  }
  return Found;
}

Edit insertion(const accessor::SourceFile &File, unsigned Offset,
               StringRef Text) {
  StringRef LineEnd = File.text().detectEOL();
  Edit Made{File.path(), Offset, 0, ""};
  for (char Next : Text)
    Made.Text += Next == '\n' ? LineEnd : StringRef(&Next, 1);
  return Made;
}

} // namespace firstuse
