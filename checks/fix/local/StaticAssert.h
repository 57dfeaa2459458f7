//===- StaticAssert.h - Replace a SFINAE parameter --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_STATICASSERT_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_STATICASSERT_H

#include "checks/fix/local/LocalCure.h"

namespace firstuse {

Proposal proposeStaticAssert(clang::ASTContext &Context,
                             const StaticAssertFix &Fix);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_STATICASSERT_H
