//===- ErrorReports.h - Errors that do not unwind ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_ERRORREPORTS_H
#define FIRSTUSE_CHECKS_EXTRACT_ERRORREPORTS_H

#include "checks/model/Catalogue.h"

namespace clang {
class ASTContext;
class CFGBlock;
} // namespace clang

namespace firstuse {

/// If the block returns an error code or only logs an error, the block
/// that has met that error: the same one, or the one that asks whether to log
/// it. Else null.
const clang::CFGBlock *findErrorReport(const clang::CFGBlock &Block,
                                       const Catalogue &Known);

/// Whether the block ends with a call that does not return, and is no error.
bool quits(const clang::CFGBlock &Block, const clang::ASTContext &Context,
           const Catalogue &Known);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_ERRORREPORTS_H
