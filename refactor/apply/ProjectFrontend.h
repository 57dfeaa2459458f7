//===- ProjectFrontend.h - The planners' view of a project ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_PROJECTFRONTEND_H
#define FIRSTUSE_REFACTOR_APPLY_PROJECTFRONTEND_H

#include "checks/fix/accessor/UsesFrontend.h"
#include "checks/fix/local/LocalPlanner.h"
#include "refactor/apply/SurveyJobs.h"

namespace firstuse {

class ProjectFrontend : public accessor::UsesFrontend, public ProposalFrontend {
public:
  explicit ProjectFrontend(Workspace &Space);

  llvm::Error survey(const accessor::SurveyRequest &Request,
                     std::map<FileIndex, accessor::FileUses> &Surveys) override;
  std::optional<Refusal> mayRewrite(const accessor::Entity &Subject) override;
  std::optional<Refusal> mayEdit(const accessor::Entity &Subject,
                                 const Location &Where,
                                 accessor::EditKind Kind) override;
  bool wantsPrototypes(const std::string &Path) const override;
  bool verifies() const override { return true; }

  llvm::Expected<std::vector<Proposal>>
  propose(llvm::ArrayRef<Finding *> Findings) override;
  std::optional<Refusal> mayApply(const Proposal &Offer) override;

private:
  Workspace &Space;
  SurveyJobs Surveyed;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_PROJECTFRONTEND_H
