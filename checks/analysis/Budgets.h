//===- Budgets.h - Where a search was cut short -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_BUDGETS_H
#define FIRSTUSE_CHECKS_ANALYSIS_BUDGETS_H

#include "checks/link/Program.h"
#include "llvm/ADT/SetVector.h"

namespace firstuse {

/// A bound past which the answer is unknown. docs/analysis.md has the values.
enum class Budget : std::uint8_t {
  Latent,
  Rounds,
  Callbacks,
  Lent,
  Generations,
  Waiting,
  Values,
  Calls,
  LoaderPaths,
};

/// The bounds on the evaluation of one function.
struct Bounds {
  /// The latent operations that it keeps. The others are widened: they say
  /// less, but leave nothing out.
  unsigned Latent;
  /// A call through a static is told its arguments only this many resolved
  /// calls down.
  unsigned Generations;
  /// A value that may be more paths is only known to lie beyond their starts.
  unsigned Paths;
  /// The calls through parameters that one call resolves.
  unsigned Callbacks;
};

class Budgets {
public:
  /// It has the bounds of \p Shared, if that is not null.
  Budgets(const Program &Whole, const Budgets *Shared);

  /// In a very large program, only the code that load and exit call directly
  /// has the full bounds.
  const Bounds &boundsFor(const Routine &Code) const;

  /// \p Subject is the function or the static whose search it was, or Absent.
  void note(Budget Spent, SymbolId Subject) {
    if (Subject != Absent)
      Subjects[unsigned(Spent)].insert(Subject);
  }
  /// Notes what \p Other has noted of the subject.
  void noteFrom(const Budgets &Other, SymbolId Subject);
  std::vector<SpentBudget> spent(const Program &Whole) const;

private:
  const Budgets *Shared;
  /// The routines that have the tight bounds.
  llvm::BitVector Tight;
  std::array<llvm::SetVector<SymbolId>, unsigned(Budget::LoaderPaths) + 1>
      Subjects;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_BUDGETS_H
