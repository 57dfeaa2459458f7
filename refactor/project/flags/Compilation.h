//===- Compilation.h - Any compiler's command -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILATION_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILATION_H

#include "refactor/project/Database.h"
#include "refactor/project/flags/Compiler.h"
#include "refactor/project/flags/Flags.h"

namespace firstuse {

/// A command, whatever its compiler, in common terms.
struct Compilation {
  BuildCommand Source;
  CompilerKind Kind;
  /// As spelled. For nvcc, HostCompiler is the one that it starts.
  std::string Compiler, HostCompiler;
  /// With --extra-arg and without. The build's compiler gets the second.
  SortedFlags Flags, OwnFlags;
  /// Flags of nvcc that we do not know.
  Words Dropped;

  bool isNvcc() const {
    return Kind == CompilerKind::Nvcc || Kind == CompilerKind::NvccWrapper;
  }
  bool isC() const { return Flags.Language == "c"; }
  llvm::StringRef hostLanguageFlag() const { return isC() ? "-xc" : "-xc++"; }
};

/// Fails if a response file cannot be read.
llvm::Expected<Compilation> readCompilation(const BuildCommand &Command,
                                            const ExtraArguments &Extra);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILATION_H
