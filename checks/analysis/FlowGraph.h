//===- FlowGraph.h - Where values can go, on any path -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One graph over the locals and slots of the whole program. It ignores who
// calls, so it is coarser than Reach, and answers what one path can't: what
// other code may have left in a slot, and who else may touch a static. Nothing
// is solved until it is asked for.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_FLOWGRAPH_H
#define FIRSTUSE_CHECKS_ANALYSIS_FLOWGRAPH_H

#include "checks/analysis/Value.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace firstuse {

using RoutineSet = llvm::DenseSet<const Routine *>;

/// The list that a map has for a key, or an empty one.
template <typename Map>
llvm::ArrayRef<typename Map::mapped_type::value_type>
listAt(const Map &Lists, typename Map::key_type Key) {
  auto Found = Lists.find(Key);
  if (Found == Lists.end())
    return {};
  return Found->second;
}

class FlowGraph {
public:
  explicit FlowGraph(const Program &Whole);

  /// What may be stored in \p Slot by code that can meet the file \p From. If
  /// \p Only is given, other functions are taken not to have run.
  ValueSet contents(SymbolId Slot, FileIndex From,
                    const RoutineSet *Only) const;
  /// What a source of one of \p Code's steps may be.
  ValueSet values(const Routine &Code, Source From) const;

  struct Touch {
    Site Where;
    /// It writes, or hands the address to code that may.
    bool Changes;
    /// It is not the static that is touched, but memory reached through it.
    bool Behind;
  };
  /// Every step that may touch \p Static, whatever way the address came, apart
  /// from its own construction and destruction.
  const std::vector<Touch> &touches(SymbolId Static) const;
  /// Whether the program changes a static that it reaches by name, or through
  /// arguments and results, and not only by a pointer that some object keeps.
  bool isChangedDirectly(SymbolId Static) const;
  /// The steps that name a static, or take the address of a function.
  llvm::ArrayRef<Site> mentions(SymbolId Id) const;
  /// The steps that may call a function by name or virtually, or initialize a
  /// static.
  llvm::ArrayRef<Site> callers(SymbolId Id) const;
  /// The definitions that such a step may run.
  llvm::SmallVector<const Routine *, 2> callees(Site Call) const;

private:
  using Node = std::uint32_t;
  struct Edge {
    Node Other;
    Step::Kind Action;
    const Routine *In;
  };
  struct Origin {
    Value Is;
    const Routine *In;
  };

  Node local(const Routine &Code, std::uint32_t Local) const {
    return FirstLocal[&Code - Whole.routines().data()] + Local;
  }
  Node slot(SymbolId Slot);
  ValueSet origins(Node Start, FileIndex From, const RoutineSet *Only) const;
  std::vector<Touch> findTouches(SymbolId Static, bool ThroughObjects) const;
  void add(Site Where);
  void addCall(Site Where);
  void flow(const Routine &In, Source From, Node To, Step::Kind Action);
  void connect(const Routine &In, Node From, Node To, Step::Kind Action);
  void sink(Site Where, Source From, bool Changes);

  const Program &Whole;
  std::vector<Node> FirstLocal;
  Node NodeCount = 0;
  llvm::DenseMap<SymbolId, Node> Slots;
  /// The slots that stand for a field or for a type.
  llvm::DenseSet<Node> SharedSlots;
  llvm::DenseMap<Node, llvm::SmallVector<Edge, 1>> Forward, Backward;
  llvm::DenseMap<Node, llvm::SmallVector<Origin, 1>> Origins;
  llvm::DenseMap<Node, llvm::SmallVector<Touch, 1>> Sinks;
  /// For each static, the nodes that its address enters, and its own touches.
  llvm::DenseMap<SymbolId, llvm::SmallVector<std::pair<Node, Value>, 1>> Seeds;
  llvm::DenseMap<SymbolId, llvm::SmallVector<Touch, 1>> DirectTouches;
  llvm::DenseMap<SymbolId, llvm::SmallVector<Site, 1>> Mentions, Callers;
  mutable std::map<SymbolId, std::vector<Touch>> KnownTouches;
  mutable llvm::DenseMap<SymbolId, bool> KnownChanged;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_FLOWGRAPH_H
