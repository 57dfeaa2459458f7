//===- ExitOrder.cpp - A static used after it is destroyed ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

static const char *explain(const Order::Conflict &Fault) {
  const Variable *User = Fault.Path->Root->Owner;
  if (Fault.Used->Facts->ThreadLocal && !(User && User->Facts->ThreadLocal))
    return "runs later: a thread's objects are destroyed first";
  if (Fault.Registration)
    return "runs later if it is registered before the variable is complete";
  return User ? "runs later if its object is complete first"
              : "runs after the destructors of statics";
}

void checkExitOrder(RuleContext &Context) {
  for (const Order::Conflict &Fault : Context.Sequence.lateUses()) {
    Finding *New = Context.report(*Fault.Used);
    if (!New)
      continue;
    const Routine &Root = *Fault.Path->Root;
    std::string User = describeRoot(Context.Whole, Root);
    New->Message = quote(New->Subject) + " can be used by " + User +
                   " after it is destroyed";
    New->Path.push_back({Fault.Registration
                             ? Context.Whole.locate(Fault.Registration)
                             : Context.Whole.locate(Root),
                         User + " " + explain(Fault)});
    addPath(*New, Context.Whole, Fault);
    New->Fix = fixForDestruction(*Fault.Used, /*DropsDeviceCalls=*/false);
  }
}

} // namespace firstuse
