//===- LinkUnits.h - Which files are linked together ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H
#define FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H

#include "refactor/project/Project.h"
#include "llvm/ADT/ArrayRef.h"

namespace firstuse {

/// Puts every job of \p Build into a link unit, from the build system's records
/// where it has any. A unit is named as its file is, less a version.
void addLinkUnits(Project &Build);

/// Adds units for \p Files from the paths of their objects alone.
void guessLinkUnits(llvm::ArrayRef<FileIndex> Files, Project &Build);

/// \p Path up to its ".so": the same for a library and the links to it.
llvm::StringRef withoutVersion(llvm::StringRef Path);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H
