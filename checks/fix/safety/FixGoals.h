//===- FixGoals.h - Why each static is rewritten ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_FIXGOALS_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_FIXGOALS_H

#include "checks/fix/safety/Dependencies.h"

namespace firstuse {

class FixGoals {
public:
  FixGoals(Order &Sequence, llvm::ArrayRef<Finding> Reported);

  /// The instances and copies of a variable as it is written.
  llvm::ArrayRef<const Variable *> variables(const VariableKey &Key) const;
  /// One that nothing reported is rewritten only for another's sake.
  FixGoal of(const VariableKey &Key) const;
  const Dependencies &dependencies() const { return *Graph; }

private:
  void spread(VariableKey Start);

  const Program &Whole;
  std::map<VariableKey, std::vector<const Variable *>> Variables;
  std::map<VariableKey, FixGoal> Known;
  std::optional<Dependencies> Graph;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_FIXGOALS_H
