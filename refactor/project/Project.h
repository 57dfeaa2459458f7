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
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <functional>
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
  /// It is excluded or unusable. No such job stays in a loaded project's Jobs.
  bool IsLeftOut = false;
  /// If not, it is left out, and Arguments has at most preprocessor flags.
  bool HasCommand = true;
};

/// A file that could not be analysed.
struct FileFailure {
  std::string Path, Message;
};

/// Flags for Clang that go before and after those of each command.
struct ExtraArguments {
  std::vector<std::string> Before, After;
};

class JobBuilder;
struct Project;

/// What the command line says about the project.
struct ProjectRequest {
  /// -p: a folder or a database file for each configuration. Empty: search.
  std::vector<std::string> Databases;
  /// --root. Empty: search.
  std::string Root;
  /// FILE... as typed.
  std::vector<std::string> Files;
  /// The flags after "--". If present, the database is made of Files.
  std::optional<std::vector<std::string>> Flags;
  /// --timeout.
  unsigned TimeLimit = 600;
  /// --exclude.
  std::vector<std::string> Excludes;
  ExtraArguments Extra;
  /// If set, it adds to the link units that the records of a configuration
  /// give. The last argument has the build folders of them all.
  std::function<llvm::Error(Project &, JobBuilder &,
                            llvm::ArrayRef<std::string>)>
      AddLinkUnits;
};

struct Project {
  /// A real path.
  std::string Root;
  /// Real paths, one for each database.
  std::vector<std::string> BuildFolders;
  /// Those of each configuration in turn, sorted and without duplicates. A
  /// FileIndex is a position here.
  std::vector<CompileJob> Jobs;
  /// Every job is in at least one unit.
  std::vector<LinkUnit> Units;
  /// The real paths of the headers that the build installs, if that is known.
  std::optional<std::vector<std::string>> InstalledHeaders;
  /// The real paths of the files and folders to report on; empty for all.
  std::vector<std::string> Selection;
  /// What the user should know, such as that the link units are a guess.
  std::vector<std::string> Warnings;
  /// What makes the run incomplete, by real path.
  std::vector<FileFailure> Failures;
  /// The jobs that have failed or are excluded. For an object with no command,
  /// File is that object.
  std::vector<CompileJob> LeftOut;
  /// The real paths of the linked objects and libraries that come from no
  /// source of ours.
  std::vector<std::string> Prebuilt;
  /// How many commands --exclude matches.
  size_t Excluded = 0;

  /// It holds the cache. Empty if there is no database.
  std::string firstBuildFolder() const {
    return BuildFolders.empty() ? "" : BuildFolders.front();
  }
  /// Whether findings in the file at this real path are asked for.
  bool isSelected(llvm::StringRef Path) const;
  /// Whether this real path is in a build folder that does not hold the root.
  bool isGenerated(llvm::StringRef Path) const;
  /// Whether this real path is below the root, and not generated.
  bool isEditable(llvm::StringRef Path) const;

  /// Removes these jobs, which are in order, and renumbers the rest.
  void leaveOut(llvm::ArrayRef<FileIndex> Removed);
  /// Takes in another configuration of the same sources.
  void merge(Project Other);
};

llvm::Expected<Project> loadProject(const ProjectRequest &Request);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_PROJECT_H
