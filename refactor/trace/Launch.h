//===- Launch.h - Running a command under the probe -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_LAUNCH_H
#define FIRSTUSE_REFACTOR_TRACE_LAUNCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace firstuse::trace {

struct TracedRun {
  /// As a shell gives it: 128 plus the number of a fatal signal.
  int Status = 0;
  /// The name of that signal, or "".
  std::string Signal;
  /// What the probe wrote.
  std::string Log;
};

/// Runs \p Command with our own streams, and waits for it. A signal that asks
/// us to end is passed on, so that the run can still be reported.
llvm::Expected<TracedRun>
runTraced(llvm::ArrayRef<std::string> Command,
          llvm::ArrayRef<std::string> RuntimePatterns);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_LAUNCH_H
