//===- OwnCommand.h - A command for the build's compiler --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A database may come with the sources, so its commands are not run as they
// are. Only the flags that are known to load no code and to write no file are
// kept.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_OWNCOMMAND_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_OWNCOMMAND_H

#include "refactor/project/flags/Flags.h"

namespace firstuse {

/// As CompileJob::OwnCommand. \p Compiler takes GCC's flags.
Words ownCommand(llvm::StringRef Compiler, bool IsGcc, const SortedFlags &Flags,
                 llvm::StringRef Source);

/// The same for nvcc. \p Given are its arguments in the database.
Words ownNvccCommand(llvm::StringRef Nvcc, llvm::StringRef HostCompiler,
                     const SortedFlags &Flags,
                     llvm::ArrayRef<std::string> Given, llvm::StringRef Source);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_OWNCOMMAND_H
