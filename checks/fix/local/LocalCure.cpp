//===- LocalCure.cpp - Cures that each file plans alone -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/LocalCure.h"
#include "checks/fix/local/Constant.h"
#include "checks/fix/local/PreferLoadedCopy.h"
#include "checks/fix/local/StaticAssert.h"

namespace firstuse {

Proposal propose(clang::ASTContext &Context, const Finding &Fault) {
  if (const auto *Fix = std::get_if<StaticAssertFix>(&Fault.Fix))
    return proposeStaticAssert(Context, *Fix);
  if (const auto *Fix = std::get_if<LoadedCopyFix>(&Fault.Fix))
    return proposeLoadedCopy(Context, Fault.Where, *Fix);
  if (Fault.asksFor<ConstantFix>())
    return proposeConstant(Context, Fault.Variable);
  return {};
}

} // namespace firstuse
