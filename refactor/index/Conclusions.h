//===- Conclusions.h - Findings that outlive a run --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_CONCLUSIONS_H
#define FIRSTUSE_REFACTOR_INDEX_CONCLUSIONS_H

#include "checks/model/Finding.h"
#include "refactor/index/Records.h"

namespace firstuse {

/// All that `check` prints of a program, before any finding is left out.
struct Conclusions {
  std::vector<Finding> Findings;
  std::vector<UnknownCode> Unknown;
  std::vector<SpentBudget> Budgets;

  auto fields() { return std::tie(Findings, Unknown, Budgets); }
};

/// Keeps the conclusions of the last run on a project.
class ConclusionCache {
public:
  /// \p Models is the text of those that the user gives.
  ConclusionCache(const Project &Build, Configuration &Config,
                  llvm::ArrayRef<std::string> Models, const Records &Stored,
                  Blobs &Storage);

  /// Nothing unless each job has a record, and the checks would be given the
  /// same summaries and the same answers about the configuration.
  std::optional<Conclusions> recall() const;
  void remember(Conclusions Made);

private:
  Configuration &Config;
  const Records &Stored;
  Blobs &Storage;
  std::string Name;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_CONCLUSIONS_H
