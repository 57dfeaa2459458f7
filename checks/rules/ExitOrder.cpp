//===- ExitOrder.cpp - A static used after it is destroyed ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

static const char *explain(const Conflict &Fault, const Order &Sequence) {
  const Variable *User = Fault.User->owner();
  if (Sequence.interposingCopy(*Fault.Used, *Fault.User))
    return "runs later: a binary that links its library has the same inline "
           "function, and destroys the variable with its own statics";
  if (Fault.Used->Facts->ThreadLocal && !(User && User->Facts->ThreadLocal))
    return "runs later: a thread's objects are destroyed first";
  if (Fault.User->Kind == RootKind::ExitHandler)
    return "runs later if it is registered before the variable is complete";
  return User ? "runs later if its object is complete first"
              : "runs after the destructors of statics";
}

void checkExitOrder(RuleContext &Context) {
  for (const Conflict &Fault : Context.Sequence.lateUses()) {
    Finding *New = Context.report(*Fault.Used);
    if (!New)
      continue;
    Site Registration = Context.Sequence.registrationOf(*Fault.User);
    std::string User = describeRoot(Context.Whole, *Fault.User);
    New->Message = quote(New->Subject) + " can be used by " + User +
                   " after it is destroyed";
    New->Path.push_back({Registration ? Context.Whole.locate(Registration)
                                      : Context.Whole.locate(*Fault.User->Code),
                         User + " " + explain(Fault, Context.Sequence)});
    addPath(*New, Context.Whole, Fault);
    New->Fix = fixForDestruction(*Fault.Used, /*DropsDeviceCalls=*/false);
    if (New->asksFor<NeverDestroyFix>())
      New->Smaller = BuildFirstFix();
  }
}

} // namespace firstuse
