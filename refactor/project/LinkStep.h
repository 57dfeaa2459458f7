//===- LinkStep.h - The link commands of a build ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each build system records its link commands in its own way. The readers here
// bring them into one form, in which files are still named by their paths.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H
#define FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H

#include "refactor/project/CommandLine.h"
#include "refactor/project/Project.h"

namespace firstuse {

struct LinkStep {
  /// Lacks its name, files and links.
  LinkUnit Unit;
  /// Real paths. On Windows, others link the import library.
  std::string Output, ImportLibrary;
  /// The real paths of its objects and libraries, in order.
  Words Inputs;
  /// For each -lNAME, how many inputs come before it, and the files that the
  /// linker would try.
  std::vector<std::pair<size_t, Words>> Searches;
  /// Something besides the order of inputs decides that of initializers.
  bool Reorders = false;
  /// Those of the above that come after --whole-archive.
  Words WholeArchives;
};

bool isObjectName(llvm::StringRef Path);

/// Finds the run of a linker or archiver in a line for the shell.
std::optional<LinkStep> readLinkCommand(llvm::StringRef Line,
                                        llvm::StringRef Directory);

/// Each returns nothing if the build folder has no such records. If Ninja is
/// missing or fails, \p Problem receives the reason.
std::vector<LinkStep> readNinjaLinks(llvm::StringRef BuildFolder,
                                     std::string *Problem = nullptr);
std::vector<LinkStep> readMakefileLinks(llvm::StringRef BuildFolder);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H
