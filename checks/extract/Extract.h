//===- Extract.h - From an AST to a Summary ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_EXTRACT_H
#define FIRSTUSE_CHECKS_EXTRACT_EXTRACT_H

#include "checks/model/Catalogue.h"
#include "checks/model/Summary.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace firstuse {

struct Contents;

/// System headers count as libraries, apart from those below the real path
/// \p Root, which may be empty.
Summary extractSummary(clang::ASTContext &Context, const Catalogue &Known,
                       llvm::StringRef Root);

/// For a parse whose precompiled header is of our own making.
Summary extractSummary(clang::ASTContext &Context, const Catalogue &Known,
                       llvm::StringRef Root, const Contents &Wanted);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_EXTRACT_H
