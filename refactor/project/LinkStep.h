//===- LinkStep.h - The link commands of a build ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A run of a linker or archiver, in which files are still named by their paths.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H
#define FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H

#include "refactor/project/CommandLine.h"
#include "refactor/project/Project.h"
#include <map>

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
  /// The names after --exclude-libs.
  Words ExcludedLibraries;
  /// The objects between each --start-lib and --end-lib, which count as an
  /// archive. Inputs has the path that it goes by.
  std::map<std::string, Words> LazyGroups;
  /// It is a partial link, and makes an object.
  bool IsRelocatable = false;
};

bool isObjectName(llvm::StringRef Path);

/// Finds the run of a linker or archiver in a line for the shell.
std::optional<LinkStep> readLinkCommand(llvm::ArrayRef<std::string> Line,
                                        llvm::StringRef Directory);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_LINKSTEP_H
