//===- OwnCompiler.h - Ask the build's own compiler -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_OWNCOMPILER_H
#define FIRSTUSE_REFACTOR_APPLY_OWNCOMPILER_H

#include "refactor/apply/Mirror.h"
#include "refactor/apply/Workspace.h"

namespace firstuse {

/// Compares what the compiler says of a file with edits and without.
class OwnCompiler {
public:
  explicit OwnCompiler(Workspace &Space) : Space(Space) {}

  /// The jobs that have such a compiler, and read a file that changes. Those
  /// that are left out are numbered after the others.
  std::vector<FileIndex> jobsReading(llvm::ArrayRef<Edit> Edits) const;
  const CompileJob &job(FileIndex Index) const;
  /// For each of \p Jobs, an error or a warning that the edits add.
  llvm::Expected<std::map<FileIndex, std::string>>
  complaints(llvm::ArrayRef<FileIndex> Jobs, llvm::ArrayRef<Edit> Edits);

  /// One for each compiler that fails on a file as it is, which is not checked.
  std::map<std::string, std::string> Warnings;

private:
  struct Messages {
    /// The first, if it failed.
    std::string Error;
    /// By the flag or the number that names their kind.
    std::map<std::string, std::vector<std::string>> Warnings;
  };
  static Messages read(llvm::StringRef Output);
  llvm::Expected<std::map<FileIndex, Messages>>
  compile(llvm::ArrayRef<FileIndex> Jobs, llvm::ArrayRef<Edit> Edits);

  Workspace &Space;
  std::unique_ptr<Mirror> Tree;
  /// The files that include others by absolute path.
  Overlay Absolute;
  std::map<FileIndex, Messages> Before;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_OWNCOMPILER_H
