//===- Extraction.h - What the parts of one extraction share ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H
#define FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H

#include "checks/extract/LibraryBodies.h"

namespace firstuse {

struct Extraction {
  Extraction(clang::ASTContext &Context, const clang::SourceManager &Sources,
             const Catalogue &Known, llvm::StringRef Root,
             llvm::ArrayRef<clang::FileID> Read)
      : Context(Context), Known(Known), Files(Sources, Root, Read, Facts),
        Symbols(Context, Files, Known, Facts), Types(Symbols, Known),
        Libraries(Symbols, Types, Known) {}

  clang::ASTContext &Context;
  const Catalogue &Known;
  Summary Facts;
  SourceFiles Files;
  Names Symbols;
  Shapes Types;
  LibraryBodies Libraries;
  /// The functions and statics that the summary defines.
  std::vector<const clang::DeclaratorDecl *> Defined;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H
