//===- CachingAdvisor.h - Answers that outlive the effects ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_CACHINGADVISOR_H
#define FIRSTUSE_REFACTOR_APPLY_CACHINGADVISOR_H

#include "checks/fix/safety/Advisor.h"
#include "refactor/index/Analysis.h"

namespace firstuse {

/// Keeps the answers of one analysis, so that its checker can be freed. Only a
/// new question needs that again.
class CachingAdvisor : public Advisor {
public:
  /// The arguments are as for makeAdvisor.
  CachingAdvisor(const Analysis &Found, llvm::ArrayRef<Finding> Reported,
                 bool UnsafeFixes);

  LazyVerdict judge(const VariableKey &Key) override;
  std::optional<EarlierBuild> planEarlierBuild(const VariableKey &Key) override;
  /// A variable must come with the same plan each time.
  bool mayBuildEarlier(const VariableKey &Key,
                       const EarlierBuild &Plan) override;
  std::vector<VariableKey> dependentsOf(const VariableKey &Key) override;
  const llvm::BitVector &processesOf(FileIndex File) override;

  /// Call it before the checker is freed.
  void detach() { Live.reset(); }

private:
  /// The answer that is kept for the key, or else what \p Ask returns.
  template <typename Map, typename Question>
  const auto &recall(Map &Answers, const typename Map::key_type &Key,
                     Question Ask);

  const Analysis &Found;
  llvm::ArrayRef<Finding> Reported;
  bool UnsafeFixes;
  std::unique_ptr<Advisor> Live;
  std::map<VariableKey, LazyVerdict> Verdicts;
  std::map<VariableKey, std::optional<EarlierBuild>> Plans;
  std::map<VariableKey, bool> HarmlessPlans;
  std::map<VariableKey, std::vector<VariableKey>> Dependents;
  std::map<FileIndex, llvm::BitVector> Processes;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_CACHINGADVISOR_H
