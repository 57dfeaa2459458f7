//===- ProjectTest.cpp - Tests of loading a project -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Database.h"
#include "test/unit/project/Scratch.h"

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

using ProjectTest = Scratch;

auto compiles(const std::string &File) {
  return Field(&CompileJob::File, File);
}

TEST_F(ProjectTest, SearchesBuildAndTheParents) {
  EXPECT_THAT(loadError(), HasSubstr("there is no compile_commands.json"));
  writeCommands({"g++ -c ../a.cpp"});
  enter("src/deep");
  EXPECT_THAT(load().BuildFolders, ElementsAre(path("build")));
  EXPECT_EQ(load({{"../../build/compile_commands.json"}}).Jobs.size(), 1U);
  EXPECT_THAT(loadError({{"nowhere"}}), HasSubstr("'nowhere' does not exist"));
  EXPECT_THAT(loadError({{".."}}),
              HasSubstr("no compile_commands.json in '..'"));
  EXPECT_THAT(loadError({{"/dev/null"}}), HasSubstr("not a regular file"));
}

TEST_F(ProjectTest, NamesWhatIsWrongWithADatabase) {
  for (const auto &[Text, Cause] : std::map<std::string, std::string>{
           {" \n", "is empty"},
           {"[]", "is empty"},
           {"[{\"file\": ", "is not valid JSON"},
           {"{}", "is not a JSON array"},
           {"[1]", "is not an object"},
           {std::string(100000, '['), "nests deeper than 100"},
           {R"([{"directory": "."}])", "has no \"file\""},
           {R"([{"file": "a.c"}])", "has no \"directory\""},
           {R"([{"file": "a.c", "directory": "."}])", "has no \"command\""},
           {R"([{"file": "a.c", "directory": ".", "arguments": [1]}])",
            "not a string"},
           {R"([{"file": "a.f", "directory": ".", "command": "f77 a.f"}])",
            "no C, C++, CUDA or HIP source"}}) {
    write("compile_commands.json", Text);
    EXPECT_THAT(loadError(),
                AllOf(HasSubstr(Cause), HasSubstr("compile_commands.json")));
  }
}

TEST_F(ProjectTest, EverySpellingOfAnEntryIsOneJob) {
  write("my sürce/a.cpp");
  link("alias", "my sürce");
  write("build/flags.rsp", "-I\"../my sürce\"\r\n-D X=1");
  write("build/compile_commands.json",
        "\xEF\xBB\xBF[\r\n"
        R"({"directory": ".", "file": "../my sürce/a.cpp", "extra": 1,
            "command": "g++ -I'../my sürce' -DX=1 -o a.o \"../my sürce/a.cpp\""},
           {"directory": "..", "file": "alias/a.cpp", "output": "build/a.o",
            "arguments": ["g++", "-I", "alias", "-DX=1", "-c", "alias/a.cpp"]},
           {"directory": ".", "file": "../alias/a.cpp",
            "command": "A=/b ccache g++ @flags.rsp -Wall -oa.o ../alias/a.cpp"}])");
  Project Build = load();
  ASSERT_THAT(Build.Jobs, ElementsAre(compiles(path("my sürce/a.cpp"))));
  EXPECT_EQ(Build.Jobs[0].Output, path("build/a.o"));
  EXPECT_THAT(Build.Jobs[0].Arguments,
              IsSupersetOf({"-I" + path("my sürce"), std::string("-DX=1")}));
}

TEST_F(ProjectTest, KeepsOurLanguagesSorted) {
  writeCommands({"gfortran @gone -c ../f.f90", "g++ -c ../b.cpp",
                 "gcc -c ../s.S", "gcc -c ../a.c", "clang -cc1 ../a.c",
                 "g++ -x c++ -c ../c.txt", "g++ -x c++-header ../p.hxx.cxx"});
  EXPECT_THAT(load().Jobs,
              ElementsAre(compiles(path("a.c")), compiles(path("b.cpp")),
                          compiles(path("c.txt"))));
}

TEST_F(ProjectTest, BadResponseFilesAreNamed) {
  writeCommands({"g++ @flags -c ../a.cpp"});
  EXPECT_THAT(loadError(), HasSubstr("cannot read '" + path("build/flags")));
  write("build/flags", "@flags @flags");
  EXPECT_THAT(loadError(), HasSubstr("include itself"));
}

TEST_F(ProjectTest, SelectsFilesAndFolders) {
  for (StringRef Name : {"src/part.cpp", "include/a.h", "unused.cpp", "d/x.md"})
    write(Name);
  write("src/a.cpp", "#include \"part.cpp\"");
  writeCommands({"g++ -c ../src/a.cpp", "g++ -c ../src2/b.cpp"});
  EXPECT_TRUE(load().isSelected(path("src2/b.cpp")));

  Project Build = load({{}, "", {"src/", "include/a.h", "src/part.cpp"}});
  EXPECT_EQ(Build.Jobs.size(), 2U);
  EXPECT_TRUE(Build.isSelected(path("src/a.cpp")));
  EXPECT_TRUE(Build.isSelected(path("include/a.h")));
  EXPECT_FALSE(Build.isSelected(path("src2/b.cpp")));

  EXPECT_EQ(loadError({{}, "", {"typo.cpp"}}), "'typo.cpp' does not exist");
  for (const char *Name : {"unused.cpp", "d"})
    EXPECT_THAT(loadError({{}, "", {Name}}), HasSubstr("matches nothing"));
}

TEST_F(ProjectTest, FlagsStandInForADatabase) {
  write("src/a.cpp", "static_assert(X == 2);");
  write("src/b.c", "int class = X;");
  write("c.h", "template <int = X> struct S;");
  std::vector<std::string> Flags = {"-DX=2"};
  Project Build = load({{}, "", {"src", "c.h"}, Flags});
  ASSERT_EQ(Build.Jobs.size(), 3U);
  for (const CompileJob &Job : Build.Jobs)
    EXPECT_EQ(errorsOf(Job), "");
  EXPECT_THAT(Build.Units.at(0).Files, ElementsAre(0, 1, 2));
  EXPECT_TRUE(Build.isEditable(path("c.h")));
  EXPECT_THAT(loadError({{}, "", {}, Flags}), HasSubstr("need files"));
}

TEST_F(ProjectTest, TheRootHoldsTheCurrentFolder) {
  writeCommands({"g++ -c ../src/a.cpp"});
  enter("build");
  EXPECT_EQ(load().Root, Top);

  std::string Home = "CMAKE_HOME_DIRECTORY:INTERNAL=" + path("src") + "\n";
  write("build/CMakeCache.txt",
        Home + "CMAKE_CACHEFILE_DIR:INTERNAL=" + path("build"));
  EXPECT_EQ(load().Root, path("src"));
  enter("src/deep");
  EXPECT_EQ(load().Root, path("src"));
  enter("elsewhere");
  EXPECT_EQ(load().Root, path("elsewhere"));

  // A copy of a build must not lead to edits of the original's sources.
  write("build/CMakeCache.txt", Home + "CMAKE_CACHEFILE_DIR:INTERNAL=/first");
  enter("build");
  EXPECT_EQ(load().Root, Top);

  write(".git");
  enter("src/deep");
  EXPECT_EQ(load().Root, Top);
  EXPECT_EQ(load({{}, ".."}).Root, path("src"));
  EXPECT_THAT(loadError({{}, "typo"}), HasSubstr("is not a folder"));
}

TEST_F(ProjectTest, ACopiedDatabaseStillHasItsBuildFolder) {
  writeCommands({"g++ -c ../a.cpp"});
  write("build/CMakeCache.txt");
  ASSERT_FALSE(sys::fs::copy_file("build/compile_commands.json",
                                  "compile_commands.json"));
  EXPECT_THAT(load().BuildFolders, ElementsAre(path("build")));
}

TEST_F(ProjectTest, OnlyTheProjectIsEditable) {
  Project Apart{"/p", {"/p/build"}};
  EXPECT_TRUE(Apart.isEditable("/p/a.h"));
  EXPECT_TRUE(Apart.isEditable("/p/builder/a.h"));
  EXPECT_FALSE(Apart.isEditable("/p/build/a.h"));
  EXPECT_FALSE(Apart.isEditable("/p2/a.h"));
  EXPECT_TRUE((Project{"/p", {"/p"}}.isEditable("/p/a.h")));
  EXPECT_TRUE((Project{"/b/p", {"/b"}}.isEditable("/b/p/a.h")));
  EXPECT_FALSE((Project{"/b/p", {"/b"}}.isEditable("/b/a.h")));
}

TEST_F(ProjectTest, WritesTheTranslatedDatabase) {
  writeCommands({"g++ -fipa-pta -c ../a.cpp"});
  Project Build = load();
  ASSERT_EQ(toString(writeDatabase(Build.Jobs, "out")), "");
  auto Commands = cantFail(readDatabase(path("out/compile_commands.json")));
  EXPECT_EQ(Commands.at(0).File, path("a.cpp"));
  EXPECT_EQ(Commands.at(0).Arguments, Build.Jobs.at(0).Arguments);
}

} // namespace
} // namespace firstuse
