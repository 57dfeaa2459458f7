//===- Planners.cpp - The tool's planners ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Planners.h"
#include "checks/fix/export/ExportPlanner.h"
#include "checks/fix/local/LocalPlanner.h"

using namespace firstuse::accessor;

namespace firstuse {

PlannerSet makePlanners(FixFrontend &Front, Workspace &Space, Advisor &Advice) {
  PlannerSet Planners(Space.Sources);
  Planners.add(std::make_unique<LocalPlanner>(Front));
  std::vector<const Summary *> Summaries;
  Summaries.reserve(Space.Build.Jobs.size());
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job)
    Summaries.push_back(&Space.Found.summaryOf(Job));
  // Last, since it plans the containers too, and a hazard's fix wins.
  Planners.add(exporter::makeExportPlanner(Front, Space.Sources, Advice,
                                           std::move(Summaries)));
  return Planners;
}

} // namespace firstuse
