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

enum class LoaderKind : std::uint8_t { Open, Probe, Search };

/// A function of the system's loader.
struct Loader {
  LoaderKind Kind;
  /// The positions of its arguments. For a search, the name is its data.
  unsigned Name;
  std::optional<unsigned> Flags;
};

std::optional<Loader> loaderOf(const clang::CallExpr &Call);
/// Where such a call is reported: at the name of the function.
clang::SourceLocation loaderLocation(const clang::CallExpr &Call);

/// Fills in Function::Dlopen. Call it once Unit.Defined is complete.
void addDlopenRoutines(Extraction &Unit);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_DLOPEN_H
