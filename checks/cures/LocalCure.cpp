//===- LocalCure.cpp - Cures that each file plans alone -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/cures/LocalCure.h"
#include "checks/cures/PreferLoadedCopy.h"
#include "checks/cures/StaticAssert.h"

namespace firstuse {

bool isLocalCure(Cure Remedy) {
  return Remedy == Cure::StaticAssert || Remedy == Cure::PreferLoadedCopy;
}

Proposal propose(clang::ASTContext &Context, const Finding &Fault) {
  if (Fault.Remedy == Cure::StaticAssert)
    return proposeStaticAssert(Context, Fault);
  if (Fault.Remedy == Cure::PreferLoadedCopy)
    return proposeLoadedCopy(Context, Fault);
  return {};
}

} // namespace firstuse
