//===- LocalPlanner.h - Drives the local cures ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ACCESSOR_LOCALPLANNER_H
#define FIRSTUSE_CHECKS_ACCESSOR_LOCALPLANNER_H

#include "checks/accessor/Host.h"
#include "checks/accessor/Planner.h"

namespace firstuse::accessor {

class LocalPlanner : public Planner {
public:
  explicit LocalPlanner(Host &Front) : Front(Front) {}

  bool handles(Cure Remedy) const override { return isLocalCure(Remedy); }
  llvm::Error plan(llvm::ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) override;

private:
  Host &Front;
  std::map<const Finding *, std::vector<Edit>> Proposed;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_ACCESSOR_LOCALPLANNER_H
