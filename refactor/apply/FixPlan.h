//===- FixPlan.h - From findings to verified edits --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_FIXPLAN_H
#define FIRSTUSE_REFACTOR_APPLY_FIXPLAN_H

#include "checks/fix/text/Diff.h"
#include "checks/model/Finding.h"
#include "refactor/index/Summarize.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace firstuse {

class Analysis;
class Blobs;

struct FixOptions {
  /// Also rewrite variables that code outside the database can name.
  bool AllowApiChange = false;
  /// Also apply fixes that change behaviour in a stated way.
  bool UnsafeFixes = false;
  /// Also compile the edited files with the database's own compiler.
  bool AsksOwnCompiler = false;
  /// Fill FixPlan::Withheld.
  bool CountsWithheld = false;
  /// The plan is only counted, so one reader of a header may stand for all.
  bool Estimates = false;
  /// Keeps the summaries of other configurations.
  Blobs *Cache = nullptr;
  ParseMode VariantParse = ParseMode::Exact;
  unsigned Parallel = 1;
  /// Globs for headers that are API besides those that the build installs.
  /// One that is not absolute starts at the root.
  std::vector<std::string> PublicHeaders;
};

struct FixPlan {
  /// Every finding of the analysis, in its order. NotFixed is set on those,
  /// and only those, that are left.
  std::vector<Finding> Findings;
  /// For each finding, all the edits of its group; none if it is left.
  std::vector<std::vector<Edit>> EditsOf;
  /// Sorted by path.
  std::vector<FileChange> Changes;
  /// How many more findings each permission would give a fix.
  std::map<Permission, size_t> Withheld;
  /// What could not be verified.
  std::set<std::string> Warnings;
};

/// Plans a fix for each finding, and keeps those that survive parsing and
/// analysing the project again. Writes nothing. \p Found has no failures.
llvm::Expected<FixPlan> planFixes(const Project &Build, const Analysis &Found,
                                  const FixOptions &Options);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_FIXPLAN_H
