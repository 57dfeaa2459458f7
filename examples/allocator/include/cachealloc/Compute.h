//===- Compute.h - Arithmetic in cached memory ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_COMPUTE_H
#define CACHEALLOC_COMPUTE_H

#include "cachealloc/Allocator.h"
#include "cachealloc/Backend.h"
#include "cachealloc/Export.h"
#include <vector>

namespace cachealloc {

CACHEALLOC_API float sum(Allocator &Memory, Stream &On,
                         const std::vector<float> &Values);

/// Throws std::invalid_argument if the matrices do not have this shape.
CACHEALLOC_API std::vector<float> multiply(Allocator &Memory, Stream &On,
                                           const std::vector<float> &Left,
                                           const std::vector<float> &Right,
                                           ProductShape Shape);

} // namespace cachealloc

#endif // CACHEALLOC_COMPUTE_H
