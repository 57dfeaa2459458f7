//===- Advisor.h - Whether a static may become lazy -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The answers that the rewriter needs about behaviour:
//
//   Effects       what an initializer or a destructor does that can be seen
//   LateCode      what may run at exit, once the accessors are in place
//   Dependencies  which initializers would run each other
//   FixGoals       what each fix is for, and so what it may change
//   Advisor       the verdict
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H

#include "checks/fix/safety/LazyVerdict.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <functional>
#include <memory>

namespace firstuse {

class Order;

enum class AccessorForm : std::uint8_t { Automatic, Plain, NeverDestroyed };

struct AdvisorOptions {
  bool UnsafeFixes = false;
  /// The form that the user wants in the file at a real path.
  std::function<AccessorForm(llvm::StringRef)> FormFor;
};

std::unique_ptr<Advisor> makeAdvisor(Order &Sequence,
                                     llvm::ArrayRef<Finding> Reported,
                                     AdvisorOptions Options);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_ADVISOR_H
