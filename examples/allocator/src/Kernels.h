//===- Kernels.h - Launch the device's kernels ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_KERNELS_H
#define CACHEALLOC_SRC_KERNELS_H

#include "Runtime.h"
#include "cachealloc/Backend.h"
#include <cstddef>

namespace cachealloc {

/// Threads is per block, and a power of two.
void launchSumBlocks(GPU(Stream_t) On, unsigned Blocks, unsigned Threads,
                     const float *Values, std::size_t Count, float *Sums);
void launchMultiply(GPU(Stream_t) On, const float *Left, const float *Right,
                    float *Product, ProductShape Shape);

} // namespace cachealloc

#endif // CACHEALLOC_SRC_KERNELS_H
