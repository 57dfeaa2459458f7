//===- ProgramTest.cpp - Linking summaries --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Program.h"
#include "checks/link/Emission.h"
#include "test/unit/extract/Snippets.h"
#include <gtest/gtest.h>

namespace firstuse {
namespace {

TEST(Layout, ALinkedLibraryLoadsFirst) {
  Layout Links({{"base", UnitKind::SharedLibrary, {0}},
                {"middle", UnitKind::SharedLibrary, {1}, {0}},
                {"sibling", UnitKind::SharedLibrary, {2}},
                {"app", UnitKind::Program, {3}, {1, 2}}},
               4);
  EXPECT_TRUE(Links.loadsBefore(0, 1));
  EXPECT_TRUE(Links.loadsBefore(0, 3));
  EXPECT_FALSE(Links.loadsBefore(3, 0));
  EXPECT_FALSE(Links.loadsBefore(2, 1));
  EXPECT_TRUE(Links.shareProcess(2, 1));
}

TEST(Layout, AnArchiveJoinsEachProgramButTheyStayApart) {
  Layout Links({{"core", UnitKind::Archive, {0}},
                {"one", UnitKind::Program, {1}, {0}},
                {"two", UnitKind::Program, {2}, {0}}},
               3);
  EXPECT_TRUE(Links.shareBinary(0, 1));
  EXPECT_TRUE(Links.shareBinary(0, 2));
  EXPECT_FALSE(Links.loadsBefore(0, 1));
  EXPECT_FALSE(Links.shareProcess(1, 2));
}

TEST(Program, InternalNamesBelongToTheirFile) {
  std::string Text = "static void own() {} void shared(); static void f() { "
                     "own(); shared(); }";
  Snippets Code({Text, Text});
  Code.link();
  EXPECT_NE(Code.id("own", 0), Code.id("own", 1));
  EXPECT_EQ(Code.id("shared", 0), Code.id("shared", 1));
}

TEST(Program, ACallBindsWithinItsOwnProgram) {
  Snippets Code({"void helper() {}", "void helper(); void f() { helper(); }",
                 "void helper() {}"});
  const Program &Whole = Code.link(
      {{"one", UnitKind::Program, {1, 2}}, {"two", UnitKind::Program, {0}}});
  auto Callees = Whole.callees(Code.id("helper"), 1);
  ASSERT_EQ(Callees.size(), 1U);
  EXPECT_EQ(Whole.locate(*Callees.front()).File, "/2.cpp");
}

TEST(Program, AProgramsDefinitionKeepsAnArchivesOut) {
  Snippets Code({"void helper() {}", "void helper(); int main() { helper(); }",
                 "void helper() {}"});
  const Program &Whole = Code.link({{"stubs", UnitKind::Archive, {0}},
                                    {"app", UnitKind::Program, {1, 2}, {0}}});
  auto Callees = Whole.callees(Code.id("helper"), 1);
  ASSERT_EQ(Callees.size(), 1U);
  EXPECT_EQ(Callees.front()->File, 2U);
  EXPECT_FALSE(Whole.runTogether(0, 1));
}

TEST(Program, LibrariesAndPartialProgramsAreOpen) {
  Snippets Code({"void f() {}", "int main() {}"});
  std::vector<LinkUnit> Units{{"library", UnitKind::SharedLibrary, {0}},
                              {"app", UnitKind::Program, {1}, {0}}};
  const Program &Whole = Code.link(Units);
  EXPECT_TRUE(Whole.isOpen(0));
  EXPECT_FALSE(Whole.isOpen(1));
  EXPECT_TRUE(Code.link(Units, /*Partial=*/true).isOpen(1));
}

TEST(Emission, AnInlineFunctionNeedsACaller) {
  Snippets Code(
      {"inline void idle() {} inline void busy() {} void f() { busy(); }"});
  const Emission &Emitted = Code.link().emission();
  EXPECT_FALSE(Emitted.isUsed(Code.function("idle")));
  EXPECT_TRUE(Emitted.isUsed(Code.function("busy")));
}

} // namespace
} // namespace firstuse
