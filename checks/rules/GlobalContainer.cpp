//===- GlobalContainer.cpp - A container built at load --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

void checkGlobalContainer(RuleContext &Context) {
  for (const Variable &Var : Context.Whole.variables()) {
    const Static &Facts = *Var.Facts;
    if (!Facts.Container || !Facts.Dynamic ||
        Facts.Scope == StaticScope::Function || Facts.isLibrary() ||
        Context.User.isThirdParty(Context.Whole.locate(Var).File))
      continue;
    Finding *New = Context.report(Var);
    if (!New)
      continue;
    New->Message = "the container " + quote(New->Subject) +
                   (Facts.ThreadLocal ? " needs dynamic initialization"
                                      : " is built before main()");
    New->Fix = LazyAccessorFix();
  }
}

} // namespace firstuse
