//===- Database.h - compile_commands.json -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_DATABASE_H
#define FIRSTUSE_REFACTOR_PROJECT_DATABASE_H

#include "refactor/project/Project.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace firstuse {

/// An entry as the build wrote it, for any compiler and language.
struct BuildCommand {
  /// A real path.
  std::string Directory;
  /// Absolute. If the file is a link it is not resolved, since a quoted
  /// #include starts from the link's folder.
  std::string File;
  /// Absolute, or empty if the entry has no such field.
  std::string Output;
  std::vector<std::string> Arguments;
};

/// The real path of the database that -p names, or else of the nearest one. In
/// a folder that -p names, build.ninja may stand in for it.
llvm::Expected<std::string> findDatabase(llvm::StringRef Given);

llvm::Expected<std::vector<BuildCommand>> readDatabase(llvm::StringRef Path);
/// \p Path is the file that \p Json comes from.
llvm::Expected<std::vector<BuildCommand>>
parseDatabase(const llvm::json::Value &Json, llvm::StringRef Path);

/// Writes the jobs as \p Folder/compile_commands.json, for other Clang tools.
llvm::Error writeDatabase(llvm::ArrayRef<CompileJob> Jobs,
                          llvm::StringRef Folder);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_DATABASE_H
