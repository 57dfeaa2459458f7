# Settings that all of our targets share.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder is laid out like an installation, so that the tool finds the
# plugin by the same relative path in both.
set(FIRSTUSE_PLUGIN_DIR lib/firstuse)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${FIRSTUSE_PLUGIN_DIR})

add_library(firstuse-settings INTERFACE)
target_include_directories(firstuse-settings INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_include_directories(firstuse-settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(firstuse-settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers
  # It misfires inside LLVM's containers, as it does in LLVM's own build.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  $<$<BOOL:${FIRSTUSE_WERROR}>:-Werror>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

configure_file(${CMAKE_CURRENT_LIST_DIR}/Config.h.in ${PROJECT_BINARY_DIR}/generated/Config.h)

# A static library that links no LLVM library itself: the plugin must take
# those from the clang-tidy that loads it. CLANG marks one that walks the AST.
function(firstuse_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CLANG" "" "SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND firstuse-)
  add_library(firstuse-${name} STATIC ${arg_SOURCES})
  target_link_libraries(firstuse-${name} PUBLIC firstuse-settings ${arg_USES})
  if(arg_CLANG AND FIRSTUSE_PCH)
    target_precompile_headers(firstuse-${name} PRIVATE
      <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/RecursiveASTVisitor.h>
      <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>)
    target_compile_options(firstuse-${name} PRIVATE
      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
endfunction()

# Compiles a text file into NAME.inc, which holds one string literal.
function(firstuse_embed file name)
  file(READ ${file} text)
  set(literal "R\"embedded(${text})embedded\"\n")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "@literal@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()
