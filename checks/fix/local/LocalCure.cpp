//===- LocalCure.cpp - Cures that each file plans alone -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/LocalCure.h"
#include "checks/fix/local/PreferLoadedCopy.h"
#include "checks/fix/local/StaticAssert.h"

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
