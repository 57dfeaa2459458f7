# PyTorch's c10 library and its tests, without the rest of PyTorch. It is only
# configured, never built. -DPYTORCH=... names the sources.
cmake_minimum_required(VERSION 3.20)
project(c10-bench C CXX)

set(CMAKE_CXX_STANDARD 17 CACHE STRING "")
set(BUILD_SHARED_LIBS ON)
set(BUILD_TEST ON)
find_package(fmt REQUIRED)
add_subdirectory(${PYTORCH}/c10 c10)
