//===- Totals.h - Counts over all allocators --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_TOTALS_H
#define CACHEALLOC_TOTALS_H

#include <atomic>
#include <cstddef>

namespace cachealloc {

/// What all the allocators of the process hold from their back ends.
class Totals {
public:
  static std::size_t reservedBytes() { return Reserved; }

  static void reserve(std::size_t Bytes) { Reserved += Bytes; }
  static void release(std::size_t Bytes) { Reserved -= Bytes; }

private:
  inline static std::atomic<std::size_t> Reserved{0};
};

} // namespace cachealloc

#endif // CACHEALLOC_TOTALS_H
