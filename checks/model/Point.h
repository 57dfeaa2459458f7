//===- Point.h - A place in a summary ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_POINT_H
#define FIRSTUSE_CHECKS_MODEL_POINT_H

#include <cstdint>
#include <string>
#include <tuple>

namespace firstuse {

/// A hash that names a symbol, a definition or a file, whichever summary holds
/// it. Zero names nothing.
using Digest = std::uint64_t;

/// In place of an index that is not there.
constexpr std::uint32_t Absent = ~std::uint32_t(0);

/// A Location, with its file as the Id of a FileName.
struct Point {
  /// Zero in a library's header.
  Digest File = 0;
  std::uint32_t Offset = 0;

  auto fields() { return std::tie(File, Offset); }
};

/// A place in the definition of a macro that yields some name, in a file that
/// has NOLINT comments.
struct MacroPlace {
  Point Where;
  /// The real path, if that is a library's header.
  std::string Library;

  auto fields() { return std::tie(Where, Library); }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_POINT_H
