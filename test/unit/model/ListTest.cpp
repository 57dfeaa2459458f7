//===- ListTest.cpp - The compact lists of a summary ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/RunList.h"
#include "checks/model/Serialize.h"
#include "checks/model/Source.h"

#include <gmock/gmock.h>

using namespace llvm;

namespace firstuse {
namespace {

template <typename T, typename List> std::vector<T> copyOf(const List &Items) {
  return {Items.begin(), Items.end()};
}

TEST(RunList, KeepsTheOrderAndRepeats) {
  for (const std::vector<unsigned> &Values :
       {std::vector<unsigned>{}, {0}, {4, 5, 6, 1, 1, 2, 9}, {3, 2, 1}}) {
    RunList<unsigned> List(Values);
    EXPECT_EQ(List.size(), Values.size());
    EXPECT_EQ(copyOf<unsigned>(List), Values);
  }
}

TEST(SourceList, SurvivesGrowingCopyingAndStoring) {
  SourceList List;
  std::vector<Source> Wanted;
  for (unsigned Number = 0; Number < 4; ++Number) {
    SourceList Copy = List;
    auto Stored = cantFail(fromBytes<SourceList>(toBytes(List)));
    EXPECT_EQ(copyOf<Source>(Stored), Wanted);
    Source New(SourceKind::Static, Number, Number + 1, Number + 2);
    List.append(New);
    EXPECT_EQ(copyOf<Source>(Copy), Wanted);
    Wanted.push_back(New);
    Copy = List;
    EXPECT_EQ(copyOf<Source>(Copy), Wanted);
  }
  List.resize(1);
  Wanted.resize(1);
  EXPECT_EQ(copyOf<Source>(List), Wanted);
}

} // namespace
} // namespace firstuse
