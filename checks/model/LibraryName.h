//===- LibraryName.h - What a library's path says ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_LIBRARYNAME_H
#define FIRSTUSE_CHECKS_MODEL_LIBRARYNAME_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace firstuse {

/// Stands in a path for a stretch that is not known.
constexpr char UnknownText = '\1';

struct LibraryName {
  /// The file's name without "lib", a wheel's hash, the suffix and the version.
  std::string Stem;
  bool IsDll = false;
  bool HasFolder = false;
  /// It ends in a hash, as the libraries in a wheel do.
  bool IsRenamed = false;
  /// The loader takes a loaded library for this name, wherever that came from.
  bool MatchesLoadedCopy = false;

  /// Null if the path does not end in a known name of a shared library.
  static std::optional<LibraryName> parse(llvm::StringRef Path);
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_LIBRARYNAME_H
