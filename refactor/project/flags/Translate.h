//===- Translate.h - From any compiler's command to Clang's -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H

#include "refactor/project/flags/Compilation.h"
#include "llvm/ADT/StringMap.h"

namespace firstuse {

/// Adds to \p Build a job for each unit, a failure for each whose toolkit is
/// missing, and a warning for each flag that is dropped and may matter. Its
/// folders must be set. \p Precompiled leads from where a precompiled header
/// lies, less its suffix, to its source.
void addJobs(llvm::ArrayRef<Compilation> Units,
             const llvm::StringMap<std::string> &Precompiled, Project &Build);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_TRANSLATE_H
