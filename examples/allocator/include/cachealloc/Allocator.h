//===- Allocator.h - A caching device allocator -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Asking a device for memory is slow, and giving it back stalls every stream.
// So the allocator takes large segments, cuts them into blocks, and keeps them.
//
// A block belongs to the stream that it was allocated for. That stream may have
// it again at once, since its work runs in order. If other streams used the
// block too, it waits until an event on each shows that they are done.
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_ALLOCATOR_H
#define CACHEALLOC_ALLOCATOR_H

#include "cachealloc/Backend.h"
#include "cachealloc/Config.h"
#include "cachealloc/Export.h"
#include <cstddef>
#include <memory>

namespace cachealloc {

struct Statistics {
  /// In blocks that are handed out, now and at most.
  std::size_t AllocatedBytes = 0, PeakAllocatedBytes = 0;
  /// In blocks that were given back, but wait for another stream.
  std::size_t PendingBytes = 0;
  /// In segments that are held from the back end.
  std::size_t ReservedBytes = 0;
  /// The requests that were served, and those that needed no new segment.
  std::size_t Allocations = 0, CacheHits = 0;
  std::size_t Splits = 0, Merges = 0;
};

/// Any thread may call any member.
class CACHEALLOC_API Allocator {
public:
  /// The back end must outlive the allocator.
  Allocator(Backend &Source, const Config &Settings);
  ~Allocator();

  /// Memory for work on Owner, aligned to 256 bytes; null for no bytes. Throws
  /// std::bad_alloc if there is none even after emptying the cache.
  void *allocate(std::size_t Bytes, Stream &Owner);
  /// Says that User works on this memory too. User must live until the memory
  /// is deallocated.
  void recordStream(void *Memory, Stream &User);
  /// Work on the memory may still be queued. Throws std::invalid_argument for
  /// an address that is not allocated, as recordStream does.
  void deallocate(void *Memory);

  /// Waits for pending blocks, and gives unused segments to the back end.
  void emptyCache();
  Statistics statistics() const;

private:
  class Implementation;
  std::unique_ptr<Implementation> Self;
};

} // namespace cachealloc

#endif // CACHEALLOC_ALLOCATOR_H
