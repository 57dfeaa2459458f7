//===- SizeClasses.h - How requests are rounded -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_SIZECLASSES_H
#define CACHEALLOC_SRC_SIZECLASSES_H

#include <algorithm>
#include <cstddef>

namespace cachealloc {

constexpr std::size_t MiB = std::size_t{1} << 20;
/// What CUDA and HIP promise of an allocation.
constexpr std::size_t Alignment = 256;
/// Every block's size is a multiple of this.
constexpr std::size_t MinBlockSize = 2 * Alignment;
/// Small blocks have segments of their own, so that they pin no large one.
constexpr std::size_t MaxSmallSize = 1 * MiB;
constexpr std::size_t SmallSegmentSize = 2 * MiB;
constexpr std::size_t LargeSegmentSize = 20 * MiB;

constexpr bool isSmall(std::size_t Size) { return Size <= MaxSmallSize; }

constexpr bool isValidClassCount(std::size_t Count) {
  return Count >= 1 && Count <= 64 && (Count & (Count - 1)) == 0;
}

constexpr std::size_t roundUp(std::size_t Size, std::size_t Step) {
  return (Size + Step - 1) / Step * Step;
}

/// Rounds up to one of Classes sizes between two powers of two, so that
/// requests of nearly one size reuse each other's blocks.
constexpr std::size_t classSize(std::size_t Bytes, unsigned Classes) {
  std::size_t Power = MinBlockSize;
  while (Power <= Bytes / 2)
    Power *= 2;
  return roundUp(Bytes, std::max(Power / Classes, MinBlockSize));
}

/// How much to ask of the back end when no cached block has this size.
constexpr std::size_t segmentSize(std::size_t Size) {
  if (isSmall(Size))
    return SmallSegmentSize;
  if (Size < LargeSegmentSize / 2)
    return LargeSegmentSize;
  return roundUp(Size, SmallSegmentSize);
}

} // namespace cachealloc

#endif // CACHEALLOC_SRC_SIZECLASSES_H
