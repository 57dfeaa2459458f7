//===- Workers.h - One process per file -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_WORKERS_H
#define FIRSTUSE_REFACTOR_PARSE_WORKERS_H

#include "checks/model/LinkUnit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace firstuse {

/// Runs \p Work for each file in a forked process, \p Parallel at a time, so
/// that a crash in Clang costs one file. \p Done runs in this process, in the
/// order of completion, with the bytes that Work returned, its error, or an
/// error that says how the worker died. \p Phase is for a Progress.
void runWorkers(
    const llvm::Twine &Phase, llvm::ArrayRef<FileIndex> Files,
    unsigned Parallel,
    llvm::function_ref<llvm::Expected<std::string>(FileIndex)> Work,
    llvm::function_ref<void(FileIndex, llvm::Expected<std::string>)> Done);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_WORKERS_H
