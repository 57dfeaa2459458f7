//===- SurveyJobs.h - Which files a survey parses ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nearly every file of a large project reads some header that spells a name
// such as `value`. To parse them all would take longer than a check.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_SURVEYJOBS_H
#define FIRSTUSE_REFACTOR_APPLY_SURVEYJOBS_H

#include "checks/fix/accessor/FileUses.h"
#include "refactor/apply/Workspace.h"

namespace firstuse {

class SurveyJobs {
public:
  explicit SurveyJobs(Workspace &Space);

  /// Adds jobs until \p Jobs together can answer the request.
  void addNeeded(const accessor::SurveyRequest &Request,
                 std::set<FileIndex> &Jobs) const;
  /// For each job, how many of the names and slots are in what it reads.
  std::vector<unsigned> concerns(const accessor::SurveyRequest &Request) const;

private:
  struct Definition {
    std::vector<FileIndex> Jobs;
    /// A file that does not define it can name it.
    bool IsExternal = false;
  };

  void addDeclarers(llvm::StringRef Name, std::set<FileIndex> &Jobs) const;

  Workspace &Space;
  std::map<VariableKey, Definition> Definitions;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_SURVEYJOBS_H
