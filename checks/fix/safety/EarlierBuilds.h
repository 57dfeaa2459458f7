//===- EarlierBuilds.h - Building a local static sooner ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A static whose destructor must run can still outlive its user, if it is
// complete before that user is. Its construction then moves ahead of the
// user's, which is the cure. Nothing else may show: it must not be built from
// other inputs, nor in a run that had no need of it.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_EARLIERBUILDS_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_EARLIERBUILDS_H

#include "checks/analysis/Order.h"
#include "checks/fix/safety/VisibleEffects.h"

namespace firstuse {

class EarlierBuilds {
public:
  EarlierBuilds(Order &Sequence, const Process &Around, VisibleEffects &Seen)
      : Sequence(Sequence), Effects(Sequence.Effects), Whole(Effects.Whole),
        Around(Around), Seen(Seen) {}

  /// Adds the places for one copy of a local static. Fails if it has no plain
  /// accessor, or a late user has no place for a call.
  bool plan(const Variable &Var, EarlierBuild &Into);
  bool isHarmless(const Variable &Var, const EarlierBuild &Plan);

private:
  const Routine *holderOf(const Variable &Var) const;
  /// Where \p User is registered to run at exit.
  std::optional<Location> registrationOf(const Root &User);
  bool callsNext(const Routine &Code, const Step *After,
                 const Routine &Accessor, unsigned Depth = 0) const;
  bool followsAtOnce(const Root &User, const Routine &Accessor);
  bool isBuiltAnyway(const Variable &Var, const Root &User);
  bool commute(const Variable &Var, const Variable &User);
  bool isOnlyCaller(const Variable &Var,
                    llvm::function_ref<bool(llvm::StringRef)> IsWanted,
                    bool Directly);
  bool isTimeless(const Variable &Var);

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;
  const Process &Around;
  VisibleEffects &Seen;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_EARLIERBUILDS_H
