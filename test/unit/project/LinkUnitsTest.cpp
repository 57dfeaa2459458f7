//===- LinkUnitsTest.cpp - Tests of finding link units --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Compiler.h"
#include "test/unit/project/Scratch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

/// One line for each unit: "KIND NAME: SOURCES -> LINKS [SETTINGS]".
Words describe(const Project &Build) {
  constexpr const char *Kinds[] = {"program", "shared", "module", "archive",
                                   "unknown"};
  Words Lines;
  for (const LinkUnit &Unit : Build.Units) {
    Words Line = {Kinds[size_t(Unit.Kind)], Unit.Name + ":"};
    for (FileIndex File : Unit.Files)
      Line.emplace_back(sys::path::stem(Build.Jobs[File].File));
    for (unsigned Linked : Unit.Links)
      Line.push_back("-> " + Build.Units[Linked].Name);
    if (Unit.BindsLocally)
      Line.emplace_back("[symbolic]");
    if (Unit.ExportsAll)
      Line.emplace_back("[exports]");
    for (FileIndex File : Unit.HiddenFiles)
      Line.push_back(
          ("[hides " + sys::path::stem(Build.Jobs[File].File) + "]").str());
    if (Unit.LacksFiles)
      Line.emplace_back("[lacks]");
    if (!Unit.VersionScript.empty())
      Line.push_back("[" + Unit.VersionScript + "]");
    Lines.push_back(join(Line, " "));
  }
  return Lines;
}

class LinkUnitsTest : public Scratch {
protected:
  void checkCMake(StringRef Generator, StringRef Tool) {
    if (findProgram(Tool, "").empty())
      GTEST_SKIP() << "needs " << Tool.str();
    for (StringRef Name : {"main", "core", "part", "plugin", "spare"})
      write(Name.str() + ".cpp");
    write("my lib/lib.cpp");
    write("my lib/lib.map", "{ local: *; };");
    write("my lib/CMakeLists.txt", R"(
      add_library(lib SHARED lib.cpp $<TARGET_OBJECTS:part>)
      set_target_properties(lib PROPERTIES VERSION 1.2.3 SOVERSION 1)
      target_link_libraries(lib PRIVATE core)
      target_link_options(lib PRIVATE LINKER:-Bsymbolic
        "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/lib.map"))");
    write("CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.20)
      project(sample CXX)
      add_library(part OBJECT part.cpp)
      add_library(spare OBJECT spare.cpp)
      add_library(core STATIC core.cpp)
      add_subdirectory("my lib" sub)
      add_library(plugin MODULE plugin.cpp)
      target_link_libraries(plugin PRIVATE core part)
      add_executable(app main.cpp)
      target_link_libraries(app PRIVATE lib dl))");
    configure(Generator);

    Project Build = load();
    EXPECT_THAT(describe(Build),
                ElementsAre("program app: main -> liblib.so",
                            "archive libcore.a: core",
                            "module libplugin.so: part plugin -> libcore.a",
                            "shared liblib.so: lib part -> libcore.a "
                            "[symbolic] [{ local: *; };]",
                            "unknown spare: spare"));
    EXPECT_THAT(Build.Warnings, IsEmpty());
  }
};

TEST_F(LinkUnitsTest, CMakeWithNinja) { checkCMake("Ninja", "ninja"); }
TEST_F(LinkUnitsTest, CMakeWithMake) { checkCMake("Unix Makefiles", "make"); }

TEST_F(LinkUnitsTest, AnyNinjaFile) {
  writeCommands({"g++ -o 'a b.o' -c ../a.cpp", "g++ -o b.o -c ../b.cpp",
                 "g++ -o c.o -c ../c.cpp"});
  write("build/rules.ninja",
        "rule ar\r\n"
        "  command = rm -f $out && launch gcc-ar csr $out $in\r\n"
        "rule link\r\n"
        "  command = $cxx -o $out @$rspfile\r\n"
        "  rspfile = $out.rsp\r\n"
        "  rspfile_content = $in $\r\n"
        "    ${flags}\r\n");
  write("build/build.ninja",
        "cxx = g++\n"
        "# costs 5$\n"
        "include rules.ninja\n"
        "build libb.a: ar b.o\n"
        "build libb.so.2 | b.toc: link b.o || libb.a\n"
        "  flags = -shared -Wl,-soname,libb.so.2 -Wl,-z,defs\n"
        "build one: link a$ b.o | libb.so\n"
        "  flags = -L. -lb -rdynamic -Wl,-z,now\n"
        "build two: link c.o\n"
        "  flags = -L . -Wl,-Bstatic -lb\n");
  EXPECT_THAT(describe(load()),
              ElementsAre("archive libb.a: b", "shared libb.so: b",
                          "program one: a -> libb.so [exports]",
                          "program two: c -> libb.a"));
}

TEST_F(LinkUnitsTest, SeveralConfigurations) {
  write("main.cpp");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.20)
    set(CMAKE_CONFIGURATION_TYPES Debug Release)
    project(sample CXX)
    add_executable(app main.cpp))");
  configure("Ninja Multi-Config");
  EXPECT_THAT(describe(load()),
              ElementsAre("program app: main", "program app: main"));
}

TEST_F(LinkUnitsTest, WholeArchive) {
  writeCommands({"g++ -o a.o -c ../a.cpp", "g++ -o b.o -c ../b.cpp",
                 "g++ -o c.o -c ../c.cpp"});
  write("build/build.ninja",
        "rule ar\n  command = ar qc $out $in\n"
        "rule link\n  command = g++ -o $out $in -Wl,--whole-archive libb.a "
        "-Wl,--no-whole-archive libc.a\n"
        "build libb.a: ar b.o\nbuild libc.a: ar c.o\nbuild one: link a.o\n");
  EXPECT_THAT(describe(load()),
              ElementsAre("archive libb.a: b", "archive libc.a: c",
                          "program one: a b -> libc.a"));
}

TEST_F(LinkUnitsTest, StatesAndGroupsOfTheLinker) {
  writeCommands({"g++ -c ../a.cpp", "g++ -c ../b.cpp", "g++ -c ../c.cpp",
                 "g++ -o lazy/d.o -c ../d.cpp"});
  write(
      "build/build.ninja",
      "rule ar\n  command = ar qc $out $in\n"
      "rule link\n  command = g++ -o $out $in -Wl,--push-state,--whole-archive "
      "libb.a "
      "-Wl,--pop-state,--library-path=.,--library=c,--exclude-libs=libc.a "
      "-Wl,--start-lib lazy/d.o -Wl,--end-lib\n"
      "build libb.a: ar b.o\nbuild libc.a: ar c.o\nbuild one: link a.o\n");
  EXPECT_THAT(describe(load()),
              ElementsAre("archive liblazy.a: d", "archive libb.a: b",
                          "archive libc.a: c",
                          "program one: a b -> libc.a -> liblazy.a [hides c]"));
}

TEST_F(LinkUnitsTest, WhatLinksAnExcludedFileLacksIt) {
  writeCommands({"g++ -c ../a.cpp", "g++ -c ../b.cpp", "g++ -c ../c.cpp",
                 "g++ -c ../d.cpp", "g++ -c ../e.cpp"});
  write("build/build.ninja",
        "rule ar\n  command = ar qc $out $in\n"
        "rule link\n  command = g++ -o $out $in\n"
        "build lib.a: ar a.o b.o\nbuild one: link c.o lib.a\n"
        "build test: link d.o lib.a\nbuild two: link e.o\n");
  ProjectRequest Request;
  Request.Excludes = {"[ad].cpp"};
  EXPECT_THAT(describe(load(Request)),
              ElementsAre("archive lib.a: b [lacks]",
                          "program one: c -> lib.a [lacks]",
                          "program test: [lacks]", "program two: e"));
}

TEST_F(LinkUnitsTest, MinGWMakefiles) {
  writeCommands({"g++ -o a.obj -c ../a.cpp", "g++ -o b.obj -c ../b.cpp"});
  write("build/CMakeFiles/TargetDirectories.txt",
        path("build/CMakeFiles/a.dir\n") + path("build/CMakeFiles/b.dir\n"));
  write("build/CMakeFiles/a.dir/link.txt", "g++ a.obj -o a.exe libb.dll.a");
  write("build/objects1.rsp", "b.obj");
  write("build/CMakeFiles/b.dir/link.txt",
        "x86_64-w64-mingw32-ar qc objects.a @objects1.rsp\n"
        "g++ -shared -o libb.dll -Wl,--out-implib,libb.dll.a objects.a\n");
  EXPECT_THAT(describe(load()), ElementsAre("program a.exe: a -> libb.dll",
                                            "shared libb.dll: b"));
}

TEST_F(LinkUnitsTest, GuessesFromObjectPaths) {
  write("main.cpp", "int\nmain() {}");
  writeCommands({"g++ -o CMakeFiles/app.dir/main.o -c ../main.cpp",
                 "g++ -o CMakeFiles/core.dir/sub/a.o -c ../a.cpp",
                 "g++ -Ddll_EXPORTS -o CMakeFiles/dll.dir/b.o -c ../b.cpp",
                 "g++ -o libm.so.1.p/c.cpp.o -c ../c.cpp",
                 "g++ -o .libs/libt_la-d.o -c ../d.cpp",
                 "g++ -o libt_la-d.o -c ../d.cpp"});
  Project Build = load();
  EXPECT_THAT(
      describe(Build),
      ElementsAre("program app: main -> core -> dll -> libm.so -> libt.so",
                  "archive core: a", "shared dll: b", "shared libm.so: c",
                  "shared libt.so: d", "archive static libraries: d"));
  EXPECT_THAT(Build.Warnings, ElementsAre(HasSubstr("is a guess")));
}

TEST_F(LinkUnitsTest, TwoMainFunctionsAreTwoPrograms) {
  writeCommands({"g++ -c ../a.cpp", "g++ -c ../b.cpp", "g++ -c ../c.cpp"});
  EXPECT_THAT(describe(load()), ElementsAre("unknown the project: a b c"));
  write("a.cpp", "int main() {}");
  write("b.cpp", "// before int main()");
  write("c.cpp", "auto main() -> int {}");
  EXPECT_THAT(describe(load()),
              ElementsAre("program a: a b", "program c: b c"));
}

} // namespace
} // namespace firstuse
