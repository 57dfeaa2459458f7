//===- Exclusions.h - The globs of --exclude --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_EXCLUSIONS_H
#define FIRSTUSE_REFACTOR_PROJECT_EXCLUSIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/GlobPattern.h"
#include <deque>
#include <string>
#include <vector>

namespace firstuse {

class Exclusions {
public:
  llvm::Error add(llvm::StringRef Glob);
  bool empty() const { return Entries.empty(); }

  /// Whether a glob matches the file or a folder that holds it: either the
  /// whole path, or its end from some folder below \p Root.
  bool matches(llvm::StringRef Path, llvm::StringRef Root);
  /// The globs that have matched nothing so far.
  std::vector<std::string> unused() const;

private:
  struct Entry {
    /// The patterns point into the last two.
    std::string Given, Relative, Absolute;
    std::optional<llvm::GlobPattern> Tail, Whole;
    bool IsUsed = false;

    bool matches(llvm::StringRef Path, llvm::StringRef Root) const;
  };

  std::deque<Entry> Entries;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_EXCLUSIONS_H
