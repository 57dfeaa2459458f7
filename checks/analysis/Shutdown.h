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
// Shutdown.cpp and ShutdownHandles.cpp ask the questions, and ShutdownSteps.cpp
// runs the code.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H
#define FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H

#include "checks/analysis/Frame.h"
#include "checks/analysis/ProgramEffects.h"
#include <map>

namespace firstuse {

class Shutdown {
public:
  explicit Shutdown(ProgramEffects &Effects);

  /// Whether every main leaves a state in which \p User can't have the effect,
  /// or else the destructor of \p Used does.
  bool rulesOut(const Root &User, Effect Does, const Variable *Used = nullptr);
  /// Whether the way to the effect is closed by flags that keep their first
  /// values for good. Unlike the above, this does not depend on main.
  bool isSwitchedOff(const Root &User, Effect Does);

  // ShutdownHandles.cpp: these also follow objects that are reset.
  /// What is left for \p User to do, when its effect is to let go of something.
  enum class Remains : std::uint8_t {
    Nothing,
    /// Nothing, since each main that we see resets it.
    CleanedByMain,
    /// Nothing, if a callback or a client runs the code that resets it.
    UnlessCleaned,
    Something,
  };
  /// Only the calls of exit on the paths \p Which count. A state that is clean
  /// at each of the calls \p Ends counts as clean.
  Remains remainsFor(const Root &User, Effect Does, Paths Which,
                     EffectSet Ends);
  /// Whether something remains in a run with no error. To leave by one skips
  /// the end of a runtime too.
  bool remains(const Root &User, Effect Does, EffectSet Ends = 0) {
    return remainsFor(User, Does, Paths::WithoutFailures, Ends) ==
           Remains::Something;
  }
  /// Whether the function leaves nothing for \p User to do when it comes to one
  /// of the calls \p Ends, whatever came before it.
  bool isCleanedBy(const Routine &Ender, const Root &User, Effect Does,
                   EffectSet Ends);
  /// Whether flags that nothing changes at load close the way to the effect.
  bool isOffAtLoad(const Root &User, Effect Does);
  /// Whether flags that a root sets itself close its way to the effect.
  bool prevents(const Root &Start, Effect Does);
  /// Whether flags keep \p Holder from coming to its local static again, while
  /// that is being built.
  bool preventsReentry(const Routine &Holder, const Variable &Var);

private:
  static constexpr unsigned MaxCalls = 2000;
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
  /// Whether the root can't have the effect from those values, once \p Revise
  /// has seen each cell.
  bool isClosedAtFirst(const Root &User, Effect Does, bool WithLocals,
                       llvm::function_ref<void(TermId, State &)> Revise);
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
  bool isClosedByMains(const Root &User, Effect Does);

  /// Null if the root has the effect from some state.
  std::optional<bool> closesItself(const Root &User, Effect Does);
  bool isNeverFilled(const Root &User, Effect Does);
  bool shrinks(const Routine &Ender, const Root &User, Effect Does);
  bool hasCleaner(const Root &User, Effect Does);
  bool usesRuntime(const Routine &Code);
  bool leaksReference(const Variable &Var);
  bool onlyBorrows(const Root &User);
  /// Whether the static is a container, and the function asks no more of a
  /// runtime than its destructor does.
  bool onlyRemoves(const Routine &Code, const Root &User);
  void noteRelease(Activation &Own, const Step &Write, const ValueSet &Address);
  bool isInOwner(Activation &Own, const ValueSet &Addresses);
  bool hasElements(TermId Cell) const;
  void empty(Activation &Own, const Step &Action, State &Now);
  /// Returns false if the call has nothing to do.
  bool callHandle(Activation &Own, SymbolId Method,
                  llvm::ArrayRef<ValueSet> Arguments, State &Now);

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
  /// The tested cells that are in the objects at these addresses.
  llvm::SmallVector<TermId, 2> cellsIn(Activation &Own,
                                       const ValueSet &Addresses);
  void forget(Activation &Own, const ValueSet &Addresses, State &Now);
  void forgetExposed(State &Now);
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
  /// The paths on which those calls count, and whether main's return does too.
  Paths ExitPaths = Paths::All;
  bool CountsReturn = true;
  /// An object that has been reset has nothing to release.
  bool FollowsHandles = false;
  /// The goal is in a thread, which we don't run, so to join one is to reach
  /// it.
  bool IsGoalInThread = false;
  /// No test of memory counts.
  bool IsBlind = false;
  /// The static whose initializer may run twice at once.
  const Variable *Reentered = nullptr;
  /// The cells whose last change was a reset, each with the nesting at which
  /// that is.
  llvm::DenseMap<TermId, size_t> Emptied;
  /// The root whose remains are asked about, if any, and the function by which
  /// it frees.
  const Root *Asked = nullptr;
  SymbolId Release = Absent;
  /// A part of it was reset, which no cell stands for.
  bool HasEmptiedPart = false;
  std::optional<NameSet> Emptiers;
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

struct Shutdown::Activation {
  const Routine &Code;
  Frame Values;
  /// What its parameters stand for, in the terms of its caller.
  Activation *Caller;
  llvm::ArrayRef<ValueSet> Arguments;
  /// Set during a call whose result is known to lead along this edge.
  const Block::Edge *Leaving = nullptr;
  /// What a cell held when it was loaded into a local.
  llvm::DenseMap<std::uint32_t, std::optional<Flag>> Loads{};
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_SHUTDOWN_H
