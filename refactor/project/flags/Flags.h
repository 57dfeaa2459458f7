//===- Flags.h - Sort the flags of a compile command ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FLAGS_FLAGS_H
#define FIRSTUSE_REFACTOR_PROJECT_FLAGS_FLAGS_H

#include "refactor/project/CommandLine.h"

namespace firstuse {

/// Where a compiler stops.
enum class DriverPhase : std::uint8_t { Preprocess, Compile, Link };

/// The flags that bear on a parse. Those for debugging and the link are gone.
struct SortedFlags {
  /// As -x spells it; empty if the file's name decides.
  std::string Language;
  /// As spelled.
  Words Inputs;
  std::string Output;
  DriverPhase Last = DriverPhase::Link;
  /// The CUDA or ROCm folder, if the command names one.
  std::string ToolkitFolder;
  /// Macros and search paths, in order.
  Words Preprocessor;
  /// Forced includes. A precompiled header is given by its source.
  Words Includes;
  /// Those that choose the target and its libraries.
  Words Platform;
  /// All others, each with its values. Clang may not know them.
  std::vector<Words> Dialect;
  /// Those that turn warnings on and off. A parse does not use them.
  Words Warnings;
  bool HasStandard = false;
  bool WithoutToolkit = false;
  /// The last flag needs a value.
  bool IsCutShort = false;
};

/// \p Arguments follow the program's name, and are spelled as for GCC or, with
/// \p IsMsvc, for cl. Paths start at \p Directory.
SortedFlags sortFlags(llvm::ArrayRef<std::string> Arguments,
                      llvm::StringRef Directory, bool IsMsvc);

/// Whether Clang takes this command line, which lacks only the source.
bool clangAccepts(Words Arguments);

/// Whether a flag that Clang rejects is known not to change what code means.
bool isHarmlessToDrop(llvm::StringRef Flag);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FLAGS_FLAGS_H
