//===- DeviceBackend.h - The CUDA or HIP back end ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_DEVICEBACKEND_H
#define CACHEALLOC_SRC_DEVICEBACKEND_H

#include "cachealloc/Backend.h"
#include <memory>

namespace cachealloc {

bool hasDevice();
/// Uses the current device. Throws std::runtime_error if there is none.
std::unique_ptr<Backend> createDeviceBackend();

} // namespace cachealloc

#endif // CACHEALLOC_SRC_DEVICEBACKEND_H
