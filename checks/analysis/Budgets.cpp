//===- Budgets.cpp - Where a search was cut short -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Budgets.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral BoundNames[] = {
    "latent operations of one function",
    "rounds over a recursive group",
    "calls through parameters",
    "locals passed to calls through statics",
    "nested calls through statics",
    "operations that wait for one static",
    "values in one field",
    "functions in a flow-sensitive run",
    "paths to a call of the loader",
};

constexpr Bounds FullBounds{96, 5, 24, 64}, TightBounds{10, 3, 6, 8};
/// A program with more steps is very large. PyTorch's CPU library has twice as
/// many, and would take several times as long with the full bounds.
constexpr size_t ManySteps = 2000000;

Budgets::Budgets(const Program &Whole, const Budgets *Shared) : Shared(Shared) {
  if (Shared)
    return;
  Tight.resize(Whole.routines().size());
  size_t Steps = 0;
  for (const Routine &Code : Whole.routines())
    Steps += Code.Body->Steps.size();
  if (Steps <= ManySteps)
    return;
  Tight.set();
  std::vector<const Routine *> Pending;
  auto Add = [&](const Routine *Code) {
    if (Code && Tight[Code->Index]) {
      Tight.reset(Code->Index);
      Pending.push_back(Code);
    }
  };
  for (const Routine &Code : Whole.routines())
    if (Code.Body->Role != FunctionRole::Ordinary)
      Add(&Code);
  while (!Pending.empty()) {
    const Routine &Code = *Pending.back();
    Pending.pop_back();
    for (const Step &Action : Code.Body->Steps)
      if (Action.Kind == StepKind::Call)
        for_each(Whole.callees(Whole.target({&Code, &Action}), Code.File), Add);
  }
}

const Bounds &Budgets::boundsFor(const Routine &Code) const {
  return (Shared ? Shared : this)->Tight[Code.Index] ? TightBounds : FullBounds;
}

void Budgets::noteFrom(const Budgets &Other, SymbolId Subject) {
  for (auto [Own, Noted] : zip_equal(Subjects, Other.Subjects))
    if (Noted.contains(Subject))
      Own.insert(Subject);
}

std::vector<SpentBudget> Budgets::spent(const Program &Whole) const {
  std::vector<SpentBudget> All;
  for (const auto &[Name, Own] : zip_equal(BoundNames, Subjects))
    if (!Own.empty())
      All.push_back({Name.str(), unsigned(Own.size()),
                     withoutArguments(Whole.name(Own.front()))});
  return All;
}

} // namespace firstuse
