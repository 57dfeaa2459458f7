//===- Findings.h - What a traced run did wrong -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_FINDINGS_H
#define FIRSTUSE_REFACTOR_TRACE_FINDINGS_H

#include "checks/model/Settings.h"
#include "refactor/index/Diagnostic.h"
#include "refactor/trace/Events.h"

namespace firstuse::trace {

struct Verdict {
  std::vector<Diagnostic> Findings;
  /// The binaries whose device calls the probe could not see, and the libraries
  /// that it could not enter.
  std::vector<std::string> WithStaticRuntime, Unwatched;
  size_t BinariesSeen = 0;
};

/// Paths in the result are relative to \p Root.
Verdict judge(llvm::ArrayRef<Event> Events, const Settings &Options,
              llvm::StringRef Root);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_FINDINGS_H
