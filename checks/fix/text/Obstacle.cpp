//===- Obstacle.cpp - Cause the rewriter refuses --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Obstacle.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse {

namespace {
struct Wording {
  llvm::StringRef Reason, Advice;
};
} // namespace

constexpr Wording Wordings[] = {
#define OBSTACLE(Name, Reason, Advice) {Reason, Advice},
#include "checks/fix/text/Obstacles.def"
};

Refusal refuse(Obstacle Kind, std::optional<Location> Where,
               llvm::StringRef Detail, llvm::StringRef SecondDetail) {
  auto [Pattern, Advice] = Wordings[static_cast<size_t>(Kind)];
  std::string Reason;
  for (char Next : Pattern)
    Reason += Next == '%' ? std::exchange(Detail, SecondDetail)
                          : llvm::StringRef(&Next, 1);
  return {Reason, Advice.str(), std::move(Where),
          Kind == Obstacle::PublicApi ? Permission::ApiChange
                                      : Permission::None,
          llvm::is_contained({Obstacle::OutsideRoot, Obstacle::ThirdParty,
                              Obstacle::Generated, Obstacle::PublicApi},
                             Kind)};
}

Refusal refuseAlongWith(const VariableKey &Other, const Refusal &Cause) {
  return {"'" + Other.Name + "' would have to change with it, and cannot (" +
              Cause.Reason + ")",
          Cause.Advice, Cause.Where.value_or(Other.Definition), Cause.Lacks};
}

} // namespace firstuse
