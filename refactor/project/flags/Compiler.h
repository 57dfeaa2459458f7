//===- Compiler.h - What a build's compiler does unasked --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILER_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILER_H

#include "refactor/project/CommandLine.h"
#include <map>

namespace firstuse {

/// Which spelling of flags a program takes. Clang takes GCC's.
enum class CompilerKind : std::uint8_t { Gcc, Hipcc, Nvcc, NvccWrapper, Msvc };

/// Skips what comes before the compiler: ccache, env, VAR=value and the like.
llvm::ArrayRef<std::string> skipLaunchers(llvm::ArrayRef<std::string> Command);

CompilerKind classifyCompiler(llvm::ArrayRef<std::string> Command);

/// Whether it is named as the compilers are that we know how to ask.
bool isCompilerName(llvm::StringRef Path);

/// The absolute path of a program as a command in \p Directory spells it, or
/// "" if this machine does not have it.
std::string findProgram(llvm::StringRef Name, llvm::StringRef Directory);

/// What a compiler, or a wrapper such as mpicxx, adds to every command.
struct CompilerDefaults {
  std::string Target;
  /// Such as "gnu++17".
  std::string Standard;
  /// The folders of the C++ library, and the other system folders.
  Words LibraryFolders, SystemFolders;
  /// GCC's own headers, some of which Clang lacks.
  std::string BuiltinFolder;
};

/// Runs compilers to ask about them, once for each question.
class CompilerQueries {
public:
  /// A database may come with the sources, so no program in these folders is
  /// run unless it is on PATH, nor one whose name is not a compiler's.
  explicit CompilerQueries(Words UntrustedFolders)
      : UntrustedFolders(std::move(UntrustedFolders)) {}

  bool mayRun(llvm::StringRef Program) const;

  /// Both streams of the command, or "" if it was not run or failed.
  llvm::StringRef outputOf(const Words &Command);

  /// \p Command is a GCC-like compiler, a language, and flags that choose its
  /// target and library. Fields that it does not tell are empty.
  const CompilerDefaults &defaultsOf(const Words &Command);

private:
  Words UntrustedFolders;
  std::map<Words, std::string> Outputs;
  std::map<Words, CompilerDefaults> Defaults;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_COMPILER_H
