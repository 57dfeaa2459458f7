# PyTorch's C++ library for the CPU. It is only configured, never built.
# -DPYTORCH=... names the sources.
cmake_minimum_required(VERSION 3.20)
project(libtorch-bench C CXX)

set(CMAKE_CXX_STANDARD 17 CACHE STRING "")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(COMPILER_SUPPORTS_HIDDEN_VISIBILITY ON)
set(BUILD_SHARED_LIBS ON)
find_package(fmt REQUIRED)
add_subdirectory(${PYTORCH}/c10 c10)

# Debian's Python modules are for its own interpreter.
execute_process(
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/list_sources.py
    ${PYTORCH} ${CMAKE_BINARY_DIR}
  COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS ${CMAKE_BINARY_DIR}/sources.txt sources)

add_library(torch_cpu ${sources})
target_link_libraries(torch_cpu PUBLIC c10)
target_include_directories(torch_cpu SYSTEM PRIVATE /usr/include/eigen3)
foreach(folder . aten/src torch/csrc/api/include third_party/miniz-2.1.0)
  target_include_directories(torch_cpu PRIVATE ${PYTORCH}/${folder})
endforeach()
target_include_directories(torch_cpu PRIVATE ${CMAKE_BINARY_DIR})
target_compile_definitions(torch_cpu PRIVATE
  AT_PER_OPERATOR_HEADERS CAFFE2_BUILD_MAIN_LIB CPU_CAPABILITY=DEFAULT CPU_CAPABILITY_DEFAULT)
