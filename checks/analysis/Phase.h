//===- Phase.h - The program at load, or after it ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A deferred operation needs to know what statics hold, and that depends on
// which code has run. While the program loads, only initializers have. Later,
// any function may have. A phase finds what its code can store, and with that
// gives each deferred operation its edges.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_PHASE_H
#define FIRSTUSE_CHECKS_ANALYSIS_PHASE_H

#include "checks/analysis/Summarizer.h"
#include "checks/model/Progress.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace firstuse {

/// Which of a node's paths count.
enum class Paths : std::uint8_t { All, WithoutErrors, WithoutFailures };

inline bool takes(Paths Which, const Edge &Each) {
  return Which == Paths::All ||
         Each.When < (Which == Paths::WithoutErrors ? Likelihood::OnError
                                                    : Likelihood::OnFailure);
}

class Phase {
public:
  /// \p Open are the statics that code which we don't see can change.
  Phase(Summarizer &Functions, llvm::ArrayRef<NodeId> Starts,
        llvm::ArrayRef<SymbolId> Open);

  /// Takes in code that the phase does not run by itself.
  void add(NodeId Start) {
    reach(Start);
    solve();
  }

  llvm::ArrayRef<Edge> edgesOf(NodeId Id) const;
  /// Those of a function, whatever its arguments have to be.
  llvm::SmallVector<const Edge *> allEdgesOf(const Routine &Code) const;
  /// In the order in which they were reached.
  llvm::ArrayRef<NodeId> nodes() const { return Reached; }

  /// The addresses, functions and classes that a term may stand for.
  ValueSet resolve(const ValueSet &Values);
  /// Whether a static's address is kept anywhere, or has escaped.
  bool isHeld(SymbolId Static) const { return Held.contains(Static); }

  /// The memory that a static leads to, which its destructor may free.
  struct Footprint {
    /// The static, and the heap objects.
    llvm::SetVector<TermId> Objects;
    /// The statics by which effects know that memory, itself among them.
    llvm::SmallSetVector<SymbolId, 2> Holders;
    /// The functions that it keeps.
    llvm::SmallVector<SymbolId> Functions;
    /// Code that we don't see has been given some of it.
    bool HasEscaped = false;
    /// Some of it has no holder, so that no effect tells of its use.
    bool IsUntracked = false;
    /// A pointer that we have lost may lead into it.
    bool MayBeLost = false;
  };
  Footprint footprintOf(SymbolId Static);

  /// A function that is registered to run later, and the node of its call.
  using Handlers = llvm::SmallMapVector<SymbolId, NodeId, 1>;
  /// By the deferred operation that registers them.
  const llvm::MapVector<NodeId, Handlers> &handlers() const {
    return Registered;
  }

  // PhaseClosure.cpp: each set is made once, from those of the callees.
  /// What the node does on some path. Names of functions are left out.
  EffectSet may(NodeId Id, Paths Which = Paths::All);
  /// The union for several nodes, which is cheaper than the set of each.
  EffectSet mayAny(llvm::ArrayRef<NodeId> Starts, Paths Which);
  /// What it does on every path that returns.
  EffectSet must(NodeId Id);
  /// What a function has done on every path to one of its steps.
  EffectSet mustBefore(Site Where);

private:
  struct Cell {
    ValueSet Values;
    llvm::SmallSetVector<NodeId, 1> Readers;
    /// It has been given too many values to tell them apart.
    bool IsFull = false;
  };
  struct Object {
    llvm::SmallVector<TermId, 2> Cells;
    bool HasEscaped = false;
  };

  void reach(NodeId Start);
  void enqueue(NodeId Id);
  void solve(Progress *Counter = nullptr);
  void evaluate(NodeId Id);
  void evaluateKept(NodeId Id);
  EdgeList threadEnds(llvm::ArrayRef<Edge> Thread, const Routine &Code);
  ValueSet resolveTerm(TermId Id);
  Cell &cell(TermId Address);
  void store(const ValueSet &Addresses, const ValueSet &Values);
  void storeInCell(TermId Address, const ValueSet &Values);
  void escape(const ValueSet &Values);
  bool isKept(Effect Each) const;
  EffectSet mustAt(NodeId Function, const Step *Before);

  Summarizer &Functions;
  EffectGraph &Graph;
  TermTable &Terms;
  std::vector<NodeId> Reached;
  llvm::BitVector IsReached, IsQueued;
  /// Stores come before calls, and calls before joins and accesses.
  std::array<std::deque<NodeId>, 3> Queues;
  /// The deferred operation that is being evaluated.
  NodeId Reader = Absent;
  /// How many of the opaque statics have been made to escape.
  size_t OpaqueCount = 0;
  llvm::DenseMap<TermId, Cell> Cells;
  llvm::DenseMap<TermId, Object> Objects;
  llvm::DenseSet<SymbolId> Held;
  llvm::DenseMap<NodeId, EdgeList> Resolved;
  llvm::MapVector<NodeId, Handlers> Registered;
  std::array<llvm::DenseMap<NodeId, EffectSet>, 3> May;
  llvm::DenseMap<NodeId, EffectSet> Must;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_PHASE_H
