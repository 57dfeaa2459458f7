//===- VisibleEffects.h - What an observer would notice ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_VISIBLEEFFECTS_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_VISIBLEEFFECTS_H

#include "checks/analysis/ProgramEffects.h"
#include <map>

namespace firstuse {

struct VisibleEffect {
  /// Such as "calls 'puts'".
  std::string Description;
  Site Where;
};

/// Leaves out what happens only on the way to an error.
class VisibleEffects {
public:
  explicit VisibleEffects(ProgramEffects &Effects);

  /// What the initializer does if it runs after load.
  std::vector<Effect> construction(const Variable &Var);

  /// Something that the initializer does besides building its object.
  std::optional<VisibleEffect> sideEffect(const Variable &Var);
  /// A change by the initializer that other code looks at, and so may rely on.
  std::optional<VisibleEffect> registration(const Variable &Var);
  /// A reason why the initializer may give another result if it runs later.
  /// The mutable statics that it reads and that give none go into \p Stable.
  std::optional<VisibleEffect> changingInput(const Variable &Var,
                                             std::vector<VariableKey> &Stable);
  /// Something that the destructor does besides releasing resources.
  std::optional<VisibleEffect> ofDestructor(const Variable &Var,
                                            bool IgnoreDevice);
  /// Other exit-time code in the static's process that has a visible effect.
  const Root *otherVisibleCode(const Variable &Var);

private:
  /// An effect, and the root from which there is a way to it.
  struct Deed {
    Root From;
    Effect Does;
  };
  Root initializerOf(const Variable &Var) {
    return Effects.rootOf(*Var.Initializer, Time::AfterLoad);
  }
  std::vector<Deed> deedsOf(const Root &From);
  /// The same, with every overrider in place of an unknown virtual call.
  llvm::ArrayRef<Deed> atExit(const Root &From);
  /// Null if the only ways to it are in another program.
  std::optional<VisibleEffect> describe(const llvm::Twine &Words,
                                        const Deed &Done);
  std::string nameOf(const Deed &Done) const;
  std::optional<VisibleEffect> unknownCall(const Deed &Done);
  std::optional<VisibleEffect> outsideEffect(llvm::ArrayRef<Deed> All,
                                             bool AtExit, bool IgnoreDevice);
  /// How the static that is read may change, or an empty string.
  std::string changeOf(const Variable &Reader, Effect Use);
  bool isLibraryStatic(SymbolId Id) const;
  bool isCalled(Category Callee, FileIndex From) const;
  /// The exit roots that have an effect outside the program's own statics.
  llvm::ArrayRef<const Root *> visibleRoots();

  ProgramEffects &Effects;
  const Program &Whole;
  std::map<NodeId, std::vector<Deed>> ExitDeeds;
  std::optional<std::vector<const Root *>> Visible;
  /// The files that change the environment or the locale.
  std::vector<std::pair<Category, FileIndex>> Writers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_VISIBLEEFFECTS_H
