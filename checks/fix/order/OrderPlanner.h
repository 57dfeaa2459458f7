//===- OrderPlanner.h - A line that comes first -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ORDER_ORDERPLANNER_H
#define FIRSTUSE_CHECKS_FIX_ORDER_ORDERPLANNER_H

#include "checks/fix/accessor/UsesFrontend.h"
#include "checks/fix/text/Planner.h"

namespace firstuse {

/// Plans BuildFirstFix and IncludeStreamsFix. Their edits must be verified,
/// since they are written from the tokens.
std::unique_ptr<Planner> makeOrderPlanner(accessor::UsesFrontend &Front,
                                          accessor::SourceSet &Sources,
                                          Advisor &Advice);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_ORDER_ORDERPLANNER_H
