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
  // Declarations.
  NoDefinition,
  UnusualDeclaration,
  SkippedDeclaration,
  SkippedInitializer,
  SkippedInput,
  SkippedExit,
  SymbolAttribute,
  CLinkage,
  NamedAsText,
  NameClash,
  PartialSpecialization,
  UnspellableType,
  InitializerContext,
  CannotOutlive,
  CannotStayEager,
  // Uses.
  ConstantUse,
  DeviceUse,
  DeclaredTypeUse,
  Stringified,
  Pasted,
  SharedSpelling,
  SharedMacro,
  UnexplainedToken,
  ConditionalShadow,
  Pragma,
  // Permission.
  OutsideRoot,
  Generated,
  PublicApi,
  OtherFiles,
  // Verification.
  NoAgreement,
  Overlap,
  DoesNotParse,
  NewFinding,
  NotCured,
};

/// \p Detail goes into the reason, if that has a place for it.
Refusal refuse(Obstacle Why, std::optional<Location> Where,
               llvm::StringRef Detail = "");

/// The refusal of a variable that cannot be rewritten without \p Other.
Refusal refuseAlongWith(const VariableKey &Other, const Refusal &Why);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_OBSTACLE_H
