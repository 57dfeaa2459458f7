//===- Extraction.h - What the parts of one extraction share ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H
#define FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H

#include "checks/extract/Compat.h"
#include "checks/extract/LibraryBodies.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace firstuse {

struct Extraction {
  Extraction(clang::ASTContext &Context, const clang::SourceManager &Sources,
             const Catalogue &Known, llvm::StringRef Root,
             llvm::ArrayRef<clang::FileID> Read)
      : Context(Context), Known(Known), Files(Sources, Root, Read, Made.Files),
        Symbols(Context, Files, Known, Made), Types(Symbols, Known),
        Libraries(Symbols, Types, Known) {}

  clang::ASTContext &Context;
  const Catalogue &Known;
  FileFacts Facts;
  Pack Made;
  SourceFiles Files;
  Names Symbols;
  Shapes Types;
  LibraryBodies Libraries;
  /// The project's functions and statics, each with its place in Made.
  std::vector<std::pair<const clang::DeclaratorDecl *, size_t>> Defined;
  /// The classes whose fields StepBuilder::copyObject is going through.
  llvm::SmallPtrSet<const clang::RecordDecl *, 8> Copying;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_EXTRACTION_H
