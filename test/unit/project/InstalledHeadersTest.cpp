//===- InstalledHeadersTest.cpp - Tests of finding installed headers ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/InstalledHeaders.h"
#include "test/unit/project/Scratch.h"

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

using InstalledHeadersTest = Scratch;

TEST_F(InstalledHeadersTest, CMake) {
  for (StringRef Name : {"one (1).h", "private.h", "LICENSE", "api/a.hpp",
                         "api/a.h", "api/detail/b.hpp", "sub/all/Core"})
    write(Name);
  write("sub/CMakeLists.txt", "install(DIRECTORY all DESTINATION include)");
  write("CMakeLists.txt", R"cmake(
    cmake_minimum_required(VERSION 3.20)
    project(sample NONE)
    add_subdirectory(sub)
    install(FILES "one (1).h" DESTINATION include)
    install(FILES LICENSE DESTINATION share)
    install(DIRECTORY api/ DESTINATION include/api FILES_MATCHING
            PATTERN *.hpp PATTERN detail EXCLUDE))cmake");
  configure("Ninja");
  EXPECT_THAT(findInstalledHeaders(path("build")),
              Optional(ElementsAre(path("api/a.hpp"), path("one (1).h"),
                                   path("sub/all/Core"))));
}

TEST_F(InstalledHeadersTest, Meson) {
  write("api/b.h");
  write("build/meson-info/intro-installed.json",
        "{\"" + path("a.h") + "\": \"/usr/include/a.h\", \"" + path("api") +
            "\": \"/usr/include/api\", \"" + path("build/app") +
            "\": \"/usr/bin/app\"}");
  EXPECT_THAT(findInstalledHeaders(path("build")),
              Optional(ElementsAre(path("a.h"), path("api/b.h"))));
}

TEST_F(InstalledHeadersTest, UnknownWhereNoneIsInstalled) {
  EXPECT_EQ(findInstalledHeaders(path("build")), std::nullopt);
  write("build/cmake_install.cmake",
        "file(INSTALL DESTINATION \"lib\" TYPE FILE FILES \"/p/libx.a\")");
  EXPECT_EQ(findInstalledHeaders(path("build")), std::nullopt);
}

} // namespace
} // namespace firstuse
