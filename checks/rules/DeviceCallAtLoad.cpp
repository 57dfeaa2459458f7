//===- DeviceCallAtLoad.cpp - A device call before main -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/Rule.h"

namespace firstuse {

void checkDeviceCallAtLoad(RuleContext &Context) {
  for (const Conflict &Call :
       Context.Sequence.deviceCalls(Context.Effects.loadRoots())) {
    Finding *New = Context.reportDeviceCall(Call, "before main()");
    if (!New)
      continue;
    if (Call.User->owner())
      New->Fix = LazyAccessorFix{{/*Reorders=*/true, /*Defers=*/true}};
    else
      New->NotFixed = {"a constructor function has no first use to wait for",
                       "drop the attribute, and call the function once from "
                       "the code that needs the device",
                       std::nullopt};
  }
}

} // namespace firstuse
