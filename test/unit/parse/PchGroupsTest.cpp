//===- PchGroupsTest.cpp - Which files share which headers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/PchGroups.h"
#include <gmock/gmock.h>

namespace firstuse {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Files = std::vector<std::vector<unsigned>>;

constexpr std::uint32_t Small = 100, Large = 100000;

TEST(PchGroups, ShareWhatAllHaveInTheFirstOrder) {
  Files All(5, {0, 1});
  All.front() = {1, 2, 0};
  std::vector<PchGroup> Made = formPchGroups(All, {Large, Large, Large}, 8);
  ASSERT_THAT(Made, SizeIs(1));
  EXPECT_THAT(Made[0].Members, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(Made[0].Headers, ElementsAre(1, 0));
}

TEST(PchGroups, NeedEnoughFilesAndTokens) {
  EXPECT_THAT(formPchGroups(Files(3, {0}), {Large}, 8), IsEmpty());
  EXPECT_THAT(formPchGroups(Files(100, {0}), {Small}, 8), IsEmpty());
  EXPECT_THAT(formPchGroups(Files(100), {}, 8), IsEmpty());
}

TEST(PchGroups, DropAFileForALargeHeaderButNotForASmallOne) {
  Files All(8, {0, 1, 2});
  All[0] = {0, 2};
  All[1] = {0, 1};
  std::vector<PchGroup> Made = formPchGroups(All, {Large, Large, Small}, 8);
  ASSERT_THAT(Made, SizeIs(1));
  EXPECT_THAT(Made[0].Members, ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(Made[0].Headers, ElementsAre(0, 1));
}

TEST(PchGroups, SplitOffFilesThatHaveMoreInCommon) {
  Files All(100, {0});
  All.resize(110, {0, 1});
  std::vector<PchGroup> Made = formPchGroups(All, {Large, Large}, 8);
  ASSERT_THAT(Made, SizeIs(2));
  EXPECT_THAT(Made[0].Members, SizeIs(100));
  EXPECT_THAT(Made[1].Members, SizeIs(10));
  EXPECT_THAT(Made[1].Headers, ElementsAre(0, 1));
}

TEST(PchGroups, StopAtTheLimitWithTheBest) {
  Files All(5, {0});
  All.resize(14, {1});
  EXPECT_THAT(formPchGroups(All, {Large, Large}, 8), SizeIs(2));
  std::vector<PchGroup> Made = formPchGroups(All, {Large, Large}, 1);
  ASSERT_THAT(Made, SizeIs(1));
  EXPECT_THAT(Made[0].Headers, ElementsAre(1));
}

} // namespace
} // namespace firstuse
