//===- FirstCall.h - The call that builds a dependency ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ORDER_FIRSTCALL_H
#define FIRSTUSE_CHECKS_FIX_ORDER_FIRSTCALL_H

#include "checks/fix/accessor/EditBuffer.h"
#include "checks/fix/safety/LazyVerdict.h"

namespace firstuse {

/// Adds the call for one place to \p Edits, with the #include that it needs.
/// Fails unless it would compile wherever that place does.
bool writeFirstCall(const EarlierBuild &Plan, const EarlierBuild::Place &At,
                    accessor::SourceSet &Sources, std::vector<Edit> &Edits);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_ORDER_FIRSTCALL_H
