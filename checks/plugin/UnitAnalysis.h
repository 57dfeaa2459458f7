//===- UnitAnalysis.h - One translation unit, judged ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_PLUGIN_UNITANALYSIS_H
#define FIRSTUSE_CHECKS_PLUGIN_UNITANALYSIS_H

#include "checks/plugin/FileFixer.h"
#include "checks/plugin/TidyPreferences.h"
#include "clang/Basic/SourceLocation.h"

namespace firstuse {

/// What all our checks share while clang-tidy works on one file, so that the
/// file is summarised once and their fixes are planned together.
class UnitAnalysis {
public:
  /// Must be made before \p PP reads the main file.
  UnitAnalysis(clang::tidy::ClangTidyContext &Tidy, clang::Preprocessor &PP);

  /// Whether this is the analysis of what \p Reader is about to read.
  bool awaits(const clang::Preprocessor &Reader) const {
    return !Finished && &Reader == &PP;
  }
  /// Reports the findings of every enabled check. Later calls do nothing.
  void run(clang::ASTContext &Context);

private:
  std::vector<Finding> visibleOf(std::vector<Finding> Findings,
                                 TidyPreferences &User) const;
  void report(const Finding &Found, llvm::ArrayRef<Edit> Edits);
  void reportDevicePass();
  clang::SourceLocation locate(const Location &Where) const;

  clang::tidy::ClangTidyContext &Tidy;
  clang::Preprocessor &PP;
  FileFixer Fixer;
  std::string MainFile;
  bool Finished = false;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_PLUGIN_UNITANALYSIS_H
