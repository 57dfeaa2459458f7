//===- Toolkits.h - Find CUDA and HIP, and parse with them ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_TOOLKITS_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_TOOLKITS_H

#include "refactor/project/flags/Compiler.h"

namespace firstuse {

struct Toolkit {
  /// Holds include/.
  std::string Folder;
  unsigned Major = 0, Minor = 0, Patch = 0;
};

/// \p Given is the folder that the command names, and \p Compiler its program.
/// Either may be empty. The environment and the usual places come after them.
llvm::Expected<Toolkit> findCuda(llvm::StringRef Given,
                                 llvm::StringRef Compiler,
                                 CompilerQueries &Queries);
llvm::Expected<Toolkit> findHip(llvm::StringRef Given,
                                llvm::StringRef Compiler);

/// What Clang needs to parse the host side of a file with the toolkit.
Words cudaFlags(const Toolkit &Cuda);
Words hipFlags(const Toolkit &Hip);

/// What makes Clang see a file as nvcc does. nvcc also compiles plain C++.
Words nvccFlags(const Toolkit &Cuda, bool IsCuda);

/// The path of a file or folder among the headers that we install.
std::string shimPath(llvm::StringRef Name);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_TOOLKITS_H
