//===- FastParser.h - Summaries at less cost --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two shortcuts, neither of which changes a summary:
//
//   SharedHeader  jobs with the same flags load their libraries precompiled
//   Watch         stops a job whose meaning that could change
//   QuickAction   instantiates only the standard code that a summary looks into
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_FAST_FASTPARSER_H
#define FIRSTUSE_REFACTOR_FAST_FASTPARSER_H

#include "refactor/fast/SharedHeader.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallString.h"
#include <deque>

namespace firstuse {

struct Catalogue;
struct Summary;

class FastParser {
public:
  /// Precompiles what \p Jobs share, in workers. If that fails, they go
  /// without.
  FastParser(const Project &Build, llvm::ArrayRef<FileIndex> Jobs,
             unsigned Parallel);
  FastParser(const FastParser &) = delete;
  ~FastParser();

  /// An error means only that the job needs an exact parse. Meant for a worker.
  llvm::Expected<Summary> summarize(FileIndex File, const Catalogue &Known,
                                    std::vector<Input> &Inputs) const;

private:
  struct Group {
    /// The command line of its header.
    std::vector<std::string> Arguments;
    std::vector<FileIndex> Jobs;
    std::vector<std::string> Includes;
  };

  std::vector<Group> formGroups(llvm::ArrayRef<FileIndex> Jobs) const;
  void chooseIncludes(llvm::MutableArrayRef<Group> Groups,
                      unsigned Parallel) const;
  void precompileAll(llvm::ArrayRef<Group> Groups, unsigned Parallel);

  const Project &Build;
  /// A temporary folder, or empty.
  llvm::SmallString<128> Folder;
  std::deque<SharedHeader> Headers;
  llvm::DenseMap<FileIndex, const SharedHeader *> HeaderOf;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_FAST_FASTPARSER_H
