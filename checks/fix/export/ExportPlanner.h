//===- ExportPlanner.h - Role one copy of duplicated state -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable first becomes an accessor in its place, as for any other finding.
// Then that function, or the one that held the static all along, leaves its
// body to a source and is exported. So a variable with findings of both kinds
// is rewritten once, and this planner stands in for the AccessorPlanner.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_EXPORTPLANNER_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_EXPORTPLANNER_H

#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/model/Summary.h"

namespace firstuse::exporter {

/// \p Summaries are those of all files. The arguments must outlive the result.
std::unique_ptr<Planner>
makeExportPlanner(accessor::UsesFrontend &Front, accessor::SourceSet &Sources,
                  Advisor &Advice, std::vector<const Summary *> Summaries);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_EXPORTPLANNER_H
