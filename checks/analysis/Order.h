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

#include "checks/analysis/ProgramEffects.h"
#include "checks/link/LinkOrder.h"
#include <map>

namespace firstuse {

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

/// Something that a root does at the wrong time, and the way to it.
struct Conflict {
  /// Null only where a client's own code names a static.
  const Root *User;
  Effect Does;
  CallPath Path;
  /// Null for a call, and for a static that the program does not define.
  const Variable *Used = nullptr;
  HazardLevel Level = HazardLevel::Possible;
};

/// The levels of what the build itself sets off, the surest first.
constexpr HazardLevel BuildLevels[] = {
    HazardLevel::Certain, HazardLevel::Possible, HazardLevel::Remote};

/// The paths on which a hazard of that level may lie.
inline Paths pathsAt(HazardLevel Level) {
  return Level >= HazardLevel::Remote ? Paths::All : Paths::WithoutFailures;
}

class Order {
public:
  explicit Order(ProgramEffects &Effects, bool JudgesWindows = false)
      : Effects(Effects), JudgesWindows(JudgesWindows), Whole(Effects.Whole),
        Sets(Effects.Graph.Sets), Linked(Whole) {}

  ProgramEffects &Effects;
  /// The rules of the MSVC ABI and of DLLs hold too, whatever the target.
  const bool JudgesWindows;

  // The lists of conflicts have the surest first.

  // Order.cpp
  /// \p Var is not lazy, and \p User runs at load.
  UnorderedReason whyUnordered(const Variable &Var, const Routine &User) const {
    return whyUnordered(Var, positionOf(User));
  }
  /// Whether the variables of a file are not sure to follow its inline ones.
  bool hasMicrosoftOrder(FileIndex File) const {
    return JudgesWindows || Whole.summary(File).MicrosoftAbi;
  }
  /// Whether \p User reads a flag that tells if a constructor or destructor
  /// ran.
  bool checksFlagOf(const Root &User, const Root &Lifecycle);
  /// The load-time roots that have an effect, \p Surely or on some path.
  llvm::ArrayRef<const Root *> loadRootsThat(Effect Does, bool Surely);
  /// For each static, a use that may come before it is initialized.
  std::vector<Conflict> earlyUses();
  /// Whether the standard streams are built when a root runs. \p Builders are
  /// the roots that build them by hand.
  bool hasStreams(const Root &User,
                  llvm::ArrayRef<const Root *> Builders) const;
  /// For each file, a use of a standard stream that may not be built yet.
  std::vector<Conflict> earlyStreamUses();
  /// For each of the roots that has one, its nearest call of a device runtime.
  std::vector<Conflict> deviceCalls(llvm::ArrayRef<Root> Roots);
  /// Of a root's effects \p Among that reach the level, the one with the
  /// shortest way to it. \p IsRuledOut may reject one; by default, a Shutdown.
  std::optional<Conflict>
  nearest(const Root &User, EffectSet Among, HazardLevel Level,
          EdgeFilter Takes = nullptr,
          llvm::function_ref<bool(Effect)> IsRuledOut = nullptr);
  /// Whether one load-time root is certain to run before another.
  bool runsBefore(const Root &First, const Root &Second) const;

  // OrderAtExit.cpp
  /// For each static, a use that may come after it is destroyed.
  std::vector<Conflict> lateUses();
  /// All the code that may make such a use of one static.
  std::vector<const Root *> lateUsersOf(const Variable &Var);
  /// Whether an object is any the worse for its destructor having run.
  bool isSpoiledAtExit(const Variable &Var);
  /// A copy of \p Var whose binary takes it from the library that builds it for
  /// \p User, and then destroys it before that library's own statics. Or null.
  const Variable *interposingCopy(const Variable &Var, const Root &User) const;
  /// For each static that exit destroys, a use by one of these threads.
  std::vector<Conflict> usesBy(llvm::ArrayRef<Root> Threads);
  /// Whether the exit-time root \p First may run before \p User does. Where
  /// that depends on the order of calls in main, it must be sure to.
  bool mayEndBefore(const Root &First, const Root &User);
  /// The call that registers a handler, or starts a thread.
  Site registrationOf(const Root &Handler);
  /// Whether it deletes what it points to, and shares that with no one.
  static bool isSoleOwner(const Variable &Var);

  // OrderOfBuild.cpp: what happens in every run of the build as it is linked.
  /// Whether the root runs as surely as a hazard of that level needs.
  bool runsAt(const Root &Start, HazardLevel Level);
  /// Whether anything builds its local static, or registers it.
  bool mayRun(const Root &Start);
  /// Whether load or main has the effect, in a process with that file.
  bool surelyHappens(Effect Event, FileIndex Near);
  bool isSurelyEarly(const Variable &Var, const Root &User);
  bool isSurelyLate(const Variable &Var, const Root &User);

private:
  /// A place in the sequence of a binary's initializers.
  struct InitPosition {
    FileIndex File;
    unsigned Priority;
    /// Null for a function with the `constructor` attribute.
    const Variable *Owner;
  };
  /// What a root's use of a static turns out to be.
  enum class Verdict : std::uint8_t {
    Safe,
    /// Also for the roots below it in its file.
    SafeFromHere,
    Hazard,
  };
  using Judge =
      llvm::function_ref<Verdict(const Variable &, const Root &, Paths)>;

  static InitPosition positionOf(const Routine &Code);
  static InitPosition positionOf(const Variable &Var);
  UnorderedReason whyUnordered(const Variable &Var, InitPosition User) const;
  UnorderedReason compare(InitPosition First, InitPosition Second) const;
  using Filter = llvm::function_ref<bool(const Variable &)>;
  std::vector<Conflict> findUses(llvm::ArrayRef<Root> Roots, Filter IsCandidate,
                                 Judge Decide);
  /// Takes what it finds out of \p Open.
  void findUsesAt(HazardLevel Level, llvm::ArrayRef<Root> Roots,
                  Filter IsCandidate, Judge Decide, EffectSet &Open,
                  std::vector<Conflict> &Found);
  bool isHandedOutEarly(const Variable &Var);

  /// \p Which are the paths by which the user may be built or registered.
  Verdict judgeAtExit(const Variable &Var, const Root &User, Paths Which);
  bool outlivesExitFunction(const Variable &Var, const Routine &Function) const;
  bool isBuiltBefore(const Variable &Var, InitPosition Later);
  bool isBuiltBefore(const Variable &Var, Effect Later, Paths Which);
  // These three are for a local static.
  bool isBuiltAt(const Variable &Var, Site Where);
  /// Whether it is built wherever the function's address is taken.
  bool isBuiltBeforeNaming(const Variable &Var, SymbolId Function);
  /// Whether every way from a root to one of \p Ways builds it first. Only the
  /// load-time roots that pass \p ComesAtLoad count.
  bool isBuiltOnEveryWay(const Variable &Var,
                         llvm::ArrayRef<ProgramEffects::Incoming> Ways,
                         Paths Which,
                         llvm::function_ref<bool(const Root &)> ComesAtLoad);
  bool isBuiltOnlyBy(const Variable &Var, const Root &User);
  /// The root that starts at a node, unless we see the calls of its function.
  const Root *rootAt(NodeId Start);

  bool surelyRuns(const Root &Start);
  bool surelyPrecedes(InitPosition First, InitPosition Second);
  bool surelyPrecedes(InitPosition First, const Variable &Var);
  bool surelyFollows(Effect Later, Effect Earlier, const Routine &Code,
                     unsigned Depth);
  /// What some root does, on the paths of a level other than `certain`.
  EffectSet doneAt(HazardLevel Level);
  std::vector<Root> mainsWith(FileIndex File);

  const Program &Whole;
  EffectSets &Sets;
  LinkOrder Linked;
  std::map<std::pair<EffectId, bool>, std::vector<const Root *>> RootsByEffect;
  llvm::DenseMap<NodeId, const Root *> RootsByStart;
  std::map<std::pair<const Variable *, SymbolId>, bool> BuiltBeforeNaming;
  std::optional<EffectSet> FlagWrites, Calls;
  std::map<HazardLevel, EffectSet> Done;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_ORDER_H
