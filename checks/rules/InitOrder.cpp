//===- InitOrder.cpp - A static used before it is built -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

static const char *explain(Order::UnorderedReason Reason) {
  switch (Reason) {
  case Order::UnorderedReason::OtherFile:
    return "may run first: the link order decides";
  case Order::UnorderedReason::OtherBinary:
    return "may run first: its binary does not link the variable's";
  case Order::UnorderedReason::DefinedLater:
    return "runs first: it comes earlier in the file";
  case Order::UnorderedReason::Priority:
    return "runs first: its priority says so";
  case Order::UnorderedReason::ConstructorFunction:
    return "may run first: it has no place in its file's order";
  case Order::UnorderedReason::Template:
    return "may run first: a template's statics are built in no set order";
  case Order::UnorderedReason::MicrosoftInline:
    return "may run first: the MSVC ABI does not order inline variables";
  case Order::UnorderedReason::None:
    break;
  }
  llvm_unreachable("an early use has a cause");
}

void checkInitOrder(RuleContext &Context) {
  for (const Order::Conflict &Fault : Context.Sequence.earlyUses()) {
    Finding *New = Context.report(*Fault.Used);
    if (!New)
      continue;
    const Routine &Root = *Fault.Path->Root;
    std::string User = describeRoot(Context.Whole, Root);
    New->Message = quote(New->Subject) + " can be used by " + User +
                   " before it is initialized";
    New->Path.push_back(
        {Context.Whole.locate(Root),
         User + " " + explain(Context.Sequence.doubt(*Fault.Used, Root))});
    addPath(*New, Context.Whole, Fault);
    New->Fix = LazyAccessorFix{{/*Reorders=*/true}};
  }
}

} // namespace firstuse
