//===- PreferLoadedCopy.h - Try the loaded copy first -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_PREFERLOADEDCOPY_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_PREFERLOADEDCOPY_H

#include "checks/fix/local/LocalCure.h"

namespace firstuse {

Proposal proposeLoadedCopy(clang::ASTContext &Context, const Location &Call,
                           const LoadedCopyFix &Fix);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_PREFERLOADEDCOPY_H
