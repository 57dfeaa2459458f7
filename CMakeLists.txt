cmake_minimum_required(VERSION 3.20)
# LLVM's package configuration needs the C language.
project(firstuse VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(FIRSTUSE_WERROR "Treat compiler warnings as errors" OFF)
option(FIRSTUSE_PCH "Precompile LLVM's headers, for quick rebuilds" OFF)
option(FIRSTUSE_TESTS "Build the tests (needs GoogleTest, lit and FileCheck)" OFF)

include(GNUInstallDirs)
include(cmake/FindSupportedLLVM.cmake)
include(cmake/Targets.cmake)

add_subdirectory(checks)
add_subdirectory(refactor)
add_subdirectory(bench)
include(cmake/Package.cmake)
if(FIRSTUSE_TESTS)
  add_subdirectory(test)
endif()
