//===- OrderMessage.h - What the two checks of order say --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_RULES_ORDERMESSAGE_H
#define FIRSTUSE_CHECKS_RULES_ORDERMESSAGE_H

#include "checks/rules/Rule.h"

namespace firstuse {

/// Reports a static that is used too early, or too late, with the way to the
/// use. The path starts with \p Why, which tells how the user comes then.
Finding *reportUse(RuleContext &Context, const Conflict &Use, Note Why);

/// The same for a use by a client's global, at load or else at exit.
Finding *reportClientUse(RuleContext &Context, const Conflict &Use, Time Runs);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_RULES_ORDERMESSAGE_H
