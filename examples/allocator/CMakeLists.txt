cmake_minimum_required(VERSION 3.20)

set(CACHEALLOC_PLATFORM hip CACHE STRING "The device runtime: hip or cuda")
set_property(CACHE CACHEALLOC_PLATFORM PROPERTY STRINGS hip cuda)
option(CACHEALLOC_TESTS "Build the tests (needs GoogleTest)" ON)

# Compilers and their targets must be chosen before project().
if(CACHEALLOC_PLATFORM STREQUAL "hip")
  if(NOT CMAKE_CXX_COMPILER)
    find_program(CMAKE_CXX_COMPILER hipcc PATHS /opt/rocm/bin REQUIRED)
  endif()
  # hipcc asks the driver which GPU to compile for, if there is one to ask.
  if(NOT EXISTS /dev/kfd)
    set(CMAKE_CXX_FLAGS_INIT --offload-arch=gfx906)
  endif()
  set(languages CXX)
elseif(CACHEALLOC_PLATFORM STREQUAL "cuda")
  # The oldest that CUDA 13 supports; newer GPUs compile its PTX.
  set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The GPUs to compile for")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  set(languages CXX CUDA)
else()
  message(FATAL_ERROR "CACHEALLOC_PLATFORM must be hip or cuda, not '${CACHEALLOC_PLATFORM}'")
endif()
project(cachealloc LANGUAGES ${languages})

foreach(language IN LISTS languages)
  set(CMAKE_${language}_STANDARD 17)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror>")

find_package(Threads REQUIRED)

add_library(cachealloc SHARED
  src/Allocator.cpp
  src/Backend.cpp
  src/BlockPool.cpp
  src/Compute.cpp
  src/Config.cpp
  src/DeviceBackend.cpp
  src/HostBackend.cpp
  src/HostKernels.cpp
  src/Kernels.cu
  src/Profile.cpp)
target_include_directories(cachealloc PUBLIC include)
target_link_libraries(cachealloc PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(CACHEALLOC_PLATFORM STREQUAL "hip")
  # hipcc compiles it as it does the other sources, and links the runtime itself.
  set_source_files_properties(src/Kernels.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-x;hip")
else()
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(cachealloc PRIVATE CACHEALLOC_CUDA)
  target_link_libraries(cachealloc PRIVATE CUDA::cudart)
endif()

add_executable(client client/Client.cpp)
target_link_libraries(client PRIVATE cachealloc)

include(GNUInstallDirs)
install(TARGETS cachealloc)
install(DIRECTORY include/cachealloc TYPE INCLUDE)

if(CACHEALLOC_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_executable(unit-tests test/AllocatorTest.cpp test/ComputeTest.cpp test/ConfigTest.cpp)
  target_link_libraries(unit-tests PRIVATE cachealloc GTest::gtest_main Threads::Threads)
  # Not gtest_discover_tests: that loads the library, and would fail the build.
  foreach(suite Allocator Compute Config)
    add_test(NAME ${suite} COMMAND unit-tests --gtest_filter=${suite}Test.*)
  endforeach()
  add_test(NAME Client COMMAND client)
  set_tests_properties(Allocator Compute Config Client PROPERTIES TIMEOUT 120)
endif()
