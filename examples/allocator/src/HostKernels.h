//===- HostKernels.h - The kernels' arithmetic on the host ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_HOSTKERNELS_H
#define CACHEALLOC_SRC_HOSTKERNELS_H

#include "cachealloc/Backend.h"
#include <cstddef>

namespace cachealloc {

void sumBlocksOnHost(const float *Values, std::size_t Count, float *Sums,
                     unsigned Blocks);
void multiplyOnHost(const float *Left, const float *Right, float *Product,
                    ProductShape Shape);

} // namespace cachealloc

#endif // CACHEALLOC_SRC_HOSTKERNELS_H
