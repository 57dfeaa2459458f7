//===- VariantFlags.h - The switches of a project ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_VARIANTFLAGS_H
#define FIRSTUSE_REFACTOR_APPLY_VARIANTFLAGS_H

#include "refactor/apply/Workspace.h"

namespace firstuse {

/// A flag that makes some jobs compile other branches.
struct VariantFlag {
  std::string Macro, Flag;
  std::vector<FileIndex> Jobs;
};

/// One for each macro that the project's conditionals test and that a command
/// line can set. Those in the files with findings come first.
std::vector<VariantFlag> findVariantFlags(Workspace &Space);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_VARIANTFLAGS_H
