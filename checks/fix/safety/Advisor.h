//===- Advisor.h - Whether a static may become lazy -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The answers that the rewriter needs about behaviour:
//
//   Process         how much code there is that we don't see
//   VisibleEffects  what an initializer or a destructor does that can be seen
//   LateCode        what may run at exit, once the accessors are in place
//   Dependencies    which initializers would run each other
//   FixGoals        what each fix is for, and so what it may change
//   Advisor         the verdict
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H

#include "checks/fix/safety/LazyVerdict.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>

namespace firstuse {

class Checker;

/// \p Reported are the findings that the user sees, since only the cure of a
/// hazard may change behaviour. \p Rules must outlive the result.
std::unique_ptr<Advisor>
makeAdvisor(Checker &Rules, llvm::ArrayRef<Finding> Reported, bool UnsafeFixes);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H
