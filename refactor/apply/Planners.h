//===- Planners.h - The tool's planners -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_PLANNERS_H
#define FIRSTUSE_REFACTOR_APPLY_PLANNERS_H

#include "checks/fix/accessor/FixFrontend.h"
#include "checks/fix/text/Planner.h"
#include "refactor/apply/Workspace.h"

namespace firstuse {

/// The arguments must outlive the result.
PlannerSet makePlanners(accessor::FixFrontend &Front, Workspace &Space,
                        Advisor &Advice);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_PLANNERS_H
