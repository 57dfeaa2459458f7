# Finds the newest supported LLVM that has Clang's and clang-tidy's headers.
# -DFIRSTUSE_LLVM=19 picks a major version, and -DLLVM_DIR=... an installation.
set(FIRSTUSE_SUPPORTED_LLVM 22 21 20 19)
set(FIRSTUSE_LLVM "" CACHE STRING "LLVM major version (default: the newest supported)")

set(wanted ${FIRSTUSE_SUPPORTED_LLVM})
if(FIRSTUSE_LLVM)
  set(wanted ${FIRSTUSE_LLVM})
endif()
foreach(major IN LISTS wanted)
  if(NOT LLVM_DIR AND EXISTS /usr/lib/llvm-${major}/include/clang-tidy)
    set(LLVM_DIR /usr/lib/llvm-${major}/lib/cmake/llvm CACHE PATH "LLVM's CMake package")
  endif()
endforeach()

find_package(LLVM CONFIG)
list(JOIN wanted ", " wanted_text)
string(REGEX REPLACE ", ([0-9]+)$" " or \\1" wanted_text "${wanted_text}")
list(GET wanted 0 newest)
set(advice "On Debian or Ubuntu, run ./dev build, or install clang-tidy-${newest}, \
libclang-${newest}-dev, libclang-cpp${newest}-dev and llvm-${newest}-dev.")
if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST wanted)
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR "firstuse needs LLVM ${wanted_text}. ${advice}")
endif()

# Clang's own CMake package insists on every tool and library that Clang ships,
# and we need only these.
find_library(FIRSTUSE_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_library(FIRSTUSE_TIDY_LIBRARY clangTidy PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_path(FIRSTUSE_TIDY_HEADERS clang-tidy/ClangTidyCheck.h
          PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT FIRSTUSE_CLANG_LIBRARY OR NOT FIRSTUSE_TIDY_LIBRARY OR NOT FIRSTUSE_TIDY_HEADERS)
  message(FATAL_ERROR "LLVM ${LLVM_VERSION} in ${LLVM_INSTALL_PREFIX} lacks libclang-cpp, \
libclangTidy or their headers. ${advice}")
endif()
message(STATUS "Using LLVM ${LLVM_VERSION} in ${LLVM_INSTALL_PREFIX}")
