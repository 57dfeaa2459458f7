//===- Diff.h - The edits of a file, and their patch ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_DIFF_H
#define FIRSTUSE_CHECKS_FIX_TEXT_DIFF_H

#include "checks/fix/text/Edit.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace firstuse {

struct FileChange {
  /// A real path.
  std::string Path;
  /// The contents that the edits were planned on.
  std::string Before;
  /// Sorted; no two touch.
  std::vector<Edit> Edits;

  std::string after() const { return applyEdits(Before, Edits); }
};

/// Prints a patch that `git apply` takes in \p Root.
void printDiff(llvm::ArrayRef<FileChange> Changes, llvm::StringRef Root,
               llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_DIFF_H
