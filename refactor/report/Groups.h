//===- Groups.h - Findings with one cause -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_REPORT_GROUPS_H
#define FIRSTUSE_REFACTOR_REPORT_GROUPS_H

#include "refactor/report/Report.h"

namespace firstuse {

/// Findings with one cause, in the order of their places.
using Group = std::vector<const Diagnostic *>;

/// One for each finding, and the same for those with one cause.
std::vector<std::string> groupIdsOf(const Report &Outcome);

/// As people read them: the hazards by level, and then the containers.
std::vector<Group> groupsOf(const Report &Outcome);

/// For each finding of a group, the steps of its path that the earlier ones
/// have not shown.
std::vector<std::vector<Remark>> pathsOf(const Group &Findings);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_GROUPS_H
