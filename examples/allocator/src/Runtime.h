//===- Runtime.h - One spelling for CUDA and HIP ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_RUNTIME_H
#define CACHEALLOC_SRC_RUNTIME_H

#ifdef CACHEALLOC_CUDA
#include <cuda_runtime.h>
#else
#include <hip/hip_runtime.h>
#endif
#include <stdexcept>
#include <string>

/// GPU(Malloc) is cudaMalloc or hipMalloc, and GPU_NAME(Malloc) that as a
/// string.
#ifdef CACHEALLOC_CUDA
#define GPU(Name) cuda##Name
#define GPU_NAME(Name) "cuda" #Name
#else
#define GPU(Name) hip##Name
#define GPU_NAME(Name) "hip" #Name
#endif

namespace cachealloc {

#ifdef CACHEALLOC_CUDA
using DeviceProperties = cudaDeviceProp;
constexpr const char *RuntimeName = "CUDA";
constexpr const char *RuntimeLibrary = "libcudart.so";
#else
using DeviceProperties = hipDeviceProp_t;
constexpr const char *RuntimeName = "HIP";
constexpr const char *RuntimeLibrary = "libamdhip64.so";
#endif

inline void check(GPU(Error_t) Status, const char *Action) {
  if (Status != GPU(Success))
    throw std::runtime_error(std::string(RuntimeName) + " could not " + Action +
                             ": " + GPU(GetErrorString)(Status));
}

} // namespace cachealloc

#endif // CACHEALLOC_SRC_RUNTIME_H
