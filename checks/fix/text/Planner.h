//===- Planner.h - A way to cure findings -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_PLANNER_H
#define FIRSTUSE_CHECKS_FIX_TEXT_PLANNER_H

#include "checks/fix/text/Edit.h"
#include "checks/model/Finding.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace firstuse {

namespace accessor {
class SourceSet;
} // namespace accessor

/// Each kind of cure has a planner. The caller decides which of the fixes to
/// apply, so a planner must be able to write the edits of any subset.
class Planner {
public:
  virtual ~Planner() = default;

  virtual bool handles(const Finding &Fault) const = 0;
  /// Sets NotFixed on those of \p Findings that it cannot fix.
  virtual llvm::Error plan(llvm::ArrayRef<Finding *> Findings) = 0;
  /// The edits that fix these findings, with all that they need. They are not
  /// yet formatted, and need not be joined.
  virtual std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) = 0;
};

/// The planners of a front end. Where two fixes want the same text, that of
/// the planner which was added first wins. The planner of a smaller cure comes
/// before that of the fix which it stands in for.
class PlannerSet {
public:
  explicit PlannerSet(accessor::SourceSet &Sources) : Sources(Sources) {}

  void add(std::unique_ptr<Planner> Next) { All.push_back(std::move(Next)); }

  /// Returns the findings that have a fix, in the order of their planners, and
  /// sets NotFixed on the rest. Those that have it already are passed over.
  llvm::Expected<std::vector<Finding *>>
  plan(llvm::MutableArrayRef<Finding> Findings);
  /// Whether no two of these fixes change the same text differently.
  bool agree(llvm::ArrayRef<Finding *> Findings);
  /// Joined and formatted. The fixes must agree.
  std::vector<Edit> edits(llvm::ArrayRef<Finding *> Findings);

private:
  std::vector<Edit> collect(llvm::ArrayRef<Finding *> Findings);

  accessor::SourceSet &Sources;
  std::vector<std::unique_ptr<Planner>> All;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_PLANNER_H
