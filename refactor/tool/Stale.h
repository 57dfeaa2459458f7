//===- Stale.h - Unused suppressions ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_STALE_H
#define FIRSTUSE_REFACTOR_TOOL_STALE_H

#include "refactor/tool/Run.h"

namespace firstuse {

/// Lists the baseline's entries, and the NOLINT comments for our checks, that
/// match no finding. Returns how many there are.
unsigned listStale(Run &This, const Analysis &Found);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_STALE_H
