//===- EffectSetsTest.cpp - Shared sets -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/EffectSets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"
#include <gtest/gtest.h>
#include <set>

namespace firstuse {
namespace {

TEST(EffectSets, AgreeWithOrdinarySets) {
  EffectSets Sets;
  std::vector<std::pair<EffectSet, std::set<EffectId>>> Made{{0, {}}};
  std::uint64_t Draws = 0;
  auto Draw = [&](size_t Below) {
    return llvm::xxh3_64bits(std::to_string(++Draws)) % Below;
  };
  for (unsigned Round = 0; Round < 3000; ++Round) {
    auto [A, InA] = Made[Draw(Made.size())];
    auto [B, InB] = Made[Draw(Made.size())];
    EffectId New = Draw(Round % 2 ? 200 : 1 << 24);
    A = Sets.unite(A, Sets.single(New));
    InA.insert(New);
    std::set<EffectId> Union = InB, Both, Minus;
    for (EffectId Each : InA) {
      Union.insert(Each);
      (InB.count(Each) ? Both : Minus).insert(Each);
    }
    for (const auto &[Set, Members] : {std::pair(Sets.unite(A, B), Union),
                                       std::pair(Sets.intersect(A, B), Both),
                                       std::pair(Sets.subtract(A, B), Minus)}) {
      ASSERT_EQ(Sets.members(Set),
                std::vector<EffectId>(Members.begin(), Members.end()));
      ASSERT_EQ(Sets.of(Sets.members(Set)), Set);
      ASSERT_EQ(Sets.contains(Set, New), Members.count(New) == 1);
      Made.emplace_back(Set, Members);
    }
  }
}

TEST(EffectSets, EqualSetsHaveOneId) {
  EffectSets Sets;
  EffectSet A = Sets.single(1), B = Sets.single(70), C = Sets.single(9000);
  EffectSet All = Sets.unite(Sets.unite(A, B), C);
  EXPECT_EQ(All, Sets.unite(A, Sets.unite(C, B)));
  EXPECT_EQ(Sets.subtract(All, Sets.unite(A, C)), B);
}

} // namespace
} // namespace firstuse
