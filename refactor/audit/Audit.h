//===- Audit.h - What a set of binaries holds twice -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_AUDIT_H
#define FIRSTUSE_REFACTOR_AUDIT_AUDIT_H

#include "refactor/audit/Process.h"
#include "refactor/index/Diagnostic.h"

namespace firstuse::binary {

class Runtimes;

/// Variables of which one process would use several copies. Paths in the
/// findings are relative to \p Root.
std::vector<Diagnostic> findDuplicatedState(llvm::ArrayRef<Process> Processes,
                                            llvm::StringRef Root);

/// Where the same binaries have very many variables in common, as when each has
/// a whole library linked in, puts one finding in the place of all.
void foldFindings(std::vector<Diagnostic> &Findings);

/// Device runtimes of which one process would map several copies.
std::vector<Diagnostic> findDoubledRuntimes(llvm::ArrayRef<Process> Processes,
                                            const Runtimes &Known,
                                            llvm::StringRef Root);

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_AUDIT_H
