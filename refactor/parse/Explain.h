//===- Explain.h - Say which shortcuts were taken ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_EXPLAIN_H
#define FIRSTUSE_REFACTOR_PARSE_EXPLAIN_H

#include "checks/model/Progress.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace firstuse {

/// Prints a line, for a user who has asked why a run is slow.
inline void explainSpeed(const llvm::Twine &Line) {
  if (!llvm::sys::Process::GetEnv("FIRSTUSE_EXPLAIN_SLOW"))
    return;
  Progress::erase();
  llvm::errs() << Line << '\n';
}

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_EXPLAIN_H
