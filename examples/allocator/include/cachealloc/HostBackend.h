//===- HostBackend.h - A device made of host threads ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_HOSTBACKEND_H
#define CACHEALLOC_HOSTBACKEND_H

#include "cachealloc/Backend.h"
#include "cachealloc/Export.h"
#include <functional>
#include <memory>

namespace cachealloc {

/// Each stream is a thread, so work is as asynchronous as on a device.
class CACHEALLOC_API HostBackend : public Backend {
public:
  /// Queues a task, which must not throw, on a stream of this back end.
  virtual void enqueue(Stream &On, std::function<void()> Task) = 0;
};

CACHEALLOC_API std::unique_ptr<HostBackend> createHostBackend();

} // namespace cachealloc

#endif // CACHEALLOC_HOSTBACKEND_H
