//===- Contents.cpp - What a translation unit holds -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Contents.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace firstuse {

static void addHeader(const SrcMgr::SLocEntry &Entry,
                      const SourceManager &Sources, Contents &Found) {
  if (!Entry.isFile() || Entry.getOffset() == 0)
    return;
  FileID File =
      Sources.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
  if (File != Sources.getMainFileID())
    Found.Files.push_back(File);
}

Contents parsedContents(const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  Contents Found{{Sources.getMainFileID()}, {}};
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
    addHeader(Sources.getLocalSLocEntry(I), Sources, Found);
  // Anything may have made Clang load the whole list.
  for (const Decl *Each : Context.getTranslationUnitDecl()->noload_decls())
    if (!Each->isFromASTFile())
      Found.TopLevel.push_back(Each);
  return Found;
}

Contents allContents(const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  Contents Found = parsedContents(Context);
  for (unsigned I = 0; I < Sources.loaded_sloc_entry_size(); ++I)
    addHeader(Sources.getLoadedSLocEntry(I), Sources, Found);
  const TranslationUnitDecl &Top = *Context.getTranslationUnitDecl();
  Found.TopLevel.assign(Top.decls_begin(), Top.decls_end());
  return Found;
}

} // namespace firstuse
