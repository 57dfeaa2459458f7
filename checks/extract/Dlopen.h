//===- Dlopen.h - Libraries opened at run time ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_DLOPEN_H
#define FIRSTUSE_CHECKS_EXTRACT_DLOPEN_H

#include "checks/extract/Extraction.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace firstuse {

/// A function of the system's loader.
struct Loader {
  enum class Kind : std::uint8_t { Open, Probe, Search };

  Kind Is;
  /// The positions of its arguments. For a search, the name is its data.
  unsigned Name;
  std::optional<unsigned> Flags;
};

std::optional<Loader> loaderOf(const clang::CallExpr &Call);
/// Where such a call is reported: at the name of the function.
clang::SourceLocation loaderLocation(const clang::CallExpr &Call);

/// Call it once Unit.Defined is complete.
DlopenFacts findDlopenFacts(Extraction &Unit);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_DLOPEN_H
