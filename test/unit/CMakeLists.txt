find_package(GTest CONFIG REQUIRED)

# Debian's libc++abi puts a cxxabi.h among LLVM's headers. GoogleTest must get
# the compiler's own.
find_file(FIRSTUSE_CXXABI cxxabi.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH)
if(FIRSTUSE_CXXABI)
  file(CONFIGURE OUTPUT include/cxxabi.h CONTENT "#include \"${FIRSTUSE_CXXABI}\"\n")
  include_directories(${CMAKE_CURRENT_BINARY_DIR}/include)
endif()

# One GoogleTest program, NAME-test. USES names firstuse_library targets.
function(firstuse_unittest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND firstuse-)
  add_executable(${name}-test ${arg_SOURCES})
  target_link_libraries(${name}-test PRIVATE
    firstuse-settings ${arg_USES} GTest::gmock_main ${FIRSTUSE_CLANG_LIBRARY} LLVM)
  set_target_properties(${name}-test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit)
  add_test(NAME unit-${name} COMMAND ${name}-test --gtest_brief=1)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
