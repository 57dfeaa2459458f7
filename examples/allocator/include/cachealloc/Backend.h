//===- Backend.h - Memory, streams and kernels ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The little that the allocator and the arithmetic need from a device. CUDA or
// HIP provides it where there is a GPU, and host threads where there is none.
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_BACKEND_H
#define CACHEALLOC_BACKEND_H

#include "cachealloc/Config.h"
#include "cachealloc/Export.h"
#include <cstddef>
#include <memory>
#include <string>

namespace cachealloc {

/// A point in a stream's work.
class CACHEALLOC_API Event {
public:
  virtual ~Event() = default;
  /// Whether all the work before it has finished.
  virtual bool isDone() const = 0;
  virtual void wait() const = 0;
};

/// A Rows x Inner matrix times an Inner x Columns matrix, all row-major.
struct ProductShape {
  std::size_t Rows, Inner, Columns;
};

/// A queue of work that runs in order, and later than it is asked for.
/// Destroying a stream waits for its work.
class CACHEALLOC_API Stream {
public:
  virtual ~Stream() = default;
  virtual std::unique_ptr<Event> record() = 0;
  void synchronize() { record()->wait(); }

  /// Copies return once the host's buffer is no longer needed.
  virtual void upload(void *To, const void *From, std::size_t Bytes) = 0;
  virtual void download(void *To, const void *From, std::size_t Bytes) = 0;

  /// Reduces Count values to Blocks partial sums.
  virtual void sumBlocks(const float *Values, std::size_t Count, float *Sums,
                         unsigned Blocks) = 0;
  virtual void multiply(const float *Left, const float *Right, float *Product,
                        ProductShape Shape) = 0;
};

class CACHEALLOC_API Backend {
public:
  virtual ~Backend() = default;
  virtual std::string name() const = 0;
  /// Slow, which is why there is a cache. Null if memory has run out.
  virtual void *allocate(std::size_t Bytes) = 0;
  /// Waits for the work of every stream first, as cudaFree does.
  virtual void release(void *Memory) noexcept = 0;
  /// The stream must not outlive the back end.
  virtual std::unique_ptr<Stream> createStream() = 0;
};

/// The back end that the option `backend` names: `device`, `host`, or by
/// default `auto`, which is the device if there is one.
CACHEALLOC_API std::unique_ptr<Backend> createBackend(const Config &Settings);

} // namespace cachealloc

#endif // CACHEALLOC_BACKEND_H
