//===- LateCode.h - What may run when a static is gone ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rule needs a path that is real. A fix needs the opposite: to miss none. So
// this asks for everything that some code might do.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H

#include "checks/analysis/ProgramEffects.h"

namespace firstuse {

class LateCode {
public:
  explicit LateCode(ProgramEffects &Effects);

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
  Site findUse(const ProgramEffects::Closure &Done, const Variable &Var) const;

  ProgramEffects &Effects;
  const Program &Whole;
  ProgramEffects::Closure AtExit, OnSignal, FromOutside;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H
