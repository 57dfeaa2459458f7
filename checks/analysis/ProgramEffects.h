//===- ProgramEffects.h - What runs, and what it does -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The front of the analysis. A root is code that runs with no call that we see.
// Its effects are a look-up, and a path is only searched for when a message
// needs one.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_PROGRAMEFFECTS_H
#define FIRSTUSE_CHECKS_ANALYSIS_PROGRAMEFFECTS_H

#include "checks/analysis/Phase.h"

namespace firstuse {

/// A finding rests on Sometimes or Always, and a fix only on Never.
enum class Answer : std::uint8_t { Never, Always, Sometimes, Unknown };

enum class RootKind : std::uint8_t {
  Initializer,
  /// A function with the `constructor` attribute.
  LoadFunction,
  Destructor,
  /// A function with the `destructor` attribute.
  ExitFunction,
  ExitHandler,
  ThreadExitHandler,
  SignalHandler,
  /// What a thread runs. It is registered by starting or by detaching it.
  Thread,
  /// Main, or a function that a library's client can call.
  Entry,
  /// Any other function whose address is taken.
  Callback,
};

enum class Time : std::uint8_t { AtLoad, AfterLoad };

struct Root {
  RootKind Kind;
  /// Its file says which binaries the root is in.
  const Routine *Code;
  NodeId Start;
  Time Runs;
  /// For a handler, the deferred operation that registers it.
  NodeId Registration = Absent;

  const Variable *owner() const { return Code->Owner; }
  FileIndex file() const { return Code->File; }
};

/// The calls from a root to a step, and that step.
using CallPath = std::vector<Site>;
/// Its last step that is in the project's own code.
Site lastInProject(llvm::ArrayRef<Site> Path);
/// The function whose use of an argument the step is, or Absent.
SymbolId callAt(const Program &Whole, Site Use);
bool isInLoop(Site Where);
/// Whether a run can miss its last step though no branch is in the way: a
/// handler may take over, or the work may have been done already.
bool mayBeCutShort(llvm::ArrayRef<Site> Path, Time Runs);

/// Whether a search may follow an edge. Null lets it follow all.
using EdgeFilter = llvm::function_ref<bool(const Edge &)>;

class ProgramEffects {
public:
  explicit ProgramEffects(const Program &Whole, unsigned Parallel = 1);

  const Program &Whole;
  EffectGraph Graph;
  Summarizer Functions;

  /// In the order of their files, and then of their definitions.
  llvm::ArrayRef<Root> loadRoots() const { return LoadRoots; }
  llvm::ArrayRef<Root> exitRoots() const { return ExitRoots; }
  llvm::ArrayRef<Root> entries() const { return Entries; }
  llvm::ArrayRef<const Routine *> mains() const { return Mains; }
  /// Whether some process with the file has a main that we see.
  bool hasMain(FileIndex File) const {
    return llvm::any_of(Mains, [&](const Routine *Main) {
      return Whole.runTogether(Main->File, File);
    });
  }
  /// Those that are registered for a signal, or for the end of a thread.
  llvm::ArrayRef<Root> otherHandlers() const { return OtherHandlers; }
  llvm::ArrayRef<Root> threads() const { return Threads; }
  /// Any function as a root, with unknown arguments.
  Root rootOf(const Routine &Code, Time Runs);
  bool isLoadRoot(const Routine &Code) const;
  /// Whether a client can change the static.
  bool isOpen(const Variable &Var) const;

  Phase &phase(Time Runs) { return *Phases[unsigned(Runs)]; }

  Answer does(const Root &From, Effect What, Paths Which = Paths::All);
  bool may(const Root &From, Effect What, Paths Which = Paths::All);
  EffectSet effectSet(const Root &From, Paths Which = Paths::All) {
    return phase(From.Runs).may(From.Start, Which);
  }
  /// What the root does as surely as a hazard of that level needs.
  EffectSet effectsAt(const Root &From, HazardLevel Level);
  std::vector<Effect> effectsOf(const Root &From, Paths Which = Paths::All);
  /// Cheap for many roots that share their callees, unlike effectsOf.
  std::vector<Effect> effectsAmong(EffectSet Wanted, const Root &From,
                                   Paths Which);
  /// All the effects in the program that pass \p Filter.
  EffectSet select(llvm::function_ref<bool(Effect)> Filter);
  /// What has passed a filter, among the first so many effects.
  struct Selection {
    EffectSet Chosen = 0;
    size_t Count = 0;
  };
  /// The same, for a filter that is asked again after questions add effects.
  EffectSet select(Selection &Known, llvm::function_ref<bool(Effect)> Filter);
  /// The calls of functions without a body, that a list of the catalogue has.
  EffectSet callsOf(llvm::StringRef List);
  EffectSet deviceCalls();
  /// The calls of functions that have one of the roles in a runtime.
  EffectSet entriesTo(unsigned Runtime, RoleSet Roles);

  /// A shortest way to an effect, by a path without errors if there is one.
  /// Empty if every way goes through another program's code.
  CallPath pathTo(const Root &From, Effect What);
  /// The same for the nearest of several effects.
  std::pair<CallPath, EffectId> pathToAny(const Root &From, EffectSet Wanted);
  /// The same, by the paths \p Which, and only by edges that pass \p Takes.
  std::pair<CallPath, EffectId> pathWithin(const Root &From, EffectSet Wanted,
                                           Paths Which, EdgeFilter Takes);
  /// The functions that a call through a pointer may run, unless the pointer
  /// comes from a parameter.
  llvm::SmallVector<SymbolId, 2> targetsOf(Site Call);
  /// Those whose addresses it may return.
  llvm::SmallVector<SymbolId, 1> staticsReturnedBy(const Routine &Code);
  /// The function, and all that it may call.
  std::vector<const Routine *> calleesOf(const Routine &Code);

  /// An edge of the phase after load, and the node that it leaves.
  struct Incoming {
    NodeId From;
    Edge By;
  };
  llvm::ArrayRef<Incoming> arrivalsAt(NodeId Id);
  llvm::ArrayRef<Incoming> arrivalsAt(Effect What);
  /// Whether a function can run other than as a part of main, of load-time or
  /// exit-time code, or of one that passes \p IsOrderly: as a callback, or for
  /// a client that calls what nothing here does.
  bool isCalledAside(const Routine &Code,
                     llvm::function_ref<bool(const Routine &)> IsOrderly);
  /// Whether the edge comes only from the unknown arguments of a root.
  bool isFromRootArguments(const Incoming &Each) {
    return !Each.By.From && Each.From >= Whole.routines().size() &&
           !Graph[Each.From].Deferred;
  }

  struct Touch {
    Effect Does;
    Site Where;
  };
  /// Every step that may use a static or hand its address out, whatever way the
  /// address came, apart from the static's own construction and destruction.
  std::vector<Touch> touches(SymbolId Static);
  /// Whether one of those writes the static itself.
  bool isWritten(SymbolId Static);

  struct Occurrence {
    Site Where;
    /// It is an access of a static by that static's own code.
    bool IsOwn;
  };
  using Closure = llvm::DenseMap<EffectId, llvm::SmallVector<Occurrence, 1>>;
  /// All that these nodes might do, for a fix, which must miss nothing. Each
  /// function that is named counts as called, each static that is named as
  /// built, and an unknown virtual call goes to every overrider. \p Enters says
  /// which functions to go into.
  Closure everything(llvm::ArrayRef<NodeId> Starts,
                     llvm::function_ref<bool(const Routine &)> Enters);

private:
  bool isEntry(const Routine &Code) const;
  /// Whether it is an entry or a callback.
  bool isCalledFromOutside(const Routine &Code) const;
  NodeId entryNode(const Routine &Code);
  NodeId addEntryNode(const Routine &Code, EdgeList Edges);
  void addHandlers();
  void indexArrivals();
  llvm::ArrayRef<Incoming> arrivalsByKey(std::uint32_t Key);

  std::vector<Root> LoadRoots, ExitRoots, Entries, OtherHandlers, Threads;
  std::vector<const Routine *> Mains;
  llvm::DenseMap<const Routine *, NodeId> EntryNodes;
  /// The calls of each list.
  llvm::StringMap<Selection> Listed;
  std::array<std::optional<Phase>, 2> Phases;
  /// Sorted by target, doubled, and plus one for an effect.
  std::vector<Incoming> Arrivals;
  /// Where those of each target start, and then where they all end.
  std::vector<std::uint32_t> FirstArrivals;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_PROGRAMEFFECTS_H
