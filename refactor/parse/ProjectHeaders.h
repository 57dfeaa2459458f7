//===- ProjectHeaders.h - Which own headers to precompile -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PROJECTHEADERS_H
#define FIRSTUSE_REFACTOR_PARSE_PROJECTHEADERS_H

#include "refactor/parse/SharedHeader.h"
#include "llvm/ADT/DenseMap.h"

namespace firstuse {

/// Recipes for jobs that have the same flags, and read the same headers the
/// same way. \p Libraries is what each job loads already, and loses the jobs
/// whose meaning that would change. \p Incomplete gets the jobs that lack a
/// header, each with Clang's messages.
std::vector<Recipe>
planProjectHeaders(const Project &Build, llvm::ArrayRef<FileIndex> Jobs,
                   llvm::DenseMap<FileIndex, const SharedHeader *> &Libraries,
                   llvm::DenseMap<FileIndex, std::string> &Incomplete,
                   unsigned Parallel);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PROJECTHEADERS_H
