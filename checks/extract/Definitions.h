//===- Definitions.h - What a file defines ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_DEFINITIONS_H
#define FIRSTUSE_CHECKS_EXTRACT_DEFINITIONS_H

#include "checks/extract/Contents.h"
#include "checks/extract/SourceFiles.h"

namespace clang {
class DeclaratorDecl;
class FunctionDecl;
} // namespace clang

namespace firstuse {

/// The project's functions and statics, apart from those that are constexpr,
/// implicit or within a function. Instances of templates are in no order, and
/// the rest in that of the text.
std::vector<const clang::DeclaratorDecl *>
findDefinitions(const SourceFiles &Files, const Contents &Wanted);

/// The declarations that hold what counts in a file even if nothing uses it:
/// statics, and functions that are not inline. Each is directly in a namespace.
std::vector<const clang::Decl *> findRoots(const SourceFiles &Files,
                                           const Contents &Wanted);

bool runsOnHost(const clang::FunctionDecl &Function);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_DEFINITIONS_H
