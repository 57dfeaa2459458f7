//===- Dependencies.h - Initializers that meet ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once a global is an accessor, naming it runs its initializer, even where only
// its address is taken.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_DEPENDENCIES_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_DEPENDENCIES_H

#include "checks/analysis/Order.h"
#include "checks/fix/safety/Process.h"

namespace firstuse {

class Dependencies {
public:
  /// \p Reported are the statics that a fix sets out to rewrite.
  Dependencies(Order &Sequence, llvm::ArrayRef<const Variable *> Reported);

  /// The load-time code that names the static.
  llvm::ArrayRef<const Root *> loadTimeUsers(const Variable &Var) const {
    return Sequence.loadRootsThat({EffectKind::Name, Var.Id}, /*Surely=*/false);
  }
  /// The dynamically initialized globals that its initializer reads or writes.
  std::vector<const Variable *> inputs(const Variable &Var) const;
  /// Those of them that may not be ready when its accessor is first called.
  std::vector<const Variable *> unreadyInputs(const Variable &Var) const;
  /// A step that would call its accessor while that is building the object.
  Site reentry(const Variable &Var, const Process &Around) const;

private:
  const Variable *dynamicGlobal(SymbolId Id, FileIndex From) const;

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;

  /// The reported statics, and all that their fixes might take along.
  llvm::DenseSet<SymbolId> Movable;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_DEPENDENCIES_H
