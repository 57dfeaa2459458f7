//===- Mirror.h - The edited project, on disk -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// GCC and nvcc read only real files, and the user's must not change before the
// fixes are verified. So they get a temporary tree of symbolic links.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_MIRROR_H
#define FIRSTUSE_REFACTOR_APPLY_MIRROR_H

#include "refactor/parse/Parse.h"
#include "refactor/project/TemporaryFolder.h"
#include <set>

namespace firstuse {

class Mirror {
public:
  /// Copies the folders of the root and of the build, and links their files.
  static llvm::Expected<std::unique_ptr<Mirror>> create(const Project &Build);
  Mirror(const Mirror &) = delete;

  /// Gives these files these texts, and all others their own again.
  llvm::Error show(const Overlay &Texts);
  /// A path, or a flag that ends in one, as it is in the mirror.
  std::string map(llvm::StringRef Word) const;
  /// A folder for the compiler's output.
  const std::string &folder() const { return Top; }

private:
  Mirror() = default;
  llvm::Error copy(llvm::StringRef Folder);
  llvm::Error link(const std::string &Path);

  TemporaryFolder Temporary;
  const std::string &Top = Temporary.path();
  std::vector<std::string> Folders;
  std::set<std::string> Shown;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_MIRROR_H
