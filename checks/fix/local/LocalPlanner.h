//===- LocalPlanner.h - Drives the local cures ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H

#include "checks/fix/local/LocalCure.h"
#include "checks/fix/text/Planner.h"

namespace firstuse {

/// Collects the proposals of each parse, and says which may be applied.
class ProposalFrontend {
public:
  virtual ~ProposalFrontend() = default;

  /// For each finding, the union of what the parses of its file propose.
  virtual llvm::Expected<std::vector<Proposal>>
  propose(llvm::ArrayRef<Finding *> Findings) = 0;
  virtual std::optional<Refusal> mayApply(const Proposal &Offer) = 0;
};

class LocalPlanner : public Planner {
public:
  explicit LocalPlanner(ProposalFrontend &Front) : Front(Front) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<ConstantFix, StaticAssertFix, LoadedCopyFix>();
  }
  llvm::Error plan(llvm::ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) override;

private:
  ProposalFrontend &Front;
  std::map<const Finding *, std::vector<Edit>> Proposed;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_LOCALPLANNER_H
