//===- InitOrder.cpp - A static used before it is built -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Paths.h"
#include "checks/rules/Rule.h"

namespace firstuse {

static const char *explain(Order::Doubt Why) {
  switch (Why) {
  case Order::Doubt::OtherFile:
    return "may run first: the link order decides";
  case Order::Doubt::OtherBinary:
    return "may run first: its binary does not link the variable's";
  case Order::Doubt::DefinedLater:
    return "runs first: it comes earlier in the file";
  case Order::Doubt::Priority:
    return "runs first: its priority says so";
  case Order::Doubt::ConstructorFunction:
    return "may run first: it has no place in its file's order";
  case Order::Doubt::Template:
    return "may run first: a template's statics are built in no set order";
  case Order::Doubt::MicrosoftInline:
    return "may run first: the MSVC ABI does not order inline variables";
  case Order::Doubt::None:
    break;
  }
  llvm_unreachable("an early use has a cause");
}

void checkInitOrder(Inquiry &Ask) {
  for (const Order::Conflict &Fault : Ask.Sequence.earlyUses()) {
    Finding *New = Ask.report(*Fault.Used);
    if (!New)
      continue;
    const Routine &Root = *Fault.Path->Root;
    std::string User = describeRoot(Ask.Whole, Root);
    New->Message = quote(New->Subject) + " can be used by " + User +
                   " before it is initialized";
    New->Path.push_back(
        {Ask.Whole.locate(Root),
         User + " " + explain(Ask.Sequence.doubt(*Fault.Used, Root))});
    addPath(New->Path, Ask.Whole, Fault);
    New->Remedy = Cure::LazyAccessor;
  }
}

} // namespace firstuse
