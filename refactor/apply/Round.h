//===- Round.h - Plan fixes, and keep those that hold -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The project is analysed and compiled with all the edits in place. For each
// thing that is then wrong, a bisection finds the fix that causes it, which is
// withdrawn; and so on until nothing is wrong.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_ROUND_H
#define FIRSTUSE_REFACTOR_APPLY_ROUND_H

#include "checks/fix/text/Planner.h"
#include "refactor/apply/OwnCompiler.h"
#include "refactor/apply/Variants.h"

namespace firstuse {

class Round {
public:
  /// \p Findings are those of the workspace's analysis. They get their
  /// NotFixed here.
  Round(Workspace &Space, PlannerSet &Planners, Variants &Others,
        llvm::MutableArrayRef<Finding> Findings)
      : Compiler(Space), Space(Space), Planners(Planners), Others(Others),
        Findings(Findings), Unshown(unshownOf(Space.Found)) {}

  llvm::Error run();
  /// Whether it has stopped short, since a smaller cure failed. The next try
  /// must go without that.
  bool lostSmallerCure() const;

  /// The findings whose fixes are kept, and the edits of them all.
  std::vector<Finding *> Fixed;
  std::vector<Edit> Edits;
  /// The findings whose fixes gave way to others, or wait for another.
  std::set<const Finding *> Postponed;
  /// The analysis with the edits in place, unless there are none.
  std::optional<Analysis> Revised;
  /// For each finding of Revised, the same one in Findings, or null if it is
  /// new.
  std::vector<Finding *> Origins;
  OwnCompiler Compiler;

private:
  using Selection = llvm::ArrayRef<Finding *>;
  /// Whether these fixes cause some fault, and if so why they are refused.
  using Trial = llvm::function_ref<std::optional<Refusal>(Selection)>;

  void settleOverlaps();
  void withdrawPartialCures();
  void withdrawSeparated();
  bool withdrawBadMoves();
  bool withdrawFailures();
  llvm::Error withdrawComplaints();
  void withdrawNewErrors(
      llvm::StringRef Label,
      llvm::function_ref<std::vector<std::string>(const Overlay &)> Parse);
  bool withdrawOtherFailures();
  bool withdrawBranchFailures();
  bool withdrawUncured();
  bool withdrawNewFindings();

  template <typename Paths> std::vector<Finding *> suspects(const Paths &Files);
  void withdrawCulprits(std::vector<Finding *> Suspects, Trial Fails);
  void withdraw(const Finding &Culprit, const Refusal &Cause);
  /// The findings of the build itself that the level leaves out. A fix must no
  /// more bring one of those, or leave one behind, than any other.
  static std::vector<Finding> unshownOf(const Analysis &Found);
  /// The findings of an analysis, and then those.
  static std::vector<Finding> allOf(const Analysis &Found);
  std::vector<Finding *> match(llvm::ArrayRef<Finding> After,
                               llvm::ArrayRef<Edit> Applied);

  Workspace &Space;
  PlannerSet &Planners;
  Variants &Others;
  llvm::MutableArrayRef<Finding> Findings;
  std::vector<Finding> Unshown;
  /// The files that each fix edits.
  std::map<const Finding *, std::set<std::string>> Touched;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_ROUND_H
