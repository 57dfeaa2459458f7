//===- LinkUnits.h - Which files are linked together ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H
#define FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H

#include "refactor/project/LinkStep.h"
#include "llvm/ADT/ArrayRef.h"

namespace firstuse {

/// Gives \p Build a unit for each step, unless none links a job of it. A unit
/// is named as its file is, less a version.
void addLinkUnits(std::vector<LinkStep> Steps, Project &Build);

/// Those that are in no unit yet.
std::vector<FileIndex> unlinkedJobs(const Project &Build);

/// Adds units for \p Files from the paths of their objects alone.
void guessLinkUnits(llvm::ArrayRef<FileIndex> Files, Project &Build);

/// \p Path up to its ".so": the same for a library and the links to it.
llvm::StringRef withoutVersion(llvm::StringRef Path);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_LINKUNITS_H
