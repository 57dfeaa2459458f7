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
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  # It misfires inside LLVM's containers, as it does in LLVM's own build.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  $<$<BOOL:${FIRSTUSE_WERROR}>:-Werror>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

configure_file(${CMAKE_CURRENT_LIST_DIR}/Config.h.in ${PROJECT_BINARY_DIR}/generated/Config.h)

# Each set of headers is precompiled once, for all targets that use it.
function(firstuse_add_pch name)
  if(NOT FIRSTUSE_PCH)
    return()
  endif()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Empty.cpp CONTENT "")
  add_library(firstuse-${name}-pch STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/generated/Empty.cpp)
  target_link_libraries(firstuse-${name}-pch PRIVATE firstuse-settings)
  target_precompile_headers(firstuse-${name}-pch PRIVATE ${ARGN})
  target_compile_options(firstuse-${name}-pch PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

set(llvm_headers <deque> <map> <set> <variant> <llvm/ADT/BitVector.h> <llvm/ADT/DenseSet.h>
  <llvm/ADT/MapVector.h> <llvm/ADT/Sequence.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <llvm/Support/MemoryBuffer.h>
  <llvm/Support/Path.h> <llvm/Support/Regex.h>)
# Precompiled, these count as system headers. Their own libraries go without, and so get warnings.
set(model_headers <checks/link/Program.h> <checks/model/Finding.h> <checks/model/Serialize.h>
  <checks/model/Settings.h>)
firstuse_add_pch(llvm ${llvm_headers})
firstuse_add_pch(model ${llvm_headers} ${model_headers})
firstuse_add_pch(clang ${llvm_headers} ${model_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/RecursiveASTVisitor.h>
  <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)

function(firstuse_use_pch target name)
  if(FIRSTUSE_PCH)
    target_precompile_headers(${target} REUSE_FROM firstuse-${name}-pch)
  endif()
endfunction()

# A static library that links no LLVM library itself: the plugin must take
# those from the clang-tidy that loads it. PCH is llvm, model (the default) or clang.
function(firstuse_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PCH" "SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND firstuse-)
  add_library(firstuse-${name} STATIC ${arg_SOURCES})
  target_link_libraries(firstuse-${name} PUBLIC firstuse-settings ${arg_USES})
  if(NOT arg_PCH)
    set(arg_PCH model)
  endif()
  firstuse_use_pch(firstuse-${name} ${arg_PCH})
endfunction()

# Compiles a text file into NAME.inc, which holds one string literal.
function(firstuse_embed file name)
  file(READ ${file} text)
  set(literal "R\"embedded(${text})embedded\"\n")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "@literal@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endfunction()
