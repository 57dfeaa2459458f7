//===- Obstacle.h - Why the rewriter refuses --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_OBSTACLE_H
#define FIRSTUSE_CHECKS_FIX_TEXT_OBSTACLE_H

#include "checks/model/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace firstuse {

enum class Obstacle : std::uint8_t {
#define OBSTACLE(Name, Reason, Advice) Name,
#include "checks/fix/text/Obstacles.def"
};

/// The details fill the places that the reason has for them, in order.
Refusal refuse(Obstacle Kind, std::optional<Location> Where,
               llvm::StringRef Detail = "", llvm::StringRef SecondDetail = "");

/// The refusal of a variable that cannot be rewritten without \p Other.
Refusal refuseAlongWith(const VariableKey &Other, const Refusal &Cause);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_OBSTACLE_H
