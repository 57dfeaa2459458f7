//===- Constant.h - Initialization at compile time --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_CONSTANT_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_CONSTANT_H

#include "checks/fix/local/LocalCure.h"

namespace firstuse {

/// Adds `constexpr` or `constinit` to the variable,
/// and `constexpr` to the few functions that its initializer calls.
Proposal proposeConstant(clang::ASTContext &Context, const VariableKey &Key);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_CONSTANT_H
