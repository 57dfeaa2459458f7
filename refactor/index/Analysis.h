//===- Analysis.h - From a project to its findings --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_ANALYSIS_H
#define FIRSTUSE_REFACTOR_INDEX_ANALYSIS_H

#include "checks/model/Finding.h"
#include "refactor/index/Baseline.h"
#include "refactor/index/Conclusions.h"
#include <memory>

namespace firstuse {

class Checker;
class Preferences;
class Program;

class Analysis {
public:
  /// Summarises every job, merges the summaries and runs the checks.
  Analysis(const Project &Build, Configuration &Config, unsigned Parallel);
  /// The same, but parses only the jobs that \p Known lacks.
  Analysis(const Project &Build, Configuration &Config, unsigned Parallel,
           Summaries Known, Overlay Edited = {});
  /// What an earlier run has found. It has no summaries and no checker.
  Analysis(const Project &Build, Configuration &Config, Conclusions Recalled);
  Analysis(Analysis &&) noexcept;
  ~Analysis();

  /// The analysis of the project as it would be with these edits. Only the
  /// jobs that read an edited file are parsed again.
  Analysis revise(const Overlay &Edited) const;

  /// The analysis of \p Other, which differs from this project only in the
  /// flags of \p Jobs. Those that then fail keep their flags, and leave the
  /// list. Null if all do.
  std::optional<Analysis> vary(const Project &Other,
                               std::vector<FileIndex> &Jobs, Blobs &Cache,
                               ParseMode Mode) const;

  /// Sorted. Those that the configuration, a NOLINT comment, the baseline or
  /// the selection of files turns off are left out.
  llvm::ArrayRef<Finding> findings() const { return Findings; }
  /// Those that nothing but their level keeps from being among the above.
  llvm::ArrayRef<Finding> belowLevel() const { return BelowLevel; }
  /// Those that a NOLINT comment turns off, whatever their level.
  llvm::ArrayRef<Finding> silenced() const { return Silenced; }
  /// Those of the checks that the baseline does not cover.
  llvm::ArrayRef<Finding> uncovered() const { return Uncovered; }
  /// The baseline's entries that match no finding.
  const Baseline &unusedBaseline() const { return Unused; }
  const Conclusions &conclusions() const { return Made; }
  llvm::ArrayRef<ParseFailure> failures() const { return Facts.Failures; }
  const Summary &summaryOf(FileIndex File) const { return *Facts.ByJob[File]; }
  /// The real paths of the source and the project's headers that a job reads.
  auto sourcesOf(FileIndex File) const { return summaryOf(File).paths(); }
  Preferences &preferences() const;
  /// If it has been freed, the program is analysed again.
  Checker &checker() const;
  /// The checker holds the effects, which are as large as the summaries.
  void freeChecker() const;

private:
  void dropUnwanted();

  const Project &Build;
  Configuration &Config;
  unsigned Parallel;
  Overlay Edited;
  /// A job that failed has a summary with nothing in it.
  Summaries Facts;
  std::unique_ptr<Program> Whole;
  mutable std::unique_ptr<Checker> Rules;
  Conclusions Made;
  std::vector<Finding> Findings, BelowLevel, Silenced, Uncovered;
  Baseline Unused;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_ANALYSIS_H
