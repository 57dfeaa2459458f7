//===- Point.h - A place in a summary ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_POINT_H
#define FIRSTUSE_CHECKS_MODEL_POINT_H

#include <cstdint>
#include <tuple>

namespace firstuse {

/// A position in Summary::Symbols.
using SymbolIndex = std::uint32_t;
/// In place of a symbol, a local or a function that is not there.
constexpr std::uint32_t Absent = ~std::uint32_t(0);

/// A Location, with its file as a position in Summary::Files.
struct Point {
  std::uint32_t File = 0;
  std::uint32_t Offset = 0;

  auto fields() { return std::tie(File, Offset); }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_POINT_H
