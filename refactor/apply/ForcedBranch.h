//===- ForcedBranch.h - A skipped branch, switched on -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No flag that we could guess may reach a branch that a fix edits. It is parsed
// all the same, by making its conditions true in the text.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_FORCEDBRANCH_H
#define FIRSTUSE_REFACTOR_APPLY_FORCEDBRANCH_H

#include "refactor/apply/Workspace.h"

namespace firstuse {

struct ForcedBranch {
  std::string Path;
  /// For each conditional around it, the directives up to its own.
  std::vector<std::vector<std::string>> Conditions;

  /// \p Texts, with each conditional of the file that is spelled like one of
  /// these taking the same branch.
  Overlay applyTo(Overlay Texts, const Workspace &Space) const;

  bool operator<(const ForcedBranch &Other) const {
    return std::tie(Path, Conditions) < std::tie(Other.Path, Other.Conditions);
  }
};

/// The conditional branches of the files that are built: first those that the
/// edits are in, then those that spell one of the names.
std::vector<ForcedBranch> branchesOf(llvm::ArrayRef<Edit> Edits,
                                     llvm::ArrayRef<llvm::StringRef> Names,
                                     Workspace &Space);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_FORCEDBRANCH_H
