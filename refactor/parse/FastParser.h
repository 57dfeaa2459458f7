//===- FastParser.h - Summaries at less cost --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Three shortcuts, none of which changes a summary:
//
//   LibraryHeaders  jobs with like flags load their libraries precompiled
//   ProjectHeaders  and, on top, own headers that they all read the same way,
//                   which are summarised once too
//   QuickAction     instantiates only standard code that a summary looks into
//
// PchValidator stops a job whose meaning a precompiled header could change, and
// PchDeclOrder puts the project's headers back in the order of the job's text.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_FASTPARSER_H
#define FIRSTUSE_REFACTOR_PARSE_FASTPARSER_H

#include "refactor/parse/SharedHeader.h"
#include "refactor/project/TemporaryFolder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include <deque>

namespace firstuse {

class FastParser {
public:
  /// Precompiles what \p Jobs share, in workers. If that fails, they go
  /// without.
  FastParser(const Project &Build, llvm::ArrayRef<FileIndex> Jobs,
             SettingsOf Options, unsigned Parallel);
  FastParser(const FastParser &) = delete;

  /// An error means only that the job needs fewer shortcuts. Meant for a
  /// worker.
  llvm::Expected<Summary> summarize(FileIndex File, const Catalogue &Known,
                                    std::vector<Input> &Inputs) const;

  /// Clang's messages, if it is already known that the job lacks a header. No
  /// parse would get further.
  std::string missingHeaderOf(FileIndex File) const {
    return Incomplete.lookup(File);
  }

  /// Makes the job parse the project's headers itself. Returns false if it has
  /// done so, and is left with an exact parse.
  bool dropProjectHeader(FileIndex File) { return ProjectHeaders.erase(File); }

private:
  using HeadersByJob = llvm::DenseMap<FileIndex, const SharedHeader *>;

  HeadersByJob precompileAll(llvm::ArrayRef<Recipe> Recipes,
                             llvm::StringRef Kind, SettingsOf Options,
                             unsigned Parallel);

  const Project &Build;
  TemporaryFolder Folder;
  std::deque<SharedHeader> Headers;
  /// Those of the headers' summaries.
  std::shared_ptr<Pool> Definitions = std::make_shared<Pool>();
  HeadersByJob Libraries, ProjectHeaders;
  llvm::DenseMap<FileIndex, std::string> Incomplete;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_FASTPARSER_H
