//===- Entries.h - What initializers add to tables, and need ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_ENTRIES_H
#define FIRSTUSE_CHECKS_ANALYSIS_ENTRIES_H

#include "checks/analysis/Registrars.h"

namespace firstuse {

/// An entry of a table is known by the key that a step is given.
class Entries {
public:
  explicit Entries(Order &Sequence);

  struct Unordered {
    Conflict Adds, Needs;
  };
  /// Each root that adds an entry, with one that needs it and may run first.
  std::vector<Unordered> unordered();

private:
  struct KeyedStep {
    std::uint32_t Key;
    Site Where;
    /// It changes a table. If not, it searches one.
    bool Adds;
  };
  /// A root that adds an entry, and how. The step is null if no key is known.
  struct Adder {
    const Root *Start;
    Site Where;
  };

  bool addsEntry(Site Use);
  void forEachCallee(NodeId From, llvm::function_ref<void(NodeId)> Visit);
  /// Returns the positions in Steps that it has given the step.
  EffectSet addStep(Site Use);
  /// The positions in Steps of those that the node leads to.
  EffectSet stepsOf(NodeId Start);
  std::optional<Effect> useOf(const Root &User, Site Needs, SymbolId Table);
  /// Null unless both have to do with the same table.
  std::optional<Unordered> match(Adder Adds, const Root &User, Site Needs);
  void addUnordered(llvm::ArrayRef<Unordered> Matches,
                    std::vector<Unordered> &Found);
  void findWholeTables(const Root &User, EffectSet TableReads,
                       std::vector<Unordered> &Found);

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;
  RegistryChanges Changes;
  EffectSets Sets;
  std::vector<KeyedStep> Steps;
  llvm::DenseMap<NodeId, EffectSet> StepsByNode;
  llvm::DenseMap<SymbolId, bool> AddsByCallee;
  ProgramEffects::Selection AllWrites;
  /// For each container, the roots that change it.
  llvm::MapVector<SymbolId, llvm::SmallSetVector<const Root *, 2>> Writers;
  const NameSet Finders;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_ENTRIES_H
