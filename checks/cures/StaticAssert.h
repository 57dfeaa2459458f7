//===- StaticAssert.h - Replace a SFINAE parameter --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_CURES_STATICASSERT_H
#define FIRSTUSE_CHECKS_CURES_STATICASSERT_H

#include "checks/cures/LocalCure.h"

namespace firstuse {

Proposal proposeStaticAssert(clang::ASTContext &Context, const Finding &Fault);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_CURES_STATICASSERT_H
