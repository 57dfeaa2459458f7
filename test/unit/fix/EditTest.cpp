//===- EditTest.cpp - Joining and composing edits -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Edit.h"
#include "gtest/gtest.h"
#include <random>

namespace firstuse {
namespace {

TEST(JoinEdits, JoinsThoseThatTouchAndDropsRepeats) {
  std::vector<Edit> Edits{{"f", 2, 1, "c"},
                          {"f", 2, 0, "b"},
                          {"f", 2, 0, "a"},
                          {"f", 2, 0, "b"},
                          {"e", 2, 1, "x"}};
  ASSERT_TRUE(joinEdits(Edits));
  EXPECT_EQ(Edits, (std::vector<Edit>{{"e", 2, 1, "x"}, {"f", 2, 1, "bac"}}));
}

TEST(JoinEdits, FailsOnOverlap) {
  std::vector<Edit> Edits{{"f", 0, 3, "a"}, {"f", 2, 2, "b"}};
  EXPECT_FALSE(joinEdits(Edits));
}

TEST(OffsetBefore, UndoesTheEarlierEdits) {
  // "abcdef" becomes "aXYZcf".
  std::vector<Edit> Edits{{"f", 1, 1, "XYZ"}, {"f", 3, 2, ""}};
  std::vector<unsigned> Offsets{0, 1, 2, 3, 4, 5};
  for (unsigned &Offset : Offsets)
    Offset = offsetBefore(Edits, Offset);
  EXPECT_EQ(Offsets, (std::vector<unsigned>{0, 1, 1, 1, 2, 5}));
}

std::vector<Edit> randomEdits(unsigned Size, std::mt19937 &Dice) {
  std::vector<Edit> Edits;
  for (unsigned At = Dice() % 4; At <= Size;
       At = Edits.back().end() + 1 + Dice() % 4)
    Edits.push_back({"f", At, std::min<unsigned>(Dice() % 3, Size - At),
                     std::string(Dice() % 4, 'A' + Dice() % 26)});
  return Edits;
}

TEST(ComposeEdits, DoesWhatBothDoInTurn) {
  std::string Text = "abcdefghijklmnop";
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    std::mt19937 Dice(Seed);
    std::vector<Edit> First = randomEdits(Text.size(), Dice);
    std::string Middle = applyEdits(Text, First);
    std::vector<Edit> Second = randomEdits(Middle.size(), Dice);
    std::vector<Edit> Both = composeEdits(First, Second);
    ASSERT_EQ(applyEdits(Text, Both), applyEdits(Middle, Second)) << Seed;
    for (size_t I = 1; I < Both.size(); ++I)
      ASSERT_LT(Both[I - 1].end(), Both[I].Offset) << Seed;
  }
}

} // namespace
} // namespace firstuse
