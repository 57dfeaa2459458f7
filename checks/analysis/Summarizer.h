//===- Summarizer.h - Every function's effects, once ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H
#define FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H

#include "checks/analysis/EffectGraph.h"

namespace firstuse {

/// Evaluates each function after those that it calls, and goes round a
/// recursive group until its effects no longer change.
class Summarizer {
public:
  explicit Summarizer(EffectGraph &Graph);

  EffectGraph &Graph;

  struct Known {
    const FunctionEffects &Effects;
    /// If not, the function is in a cycle that we can't close, and may do more
    /// to its arguments.
    bool IsComplete;
  };
  /// Also fills in the function's node.
  Known effectsOf(const Routine &Code);

  /// Where the call with this number has noted what a term stands for.
  struct Substituted {
    std::uint32_t Call = 0, Position = 0;
  };
  /// By term. All calls share it, which spares each a table of its own.
  std::vector<Substituted> Substitutions;
  std::uint32_t Calls = 0;

private:
  enum class State : std::uint8_t { New, Active, Done };

  void forEachDependency(const Routine &Code,
                         llvm::function_ref<void(std::uint32_t)> Visit) const;
  void evaluate(llvm::ArrayRef<std::uint32_t> Component, bool HasCycle);

  std::vector<FunctionEffects> All;
  std::vector<State> States;
  /// For an active function, the Nesting at which it is being evaluated.
  llvm::DenseMap<std::uint32_t, unsigned> Levels;
  /// How many components are active. A callback may need one out of turn.
  unsigned Nesting = 0;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_SUMMARIZER_H
