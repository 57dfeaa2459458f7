//===- SourceFiles.h - The files of a translation unit ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SOURCEFILES_H
#define FIRSTUSE_CHECKS_EXTRACT_SOURCEFILES_H

#include "checks/extract/Extract.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace firstuse {

/// The real path of a file, or an empty string for a buffer that is no file.
std::string realPathOf(const clang::SourceManager &Sources, clang::FileID File);

/// Whether a header on a system path is the project's all the same. Both paths
/// are real, and \p Root may be empty.
bool isOwnSystemHeader(llvm::StringRef Path, llvm::StringRef Root);

/// Fills Pack::Files, and tells the project's code from libraries'.
class SourceFiles {
public:
  /// What is not among \p Files counts as a library's.
  SourceFiles(const clang::SourceManager &Sources, llvm::StringRef Root,
              llvm::ArrayRef<clang::FileID> Files, std::vector<FileName> &Into);

  /// Null in a library, and for what is written nowhere.
  std::optional<Point> point(clang::SourceLocation Where) const;
  bool isLibrary(clang::SourceLocation Where) const;
  /// The places besides point() at which clang-tidy would heed a NOLINT.
  llvm::SmallVector<MacroPlace, 0> macroPlaces(clang::SourceLocation Where);

private:
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, Digest> Positions;
  llvm::DenseMap<clang::FileID, bool> HasComments;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SOURCEFILES_H
