//===- Scratch.h - A project in a temporary folder --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_TEST_UNIT_PROJECT_SCRATCH_H
#define FIRSTUSE_TEST_UNIT_PROJECT_SCRATCH_H

#include "refactor/parse/Parse.h"
#include "refactor/project/Files.h"
#include "refactor/project/Project.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include <fstream>

namespace firstuse {

/// Runs each test in an empty folder of its own.
class Scratch : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("firstuse-test", Made));
    Top = realPath(Made);
    enter(".");
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::set_current_path(Before));
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Top));
  }

  std::string path(llvm::StringRef Name) const {
    return Top + "/" + Name.str();
  }
  void enter(llvm::StringRef Folder) {
    ASSERT_FALSE(llvm::sys::fs::create_directories(path(Folder)));
    ASSERT_FALSE(llvm::sys::fs::set_current_path(path(Folder)));
  }
  void write(llvm::StringRef Name, llvm::StringRef Text = "") {
    std::string Path = path(Name);
    ASSERT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    std::ofstream(Path, std::ios::binary) << Text.str();
  }
  void link(llvm::StringRef Name, llvm::StringRef Target) {
    ASSERT_FALSE(llvm::sys::fs::create_link(Target, path(Name)));
  }

  /// A database in build/, of commands that end in their source.
  void writeCommands(llvm::ArrayRef<llvm::StringRef> Commands) {
    llvm::json::Array Entries;
    for (llvm::StringRef Command : Commands)
      Entries.push_back(llvm::json::Object{{"directory", path("build")},
                                           {"file", Command.rsplit(' ').second},
                                           {"command", Command}});
    std::string Text;
    llvm::raw_string_ostream(Text) << llvm::json::Value(std::move(Entries));
    write("build/compile_commands.json", Text);
  }

  /// Configures the CMakeLists.txt at the top into build/.
  void configure(llvm::StringRef Generator) {
    ASSERT_EQ(0, llvm::sys::ExecuteAndWait(
                     CMAKE_PROGRAM,
                     {CMAKE_PROGRAM, "-S", Top, "-B", path("build"), "-G",
                      Generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                      "--no-warn-unused-cli", "-DCMAKE_CXX_COMPILER_WORKS=ON"},
                     std::nullopt,
                     {std::nullopt, llvm::StringRef(), std::nullopt}));
  }

  static Project load(const ProjectRequest &Request = {}) {
    llvm::Expected<Project> Build = loadProject(Request);
    if (Build)
      return std::move(*Build);
    ADD_FAILURE() << toString(Build.takeError());
    return {};
  }
  static std::string loadError(const ProjectRequest &Request = {}) {
    return toString(loadProject(Request).takeError());
  }

  /// The errors of a parse in a worker; "" if there are none.
  static std::string errorsOf(const CompileJob &Job,
                              const Overlay &Edited = {});

  std::string Top;

private:
  std::string Before = realPath(".");
};

} // namespace firstuse

#endif // FIRSTUSE_TEST_UNIT_PROJECT_SCRATCH_H
