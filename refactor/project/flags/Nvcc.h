//===- Nvcc.h - nvcc's flags, in GCC's spelling -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_NVCC_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_NVCC_H

#include "refactor/project/CommandLine.h"

namespace firstuse {

struct NvccCommand {
  /// From -ccbin: a program, a folder, or empty.
  std::string HostCompiler;
  /// What bears on the host side: the language, the sources, the output, and
  /// any flags that nvcc hands to the host compiler.
  Words Flags;
  /// Flags that we do not know to be harmless.
  Words Dropped;
};

/// \p Arguments follow the program's name. With \p ForwardsUnknown, as under
/// nvcc_wrapper, what nvcc does not know is meant for the host compiler.
NvccCommand readNvccCommand(llvm::ArrayRef<std::string> Arguments,
                            bool ForwardsUnknown);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_NVCC_H
