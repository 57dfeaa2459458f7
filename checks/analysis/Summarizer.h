//===- Summarizer.h - Every function's effects, once ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H
#define FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H

#include "checks/analysis/EffectGraph.h"

namespace firstuse {

/// Where each call has noted what the terms of its callee stand for. The calls
/// of one thread share it, which spares each a table of its own.
struct SubstitutionTable {
  struct Entry {
    std::uint32_t Call = 0, Position = 0;
  };
  std::vector<Entry> ByTerm;
  std::uint32_t Calls = 0;
};

/// Evaluates each function after those that it calls, and goes round a
/// recursive group until its effects no longer change.
class Summarizer {
public:
  explicit Summarizer(EffectGraph &Graph);
  /// That of a Draft. It knows what \p Shared has finished, and evaluates
  /// nothing out of turn.
  Summarizer(EffectGraph &Graph, Summarizer &Shared, SubstitutionTable &Table);

  EffectGraph &Graph;
  SubstitutionTable &Substitutions;

  struct Known {
    const FunctionEffects &Effects;
    /// If not, the function is in a cycle that we can't close, and may do more
    /// to its arguments.
    bool IsComplete;
  };
  /// Also fills in the function's node.
  Known effectsOf(const Routine &Code);

  bool isFinished(std::uint32_t Index) const { return Store.IsFinished[Index]; }
  /// The indices of those routines, in the order in which they were finished.
  llvm::ArrayRef<std::uint32_t> finished() const { return Store.Finished; }

  /// A function whose address is taken counts, since it is often called at
  /// once.
  void forEachDependency(const Routine &Code,
                         llvm::function_ref<void(std::uint32_t)> Visit) const;

private:
  friend class Draft;

  struct Results {
    std::vector<FunctionEffects> Effects;
    llvm::BitVector IsFinished;
    std::vector<std::uint32_t> Finished;
  };

  bool isDraft() const { return &Store != &OwnStore; }
  void evaluate(llvm::ArrayRef<std::uint32_t> Component, bool HasCycle);
  void finish(llvm::ArrayRef<std::uint32_t> Component);

  SubstitutionTable OwnTable;
  Results OwnStore, &Store;
  /// The unfinished functions that a draft has been asked for.
  llvm::SmallSetVector<std::uint32_t, 4> Missing;
  /// For an active function, the Nesting at which it is being evaluated, or
  /// zero in its last round.
  llvm::DenseMap<std::uint32_t, unsigned> Levels;
  /// How many components are active. A callback may need one out of turn.
  unsigned Nesting = 0;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H
