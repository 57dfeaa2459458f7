//===- BlockPool.h - Split and merge blocks ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_BLOCKPOOL_H
#define CACHEALLOC_SRC_BLOCKPOOL_H

#include "cachealloc/Allocator.h"
#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace cachealloc {

struct Span {
  std::byte *Start;
  std::size_t Size;
};

/// Segments, each cut into blocks that cover it. No two free blocks of a
/// segment touch. The pool never reads the memory, and has no lock.
class BlockPool {
public:
  /// Splits and merges are counted in Counts.
  BlockPool(std::size_t MaxSplitSize, Statistics &Counts)
      : MaxSplitSize(MaxSplitSize), Counts(Counts) {}

  /// The free block that fits best, cut to size. Start is null if none does.
  Span take(std::size_t Size);
  /// Adds a segment, and takes its first Size bytes.
  Span takeFromNewSegment(Span Segment, std::size_t Size);
  void giveBack(std::byte *Start);
  /// Forgets the segments that are wholly free, and returns them.
  std::vector<Span> removeFreeSegments();
  bool empty() const { return Blocks.empty(); }

private:
  struct Block {
    std::size_t Size;
    /// Segments may touch, but each must go back to the back end as it came.
    bool StartsSegment;
    bool IsFree;
  };
  using Position = std::map<std::byte *, Block>::iterator;

  Span cut(Position At, std::size_t Size);
  bool continuesSegment(Position At) const;

  std::size_t MaxSplitSize;
  Statistics &Counts;
  std::map<std::byte *, Block> Blocks;
  std::set<std::pair<std::size_t, std::byte *>> FreeBySize;
};

} // namespace cachealloc

#endif // CACHEALLOC_SRC_BLOCKPOOL_H
