//===- Schedule.h - Many functions at once ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_SCHEDULE_H
#define FIRSTUSE_CHECKS_ANALYSIS_SCHEDULE_H

#include "checks/analysis/Summarizer.h"

namespace firstuse {

/// Finishes the routines, and all that they need. The number of threads has no
/// bearing on the result, here or below.
void summarizeAll(Summarizer &Functions, llvm::ArrayRef<const Routine *> Wanted,
                  unsigned Threads);

/// Frame::evaluateEntry() for each of the routines.
std::vector<EdgeList> evaluateEntries(Summarizer &Functions,
                                      llvm::ArrayRef<const Routine *> Entries,
                                      unsigned Threads);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_SCHEDULE_H
