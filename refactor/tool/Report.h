//===- Report.h - The output formats ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_REPORT_H
#define FIRSTUSE_REFACTOR_TOOL_REPORT_H

#include "checks/accessor/Edit.h"
#include "refactor/analysis/Summarize.h"
#include "refactor/tool/SourceText.h"
#include "llvm/Support/JSON.h"

namespace firstuse {

/// What a run has to say.
struct Report {
  const Project &Build;
  llvm::ArrayRef<Finding> Findings;
  /// The fix of each finding. Empty if none were planned.
  llvm::ArrayRef<std::vector<Edit>> EditsOf;
  llvm::ArrayRef<ParseFailure> Failures;

  /// None too if JSON could not hold their text unchanged.
  llvm::ArrayRef<Edit> editsInUnicode(size_t Index) const;
  /// One for each finding. They survive moved lines, as a baseline does.
  std::vector<std::string> fingerprints() const;
};

/// Compiler diagnostics. If \p OS has colours, they show the source too.
void printText(const Report &What, llvm::raw_ostream &OS);
void printGitHub(const Report &What, llvm::raw_ostream &OS);
void printJson(const Report &What, llvm::raw_ostream &OS);
void printSarif(const Report &What, llvm::raw_ostream &OS);

/// Whether the check reports a hazard, and not a breach of policy.
bool isHazard(llvm::StringRef Check);
/// Such as "2 hazards and 1 global container".
std::string countFindings(llvm::ArrayRef<Finding> Findings);
std::string countOf(size_t Number, llvm::StringRef Noun);

/// \p Text with each byte that is not UTF-8 replaced.
std::string inUnicode(llvm::StringRef Text);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_REPORT_H
