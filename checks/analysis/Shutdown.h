//===- Shutdown.h - What main has already put right -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Effects leave out tests of memory, such as `if (Stopped) return;`. That would
// report the destructor of an object that main always stops. So for a finding
// at exit, we run main and then the root once more, step by step, and keep
// track of the flags, numbers and pointers that the root tests.
//
// Shutdown.cpp asks the question, and ShutdownSteps.cpp runs the code.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H
#define FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H

#include "checks/analysis/ProgramEffects.h"
#include <map>

namespace firstuse {

class Frame;

class Shutdown {
public:
  explicit Shutdown(ProgramEffects &Effects);

  /// Whether every main leaves a state in which \p User can't have the effect,
  /// or else the destructor of \p Used does.
  bool rulesOut(const Root &User, Effect Does, const Variable *Used = nullptr);
  /// Whether the way to the effect is closed by flags that keep their first
  /// values for good. Unlike the above, this does not depend on main.
  bool isSwitchedOff(const Root &User, Effect Does);

private:
  /// A constant, or one of two marks above them all.
  using Flag = std::int64_t;
  static constexpr Flag NonZero = Flag(1) << 32, Unbuilt = NonZero + 1;
  /// By the address of the cell. One that is missing may hold anything.
  using State = std::map<TermId, Flag>;
  /// Null where control does not come.
  using Reached = std::optional<State>;
  struct Activation;

  /// Whether code that runs without main's call may change the static.
  bool isChangedAside(SymbolId Holder, bool AtLoad);
  /// Whether any code but its holder's own initializer and destructor may
  /// change the cell.
  bool isEverChanged(TermId Cell);
  /// Whether a step outside constructors may set the field in some object.
  bool isAssigned(std::uint32_t Field) const;
  /// Whether the cell may change in a way that names neither it nor a field.
  bool isOverwritten(TermId Cell);
  /// The first values of the cells that are tested.
  Reached firstValues(FileIndex File, bool WithLocals);
  bool reachesGoal(const Root &User, const State &Start);
  /// Whether the root can't have the effect in the state that \p Before leaves.
  bool closes(const Root &User, Effect Does,
              llvm::function_ref<Reached()> Before);
  /// Finds the cells that the way to the effect tests. False if there are none.
  bool findTests(const Root &User, Effect Does);
  /// The state in which \p Main returns, or calls exit.
  Reached runMain(const Routine &Main, const State &Start);
  /// Adds what the exit-time code that may come before \p User changes.
  void runEarlierExitCode(const Root &User, Reached &Now);

  static void merge(Reached &Into, const Reached &Other);
  /// \p Arguments are in the terms of \p Caller.
  Reached run(const Routine &Code, State Start, Activation *Caller = nullptr,
              llvm::ArrayRef<ValueSet> Arguments = {});
  void run(Activation &Own, const Step &Action, Reached &Now);
  void call(Activation &Own, const Step &Action, Reached &Now);
  void build(const Variable &Var, Reached &Now);
  /// Narrows the state to that in which a local compares so with a constant.
  void assume(Activation &Own, std::uint32_t Local, Relation Compares,
              std::int32_t Constant, Reached &Now);
  /// The values in the terms of no function. With \p WithContents, also what
  /// the local objects among them hold.
  ValueSet ground(Activation &Own, const ValueSet &Values, bool WithContents);
  ValueSet resolve(Activation &Own, const ValueSet &Values);
  void forget(Activation &Own, const ValueSet &Addresses, State &Now);
  std::optional<TermId> cellAt(Activation &Own, const ValueSet &Addresses);
  /// Whether a callee may get at the goal or a tested cell through its
  /// arguments, or by itself.
  bool matters(Activation &Own, const Routine &Callee,
               llvm::ArrayRef<ValueSet> Arguments);
  bool matters(const Routine &Callee);
  bool mayExit(const Routine &Callee);
  bool mayWrite(const Root &Code, TermId Cell);

  ProgramEffects &Effects;
  /// The calls of exit, and the state in which main has come to one.
  EffectSet Exits;
  Reached Exited;
  /// Set while the root runs.
  std::optional<Effect> Goal;
  bool HasReachedGoal = false;
  llvm::SetVector<TermId> Tested;
  /// Those to which we have seen a constant assigned since load.
  llvm::DenseSet<TermId> Assigned;
  /// The fields that some step writes, or takes the address of.
  std::optional<llvm::DenseSet<std::uint32_t>> ChangedFields;
  /// The cells that any call of unseen code may change.
  llvm::SmallVector<TermId> Exposed;
  llvm::SmallVector<const Routine *> Active;
  /// How many more functions may be entered. At zero, nothing is known.
  unsigned Budget = 0;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H
