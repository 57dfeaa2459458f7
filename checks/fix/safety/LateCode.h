//===- LateCode.h - What may run at exit or on a signal ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rule needs a path that is real. A fix needs the opposite: to miss none. So
// this follows every call and every function that is named, and takes each
// static that is named to run its initializer, as an accessor would.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H

#include "checks/analysis/Timeline.h"

namespace firstuse {

class LateCode {
public:
  explicit LateCode(Timeline &Times);

  /// A step that may use the static when the program ends.
  Site useAtExit(const Variable &Var) const { return findUse(AtExit, Var); }
  /// One that may use it from another thread_local's destructor.
  Site useAtThreadExit(const Variable &Var) const;
  /// One that may use it while a signal is handled.
  Site useInSignalHandler(const Variable &Var) const {
    return findUse(OnSignal, Var);
  }
  /// Whether exit-time code that we don't see may reach it.
  bool isExposed(const Variable &Var) const;

private:
  std::vector<const Routine *> signalHandlers() const;
  RoutineSet close(std::vector<const Routine *> Pending, bool OnlyOpen) const;
  void addSuccessors(Site Current, bool FollowPointers,
                     std::vector<const Routine *> &Successors) const;
  Site findUse(const RoutineSet &Code, const Variable &Var) const;

  Timeline &Times;
  const Program &Whole;
  RoutineSet AtExit, OnSignal, FromOutside;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H
