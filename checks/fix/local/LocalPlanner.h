//===- LocalPlanner.h - Drives the local cures ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H

#include "checks/fix/accessor/FixFrontend.h"
#include "checks/fix/text/Planner.h"

namespace firstuse::accessor {

class LocalPlanner : public Planner {
public:
  explicit LocalPlanner(FixFrontend &Front) : Front(Front) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<StaticAssertFix, LoadedCopyFix>();
  }
  llvm::Error plan(llvm::ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) override;

private:
  FixFrontend &Front;
  std::map<const Finding *, std::vector<Edit>> Proposed;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H
