//===- Effects.h - What code does that can be seen --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_EFFECTS_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_EFFECTS_H

#include "checks/analysis/Timeline.h"

namespace firstuse {

struct Effect {
  /// Such as "calls 'puts'".
  std::string Description;
  Site Where;
};

/// Leaves out what happens only on the way to an error.
class Effects {
public:
  explicit Effects(Timeline &Times);

  const Reach &construction(const Variable &Var);

  /// Something that the initializer does besides building its object.
  std::optional<Effect> sideEffect(const Variable &Var);
  /// A change by the initializer that other code looks at, and so may rely on.
  std::optional<Effect> registration(const Variable &Var);
  /// A reason why the initializer may give another result if it runs later.
  /// The mutable statics that it reads and that give none go into \p Stable.
  std::optional<Effect> changingInput(const Variable &Var,
                                      std::vector<VariableKey> &Stable);

  /// Something that the destructor does besides releasing resources.
  std::optional<Effect> ofDestructor(const Variable &Var, bool IgnoreDevice);
  /// Other exit-time code in the static's process that has an effect.
  const Routine *otherShowingCode(const Variable &Var);

private:
  const Reach &atExit(const Routine &Root);
  std::optional<Effect> outsideEffect(const Reach &Path, bool AtExit,
                                      bool IgnoreDevice) const;
  std::optional<Effect> clientDestructor(const Reach &Path) const;
  std::optional<Effect> changingStatic(const Variable &Reader, SymbolId Id,
                                       const Reach::Use &Use) const;
  std::optional<Effect> changingSurroundings(const Reach &Path) const;
  bool isCalled(Symbol::Category Callee, FileIndex Reader) const;
  /// The exit roots that have an effect outside the program's own statics.
  llvm::ArrayRef<const Routine *> showingRoots();

  Timeline &Times;
  const Program &Whole;
  std::map<const Routine *, Reach> Paths;
  std::optional<std::vector<const Routine *>> Showing;
  /// The files that change the environment or the locale.
  std::vector<std::pair<Symbol::Category, FileIndex>> Writers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_EFFECTS_H
