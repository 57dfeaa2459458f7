//===- Level.h - How surely a hazard bites ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_LEVEL_H
#define FIRSTUSE_CHECKS_MODEL_LEVEL_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace firstuse {

/// The surest comes first.
enum class HazardLevel : std::uint8_t {
  /// Every run of this build meets it.
  Certain,
  /// Another link order, compiler or input does.
  Possible,
  /// It is reached only on the way to an error, an abort or an exception.
  Remote,
  /// Only a client of the library can set it off.
  Client,
};

constexpr HazardLevel AllLevels[] = {HazardLevel::Certain,
                                     HazardLevel::Possible, HazardLevel::Remote,
                                     HazardLevel::Client};

inline llvm::StringRef nameOf(HazardLevel Level) {
  constexpr llvm::StringLiteral Names[] = {"certain", "possible", "remote",
                                           "client"};
  return Names[unsigned(Level)];
}

inline std::optional<HazardLevel> parseLevel(llvm::StringRef Name) {
  for (HazardLevel Level : AllLevels)
    if (nameOf(Level) == Name)
      return Level;
  return std::nullopt;
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_LEVEL_H
