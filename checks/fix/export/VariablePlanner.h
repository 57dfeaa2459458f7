//===- VariablePlanner.h - One copy, and no use changed ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_VARIABLEPLANNER_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_VARIABLEPLANNER_H

#include "checks/fix/accessor/UsesFrontend.h"
#include "checks/fix/text/Planner.h"
#include "checks/model/Summary.h"

namespace firstuse::exporter {

/// Plans SharedVariableFix. \p Summaries are those of all files.
std::unique_ptr<Planner>
makeVariablePlanner(accessor::UsesFrontend &Front, accessor::SourceSet &Sources,
                    Advisor &Advice, std::vector<const Summary *> Summaries);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_VARIABLEPLANNER_H
