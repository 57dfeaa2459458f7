//===- Output.h - Three ways to deliver a plan ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both of these, and printDiff, lead to the same bytes.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_OUTPUT_H
#define FIRSTUSE_REFACTOR_APPLY_OUTPUT_H

#include "refactor/apply/FixPlan.h"

namespace firstuse {

/// Writes all the files or none. Fails if one has changed since it was read.
llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes);

/// Prints YAML for clang-apply-replacements.
void exportFixes(llvm::ArrayRef<FileChange> Changes, llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_OUTPUT_H
