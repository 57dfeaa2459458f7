//===- Draft.h - Effects that one thread works out --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ids are given in the order of first need, and that order decides which path a
// message shows and what a bound cuts off. So threads share no table that
// grows. Each works on a draft, which continues the shared tables with ids of
// its own. The drafts are committed one by one, in a fixed order, and so the
// result does not depend on the number of threads.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_DRAFT_H
#define FIRSTUSE_CHECKS_ANALYSIS_DRAFT_H

#include "checks/analysis/Summarizer.h"

namespace firstuse {

class Draft {
public:
  /// Nothing may change \p Shared until the draft's last evaluation.
  Draft(Summarizer &Shared, SubstitutionTable &Table);

  /// Evaluates routines that no other draft has. If they need functions that
  /// are not finished, it returns those, and keeps nothing.
  llvm::SmallVector<std::uint32_t, 4>
  evaluate(llvm::ArrayRef<std::uint32_t> Component, bool HasCycle);
  /// As in Frame. Nothing if it needs a function that is not finished.
  std::optional<EdgeList> evaluateEntry(const Routine &Code);

  /// Gives the shared tables the terms and traces. It comes before the commits.
  void beginCommit();
  /// These give the results of those two the ids of the shared graph.
  void commit(llvm::ArrayRef<std::uint32_t> Component);
  void commitEntry(const Routine &Code, EdgeList &Edges);

private:
  TermId commitTerm(TermId Id);
  NodeId commitNode(NodeId Id);
  EffectId commitEffect(EffectId Id);
  const LatentDetails *commitDetails(const LatentDetails *Own);
  void commitOperands(llvm::MutableArrayRef<ValueSet> Operands);
  void commitEdges(EdgeList &Edges);

  Summarizer &Shared;
  EffectGraph Graph;
  Summarizer Functions;

  /// What each of its own has become, or Absent.
  std::vector<std::uint32_t> Terms, Nodes, Effects;
  /// The same, with null.
  llvm::DenseMap<const LatentDetails *, const LatentDetails *> Details;
  TraceId TraceDistance = 0;
  llvm::DenseMap<TermId, WordPair> ObjectKeys;
  llvm::DenseMap<NodeId, EffectGraph::GuardedKey> GuardedKeys;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_DRAFT_H
