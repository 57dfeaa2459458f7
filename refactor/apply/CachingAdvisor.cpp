//===- CachingAdvisor.cpp - Answers that outlive the effects --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/CachingAdvisor.h"

using namespace llvm;

namespace firstuse {

CachingAdvisor::CachingAdvisor(const Analysis &Found,
                               ArrayRef<Finding> Reported, bool UnsafeFixes)
    : Found(Found), Reported(Reported), UnsafeFixes(UnsafeFixes) {}

template <typename Map, typename Question>
const auto &CachingAdvisor::recall(Map &Answers,
                                   const typename Map::key_type &Key,
                                   Question Ask) {
  if (auto Known = Answers.find(Key); Known != Answers.end())
    return Known->second;
  if (!Live)
    Live = makeAdvisor(Found.checker(), Reported, UnsafeFixes);
  return Answers.emplace(Key, Ask()).first->second;
}

LazyVerdict CachingAdvisor::judge(const VariableKey &Key) {
  return recall(Verdicts, Key, [&] { return Live->judge(Key); });
}

std::optional<EarlierBuild>
CachingAdvisor::planEarlierBuild(const VariableKey &Key) {
  return recall(Plans, Key, [&] { return Live->planEarlierBuild(Key); });
}

bool CachingAdvisor::mayBuildEarlier(const VariableKey &Key,
                                     const EarlierBuild &Plan) {
  return recall(HarmlessPlans, Key,
                [&] { return Live->mayBuildEarlier(Key, Plan); });
}

std::vector<VariableKey> CachingAdvisor::dependentsOf(const VariableKey &Key) {
  return recall(Dependents, Key, [&] { return Live->dependentsOf(Key); });
}

const BitVector &CachingAdvisor::processesOf(FileIndex File) {
  return recall(Processes, File, [&] { return Live->processesOf(File); });
}

} // namespace firstuse
