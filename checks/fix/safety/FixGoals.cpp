//===- FixGoals.cpp - Why each static is rewritten ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/FixGoals.h"

using namespace llvm;

namespace firstuse {

FixGoals::FixGoals(Order &Sequence, ArrayRef<Finding> Reported)
    : Whole(Sequence.timeline().program()) {
  for (const Variable &Var : Whole.variables())
    Variables[Whole.key(Var)].push_back(&Var);

  std::vector<const Variable *> Subjects;
  for (const Finding &Fault : Reported) {
    if (Fault.Remedy != Cure::LazyAccessor &&
        Fault.Remedy != Cure::NeverDestroy &&
        Fault.Remedy != Cure::ExportedAccessor)
      continue;
    append_range(Subjects, variables(Fault.Variable));
    FixGoal &Why = Known[Fault.Variable];
    Why.Reorders |= Fault.Check != "firstuse-global-container";
    Why.Defers |= Fault.Check == "firstuse-device-call-at-load";
    Why.DropsDeviceCalls |= Fault.Check == "firstuse-device-call-at-exit";
    Why.Immortalizes |=
        Why.DropsDeviceCalls || Fault.Check == "firstuse-exit-order";
  }
  Graph.emplace(Sequence, Subjects);
  for (const Finding &Fault : Reported)
    if (Known.count(Fault.Variable))
      spread(Fault.Variable);
}

/// A hazard's fix passes its licence on to the statics that it needs.
void FixGoals::spread(VariableKey Start) {
  std::vector<VariableKey> Pending{std::move(Start)};
  auto Grant = [&](const Variable &Var, bool FixGoal::*Licence) {
    if (!std::exchange(Known[Whole.key(Var)].*Licence, true))
      Pending.push_back(Whole.key(Var));
  };
  while (!Pending.empty()) {
    VariableKey Key = std::move(Pending.back());
    Pending.pop_back();
    FixGoal Why = Known[Key];
    for (const Variable *Var : variables(Key)) {
      if (Why.Defers) {
        for (const Routine *User : Graph->loadTimeUsers(*Var))
          if (User->Owner)
            Grant(*User->Owner, &FixGoal::Defers);
      } else if (Why.Reorders) {
        for (const Variable *Input : Graph->unreadyInputs(*Var))
          Grant(*Input, &FixGoal::Reorders);
      }
    }
  }
}

ArrayRef<const Variable *> FixGoals::variables(const VariableKey &Key) const {
  auto Found = Variables.find(Key);
  if (Found == Variables.end())
    return {};
  return Found->second;
}

FixGoal FixGoals::of(const VariableKey &Key) const {
  auto Found = Known.find(Key);
  return Found == Known.end() ? FixGoal{/*Reorders=*/true} : Found->second;
}

} // namespace firstuse
