//===- nvcc.h - Makes Clang see a file as nvcc does -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Forced in after Clang's own CUDA headers, which must not see __NVCC__.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_SHIMS_NVCC_H
#define FIRSTUSE_REFACTOR_PROJECT_SHIMS_NVCC_H

#pragma clang system_header

#ifdef __cplusplus
// Thrust, CUB and libcu++ choose their compiler once. Let them choose Clang.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#elif __has_include(<cuda/std/detail/__config>)
// For Clang, CUDA 12.1 makes macros of these keywords, which <immintrin.h>
// uses.
#pragma push_macro("_Float16")
#pragma push_macro("__fp16")
#include <cuda/std/detail/__config>
#pragma pop_macro("__fp16")
#pragma pop_macro("_Float16")
#include <thrust/detail/config/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#endif // __cplusplus

#ifdef __CUDA__
// Clang ignores the attribute in CUDA, so we leave a mark of our own.
#undef __managed__
#define __managed__ __attribute__((device, annotate("firstuse.managed")))

// Always false, but dependent, as enable_if needs its condition to be.
struct __firstuse_no_closure;
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  __is_same(__VA_ARGS__, ::__firstuse_no_closure)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  __is_same(__VA_ARGS__, ::__firstuse_no_closure)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __is_same(__VA_ARGS__, ::__firstuse_no_closure)

// nvcc declares these for the host too; Clang only for the device.
#define FIRSTUSE_MIN_MAX(Result, Left, Right)                                  \
  static inline Result min(Left __a, Right __b) {                              \
    return Result(__a) < Result(__b) ? Result(__a) : Result(__b);              \
  }                                                                            \
  static inline Result max(Left __a, Right __b) {                              \
    return Result(__a) < Result(__b) ? Result(__b) : Result(__a);              \
  }
#define FIRSTUSE_MIN_MAX_PAIR(Narrow, Wide)                                    \
  FIRSTUSE_MIN_MAX(Narrow, Narrow, Narrow)                                     \
  FIRSTUSE_MIN_MAX(Wide, Narrow, Wide)                                         \
  FIRSTUSE_MIN_MAX(Wide, Wide, Narrow)                                         \
  FIRSTUSE_MIN_MAX(Wide, Wide, Wide)
typedef unsigned long __firstuse_ulong;
typedef long long __firstuse_llong;
typedef unsigned long long __firstuse_ullong;
FIRSTUSE_MIN_MAX_PAIR(int, unsigned)
FIRSTUSE_MIN_MAX_PAIR(long, __firstuse_ulong)
FIRSTUSE_MIN_MAX_PAIR(__firstuse_llong, __firstuse_ullong)
FIRSTUSE_MIN_MAX_PAIR(float, double)
#undef FIRSTUSE_MIN_MAX_PAIR
#undef FIRSTUSE_MIN_MAX
#endif // __CUDA__

#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ FIRSTUSE_NVCC_MAJOR
#define __CUDACC_VER_MINOR__ FIRSTUSE_NVCC_MINOR
#define __CUDACC_VER_BUILD__ 0

#endif // FIRSTUSE_REFACTOR_PROJECT_SHIMS_NVCC_H
