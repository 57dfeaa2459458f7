//===- old_hip.h - What older HIP headers expect of Clang -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Device code is parsed but never analysed, so only the types matter here.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_SHIMS_OLD_HIP_H
#define FIRSTUSE_REFACTOR_PROJECT_SHIMS_OLD_HIP_H

#pragma clang system_header

#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif

#if __clang_major__ > 19
#define __llvm_amdgcn_rcp_f16(X) (X)
#define __llvm_amdgcn_rcp_2f16(X) (X)
#endif

#endif // FIRSTUSE_REFACTOR_PROJECT_SHIMS_OLD_HIP_H
