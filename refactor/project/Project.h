//===- Project.h - The build that the user pointed us at --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything that is known before a file is parsed: the compile commands, in a
// form that Clang accepts, how their objects are linked, and which files are
// ours to edit.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_PROJECT_H
#define FIRSTUSE_REFACTOR_PROJECT_PROJECT_H

#include "checks/model/LinkUnit.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace firstuse {

/// One C, C++, CUDA or HIP entry of the database.
struct CompileJob {
  /// The real path of the source.
  std::string File;
  /// The folder that the command runs in.
  std::string Directory;
  /// The absolute path of the object that the build makes; may be empty.
  std::string Output;
  /// A whole command line for Clang's driver, from the program name on, that
  /// parses the host side of the file and writes nothing.
  std::vector<std::string> Arguments;
  /// Where the build generates files, if it has a folder for that.
  std::string GeneratedFolder;
  /// The seconds that a parse may take, or 0.
  unsigned TimeLimit = 0;
  /// A command line for the build's own compiler, with the build's warnings and
  /// absolute paths. It lacks only the name after its last word, "-o". Empty if
  /// this machine does not have that compiler.
  std::vector<std::string> OwnCommand;
};

/// What the command line says about the project.
struct ProjectRequest {
  /// -p: a folder or a database file. Empty: search.
  std::string Database;
  /// --root. Empty: search.
  std::string Root;
  /// FILE... as typed.
  std::vector<std::string> Files;
  /// The flags after "--". If present, the database is made of Files.
  std::optional<std::vector<std::string>> Flags;
  /// --timeout.
  unsigned TimeLimit = 600;
};

struct Project {
  /// Real paths. BuildFolder is empty if there is no database.
  std::string Root, BuildFolder;
  /// Sorted, and without duplicates. A FileIndex is a position here.
  std::vector<CompileJob> Jobs;
  /// Every job is in at least one unit.
  std::vector<LinkUnit> Units;
  /// The real paths of the headers that the build installs, if that is known.
  std::optional<std::vector<std::string>> InstalledHeaders;
  /// The real paths of the files and folders to report on; empty for all.
  std::vector<std::string> Selection;
  /// What the user should know, such as that the link units are a guess.
  std::vector<std::string> Warnings;

  /// Whether findings in the file at this real path are asked for.
  bool isSelected(llvm::StringRef Path) const;
  /// Whether this real path is below the root and not in the build folder.
  bool isEditable(llvm::StringRef Path) const;
};

llvm::Expected<Project> loadProject(const ProjectRequest &Request);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_PROJECT_H
