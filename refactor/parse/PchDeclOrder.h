//===- PchDeclOrder.h - Precompiled headers, back in place ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file's statics are built in the order of its text. A shared header has one
// order for all its users, so we put each part back where the file includes it.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PCHDECLORDER_H
#define FIRSTUSE_REFACTOR_PARSE_PCHDECLORDER_H

#include "checks/extract/Contents.h"
#include "clang/Lex/PPCallbacks.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace firstuse {

struct SharedHeader;

class PchDeclOrder : public clang::PPCallbacks {
public:
  PchDeclOrder(clang::CompilerInstance &Compiler, const SharedHeader &Shared)
      : Compiler(Compiler), Shared(Shared) {}

  /// For the end of the parse. It is an error there if the file has not
  /// included every part.
  Contents contents() const;

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;

private:
  clang::CompilerInstance &Compiler;
  const SharedHeader &Shared;
  std::vector<std::pair<clang::SourceLocation, const clang::FileEntry *>>
      Includes;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PCHDECLORDER_H
