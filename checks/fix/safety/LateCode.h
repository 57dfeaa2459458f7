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

#include "checks/fix/safety/Process.h"

namespace firstuse {

class LateCode {
public:
  LateCode(ProgramEffects &Effects, const Process &Around);

  /// A step that may use the static when the program ends.
  Site useAtExit(const Variable &Var) const { return findUse(AtExit, Var); }
  /// One that may use it from another thread_local's destructor.
  Site useAtThreadExit(const Variable &Var) const {
    return findUse(AtThreadExit, Var);
  }
  /// One that may use it while a signal is handled. A handler that takes a lock
  /// may hang already, so a guard adds no such risk.
  Site useInSignalHandler(const Variable &Var) const;
  /// Whether a client, or a module, may reach it at exit, or a pointer that a
  /// library made out of our sight.
  bool isExposed(const Variable &Var) const;
  /// Whether a library that the program calls, or a thread, may: it has been
  /// given the address, or it can call back what uses the static.
  bool isLent(const Variable &Var) const;

  /// The functions from which it can be reached.
  std::vector<const Routine *> callersOf(const Variable &Var) const;

private:
  Site findUse(const ProgramEffects::Closure &Done, const Variable &Var) const;

  ProgramEffects &Effects;
  const Program &Whole;
  const Process &Around;
  ProgramEffects::Closure AtExit, AtThreadExit, OnSignal, FromOutside,
      FromCallbacks;
  /// The exit roots that use a pointer which they were given earlier.
  std::vector<const Routine *> Borrowers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_LATECODE_H
