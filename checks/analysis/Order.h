//===- Order.h - What is certain to come first ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Certain means in every link order, on the target platform. Statics are
// destroyed, and handlers run, in the reverse order of their completion, so the
// questions about exit come down to questions about construction.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_ORDER_H
#define FIRSTUSE_CHECKS_ANALYSIS_ORDER_H

#include "checks/analysis/Timeline.h"

namespace firstuse {

class Order {
public:
  explicit Order(Timeline &Times) : Times(Times), Whole(Times.program()) {}

  Timeline &timeline() const { return Times; }

  /// Why a static may not be ready when some load-time code runs.
  enum class UnorderedReason : std::uint8_t {
    None,
    OtherFile,
    OtherBinary,
    DefinedLater,
    Priority,
    ConstructorFunction,
    Template,
    MicrosoftInline,
  };
  /// \p Var is not lazy, and \p Root runs at load.
  UnorderedReason doubt(const Variable &Var, const Routine &Root) const;

  /// A use of a static by code that runs at load or at exit.
  struct Conflict {
    const Variable *Used;
    const Reach *Path;
    const Reach::Use *How;
    /// The call of atexit, if that is why the code runs.
    Site Registration;
  };
  /// The uses that may come before the static is initialized.
  std::vector<Conflict> earlyUses();
  /// The uses that may come after the static is destroyed.
  std::vector<Conflict> lateUses();

  /// Whether an object is any the worse for its destructor having run.
  bool isSpoiledAtExit(const Variable &Var);

private:
  /// A place in the sequence of a binary's initializers.
  struct InitPosition {
    FileIndex File;
    unsigned Priority;
    /// Null for a function with the `constructor` attribute.
    const Variable *Owner;
  };
  static InitPosition turnOf(const Routine &Root);
  static InitPosition turnOf(const Variable &Var);
  UnorderedReason doubt(const Variable &Var, InitPosition User) const;
  UnorderedReason doubtOfTurn(InitPosition First, InitPosition Second) const;
  bool checksFlagOf(const Reach &Path, const Reach &Lifecycle) const;

  bool outlives(const Variable &Var, const Timeline::ExitRoot &Root);
  bool outlivesExitFunction(const Variable &Var, const Routine &Function) const;
  bool isBuiltBefore(const Variable &Var, InitPosition Later);
  bool isBuiltBefore(const Variable &Var, Site Later);
  bool isBuiltOnlyBy(const Variable &Var, const Routine &Root);
  bool isBuiltEarlierIn(const Variable &Var, Site Later);
  bool isBuiltAtLoad(const Variable &Var, FileIndex From);
  /// The functions that may lead to the initialization of a lazy static.
  const RoutineSet &buildersOf(const Variable &Var);
  /// The load-time roots that reach a function.
  llvm::ArrayRef<const Routine *> rootsReaching(const Routine &Code);
  llvm::ArrayRef<const Routine *> rootsBuilding(SymbolId Lazy);
  void indexLoadRoots();

  Timeline &Times;
  const Program &Whole;
  std::map<SymbolId, RoutineSet> Builders;
  bool IsIndexed = false;
  llvm::DenseMap<SymbolId, llvm::TinyPtrVector<const Routine *>> RootsOfLazy;
  llvm::DenseMap<const Routine *, llvm::TinyPtrVector<const Routine *>>
      RootsOfCode;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_ORDER_H
