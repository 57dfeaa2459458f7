//===- ParseTest.cpp - Tests of running Clang -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/unit/project/Scratch.h"

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

using ParseTest = Scratch;

TEST_F(ParseTest, FindsClangsOwnHeadersAndIgnoresWarnings) {
  write("a.cpp", "#include <stddef.h>\n"
                 "int f(size_t Unused) { char C{int(Unused)}; }\n");
  writeCommands({"g++ -Wall -Wextra -Werror -pedantic-errors -c ../a.cpp"});
  EXPECT_EQ(errorsOf(load().Jobs.at(0)), "");
}

TEST_F(ParseTest, GivesTheFirstErrorsWithTheirPlaces) {
  std::string Text;
  for (char Name = 'A'; Name < 'K'; ++Name)
    Text += std::string("int ") + Name + " = missing;\n";
  write("a.cpp", Text);
  writeCommands({"g++ -c ../a.cpp"});
  std::string Errors = errorsOf(load().Jobs.at(0));
  EXPECT_THAT(Errors, StartsWith(path("a.cpp") + ":1:9: error: use of "
                                                 "undeclared identifier"));
  EXPECT_EQ(StringRef(Errors).count("error:"), 5U);
}

TEST_F(ParseTest, OverlayHoldsForEverySpelling) {
  write("real/h.h", "#error old");
  link("alias", "real");
  link("other.h", "real/h.h");
  write("a.cpp", "#error old");
  writeCommands({"g++ -I../alias -c ../alias/../a.cpp"});
  EXPECT_EQ(errorsOf(load().Jobs.at(0),
                     {{path("real/h.h"), "+ 1 // longer than it was\n"},
                      {path("new.h"), "+ 10"},
                      {path("a.cpp"), "static_assert(13 == 0\n"
                                      "#include <h.h>\n"
                                      "#include \"real/../alias/h.h\"\n"
                                      "#include \"other.h\"\n"
                                      "#include \"new.h\"\n"
                                      ");"}}),
            "");
}

TEST_F(ParseTest, AdvisesToBuildForWhatMayBeGenerated) {
  write("a.cpp", "#include \"config.h\"");
  write("b.cpp", "int broken(");
  writeCommands({"g++ -I. -c ../a.cpp", "g++ -c ../b.cpp", "g++ -c made.cpp",
                 "g++ -c ../gone.cpp"});
  Project Build = load();
  EXPECT_THAT(
      errorsOf(Build.Jobs.at(0)),
      AllOf(HasSubstr("'config.h' file not found"), HasSubstr("build first")));
  EXPECT_THAT(errorsOf(Build.Jobs.at(1)), Not(HasSubstr("build first")));
  EXPECT_THAT(errorsOf(Build.Jobs.at(2)), HasSubstr("build first"));
  EXPECT_THAT(errorsOf(Build.Jobs.at(3)), HasSubstr("write the database"));
}

} // namespace
} // namespace firstuse
