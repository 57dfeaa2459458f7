//===- ProgramTest.cpp - Linking summaries --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Program.h"
#include "test/unit/model/Sketch.h"
#include <gtest/gtest.h>

namespace firstuse {
namespace {

using Kind = LinkUnit::Kind;

TEST(Layout, ALinkedLibraryLoadsFirst) {
  Layout Links({{"base", Kind::SharedLibrary, {0}},
                {"middle", Kind::SharedLibrary, {1}, {0}},
                {"sibling", Kind::SharedLibrary, {2}},
                {"app", Kind::Program, {3}, {1, 2}}},
               4);
  EXPECT_TRUE(Links.loadsBefore(0, 1));
  EXPECT_TRUE(Links.loadsBefore(0, 3));
  EXPECT_FALSE(Links.loadsBefore(3, 0));
  EXPECT_FALSE(Links.loadsBefore(2, 1));
  EXPECT_TRUE(Links.shareProcess(2, 1));
}

TEST(Layout, AnArchiveJoinsEachProgramButTheyStayApart) {
  Layout Links({{"core", Kind::Archive, {0}},
                {"one", Kind::Program, {1}, {0}},
                {"two", Kind::Program, {2}, {0}}},
               3);
  EXPECT_TRUE(Links.shareBinary(0, 1));
  EXPECT_TRUE(Links.shareBinary(0, 2));
  EXPECT_FALSE(Links.loadsBefore(0, 1));
  EXPECT_FALSE(Links.shareProcess(1, 2));
}

TEST(Program, InternalNamesBelongToTheirFile) {
  Sketch A("a.cpp"), B("b.cpp");
  for (Sketch *File : {&A, &B}) {
    File->symbol("_own");
    File->symbol("shared");
  }
  Program Whole({&A.Facts, &B.Facts}, {{"app", Kind::Program, {0, 1}}}, false);
  EXPECT_NE(Whole.id(0, A.symbol("_own")), Whole.id(1, B.symbol("_own")));
  EXPECT_EQ(Whole.id(0, A.symbol("shared")), Whole.id(1, B.symbol("shared")));
}

TEST(Program, ACallBindsWithinItsOwnProgram) {
  Sketch Caller("caller.cpp"), Near("near.cpp"), Far("far.cpp");
  SymbolIndex Helper = Caller.symbol("helper");
  Near.function("helper", {});
  Far.function("helper", {});
  Program Whole({&Far.Facts, &Caller.Facts, &Near.Facts},
                {{"one", Kind::Program, {1, 2}}, {"two", Kind::Program, {0}}},
                false);
  auto Callees = Whole.callees(Whole.id(1, Helper), 1);
  ASSERT_EQ(Callees.size(), 1U);
  EXPECT_EQ(Whole.locate(*Callees.front()).File, "near.cpp");
}

TEST(Program, LibrariesAndPartialProgramsAreOpen) {
  Sketch Library("library.cpp"), Main("main.cpp");
  std::vector<LinkUnit> Units{{"library", Kind::SharedLibrary, {0}},
                              {"app", Kind::Program, {1}, {0}}};
  Program Whole({&Library.Facts, &Main.Facts}, Units, false);
  EXPECT_TRUE(Whole.isOpen(0));
  EXPECT_FALSE(Whole.isOpen(1));
  EXPECT_TRUE(Program({&Library.Facts, &Main.Facts}, Units, true).isOpen(1));
}

} // namespace
} // namespace firstuse
