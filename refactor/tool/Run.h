//===- Run.h - What check, fix and index have in common ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_RUN_H
#define FIRSTUSE_REFACTOR_TOOL_RUN_H

#include "refactor/apply/FixPlan.h"
#include "refactor/index/Analysis.h"
#include "refactor/index/Configuration.h"
#include "refactor/tool/Console.h"

namespace firstuse {

/// A project, loaded and configured as the command line says.
class Run {
public:
  static llvm::Expected<std::unique_ptr<Run>> start(const Options &Given);
  ~Run();

  /// Takes the summaries of \p Jobs from the cache, or else parses them.
  void gather(llvm::ArrayRef<FileIndex> Jobs);
  /// With \p OnlyFindings, the result may come from the cache, and then has no
  /// summaries.
  llvm::Expected<Analysis> analyse(bool OnlyFindings = false);
  llvm::Expected<FixPlan> plan(const Analysis &Found, bool WillApply);

  /// Locates the findings in the files as they are now. \p EditsOf has the fix
  /// of each, or is empty.
  Report report(const Analysis &Found, llvm::ArrayRef<Finding> Findings,
                llvm::ArrayRef<std::vector<Edit>> EditsOf = {}) const;
  /// Names each file that could not be analysed, and says why.
  void complain() const;
  /// Complains, and fails if there is such a file, unless --keep-going is
  /// given.
  llvm::Error requireAll() const;
  /// Such as "12 files (9 cached)".
  std::string countFiles(size_t Analysed) const;
  /// Such as "; 3 commands excluded; 1 file could not be analysed", or nothing.
  std::string describeLeftOut() const;

  const Options &Given;
  /// analyse() leaves out the jobs that do not parse.
  Project Build;
  std::unique_ptr<Configuration> Config;
  Blobs Storage;
  std::optional<Records> Stored;

private:
  Run(const Options &Given, Project Build);
  llvm::Error openCache();
  void findRecords(llvm::ArrayRef<FileIndex> Jobs);
  void leaveOutFailures(Summaries &Known);
  Summaries loadOrParse(llvm::ArrayRef<FileIndex> Jobs);
  llvm::Expected<Analysis> analyseOrRecall(bool MayRecall);
  void warnOfCacheFault() const;

  /// The text of each --model.
  std::vector<std::string> Models;
  size_t Cached = 0, Unparsed = 0;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_RUN_H
