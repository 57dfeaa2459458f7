//===- Translate.h - From any compiler's command to Clang's -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H

#include "refactor/project/Database.h"

namespace firstuse {

/// Adds to \p Build a job for each C, C++, CUDA or HIP command, and a warning
/// for each flag that is dropped and may matter. Its folders must be set.
llvm::Error addJobs(llvm::ArrayRef<BuildCommand> Commands, Project &Build);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H
