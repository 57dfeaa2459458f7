//===- BuildFolder.h - What CMake and Meson record --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_BUILDFOLDER_H
#define FIRSTUSE_REFACTOR_PROJECT_BUILDFOLDER_H

#include "refactor/project/Database.h"

namespace firstuse {

/// The top of the build that wrote \p Database, even if that is a copy.
std::string findBuildFolder(llvm::StringRef Database,
                            llvm::ArrayRef<BuildCommand> Commands);

/// The root of the project, if the user names none. \p BuildFolder is empty if
/// there is no database.
std::string findRoot(llvm::StringRef BuildFolder,
                     llvm::ArrayRef<BuildCommand> Commands);

/// The value of a variable in CMakeCache.txt, or "".
std::string readCMakeCache(llvm::StringRef BuildFolder, llvm::StringRef Name);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_BUILDFOLDER_H
