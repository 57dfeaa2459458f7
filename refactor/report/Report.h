//===- Report.h - The output formats ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_REPORT_REPORT_H
#define FIRSTUSE_REFACTOR_REPORT_REPORT_H

#include "checks/rules/Checks.h"
#include "refactor/index/Diagnostic.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace firstuse {

struct Identity;

/// The number of hazards at each level.
using LevelCounts = std::map<HazardLevel, size_t>;

/// What a run has to say.
struct Report {
  /// A real path.
  std::string Root;
  /// The number of compile commands or binaries in the run.
  size_t Files = 0;
  std::vector<Diagnostic> Findings;
  std::vector<FileFailure> Failures;
  /// The hazards that the level leaves out.
  LevelCounts BelowLevel;
  /// Set if they are asked for.
  std::optional<std::vector<UnknownCall>> Unknown;

  llvm::ArrayRef<UnknownCall> unknown() const {
    return Unknown ? llvm::ArrayRef(*Unknown) : llvm::ArrayRef<UnknownCall>();
  }
  /// One for each finding. They survive moved lines, as a baseline does.
  std::vector<std::string> fingerprints() const;
};

/// Compiler diagnostics. If \p OS has colours, they show the source too.
void printText(const Report &Outcome, llvm::raw_ostream &OS);
void printGitHub(const Report &Outcome, llvm::raw_ostream &OS);
void printGitLab(const Report &Outcome, llvm::raw_ostream &OS);
void printJson(const Report &Outcome, llvm::raw_ostream &OS);
void printSarif(const Report &Outcome, llvm::raw_ostream &OS);
/// One page that needs no other file.
void printHtml(const Report &Outcome, llvm::raw_ostream &OS);

/// In hexadecimal, and the same on every machine.
std::string hashOf(llvm::StringRef Text);
Identity identityOf(const Diagnostic &Found);
/// The fix, or none if JSON could not hold its text unchanged.
llvm::ArrayRef<Edit> editsInUnicode(const Diagnostic &Found);
/// Such as "src/pool.cpp:12", or the path alone for a whole file.
std::string fileAndLine(const Position &Where);

std::string countOf(size_t Number, llvm::StringRef Noun);

/// Such as "2 hazards and 1 global container".
template <typename Range> std::string countFindings(const Range &Findings) {
  size_t Hazards = llvm::count_if(
      Findings, [](const auto &Found) { return isHazard(Found.Check); });
  return countOf(Hazards, "hazard") + " and " +
         countOf(Findings.size() - Hazards, "global container");
}

template <typename Range> LevelCounts countBelowLevel(const Range &Findings) {
  LevelCounts Counts;
  for (const auto &Found : Findings)
    if (isHazard(Found.Check))
      ++Counts[Found.Level];
  return Counts;
}
/// Such as "; 2 more at --level=remote", or nothing.
std::string describeBelowLevel(const LevelCounts &Counts);

/// \p Text with each byte that is not UTF-8 replaced.
std::string inUnicode(llvm::StringRef Text);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_REPORT_H
