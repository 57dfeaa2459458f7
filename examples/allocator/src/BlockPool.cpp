//===- BlockPool.cpp - Split and merge blocks -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockPool.h"
#include "SizeClasses.h"
#include <iterator>

namespace cachealloc {

Span BlockPool::take(std::size_t Size) {
  auto Best = FreeBySize.lower_bound({Size, nullptr});
  if (Best == FreeBySize.end())
    return {};
  auto [BestSize, Start] = *Best;
  // A block that may not split is too wasteful for a much smaller request.
  if (BestSize > MaxSplitSize && BestSize - Size >= LargeSegmentSize)
    return {};
  FreeBySize.erase(Best);
  return cut(Blocks.find(Start), Size);
}

Span BlockPool::takeFromNewSegment(Span Segment, std::size_t Size) {
  Block Whole{Segment.Size, /*StartsSegment=*/true, /*IsFree=*/true};
  return cut(Blocks.emplace(Segment.Start, Whole).first, Size);
}

Span BlockPool::cut(Position At, std::size_t Size) {
  auto &[Start, Taken] = *At;
  std::size_t Rest = Taken.Size - Size;
  // A rest that is too small for any request to this pool stays attached.
  bool IsUseful = isSmall(Size) ? Rest >= MinBlockSize : !isSmall(Rest);
  if (IsUseful && Taken.Size <= MaxSplitSize) {
    Blocks.emplace(Start + Size,
                   Block{Rest, /*StartsSegment=*/false, /*IsFree=*/true});
    FreeBySize.emplace(Rest, Start + Size);
    Taken.Size = Size;
    ++Counts.Splits;
  }
  Taken.IsFree = false;
  return {Start, Taken.Size};
}

bool BlockPool::continuesSegment(Position At) const {
  return At != Blocks.end() && !At->second.StartsSegment;
}

void BlockPool::giveBack(std::byte *Start) {
  auto At = Blocks.find(Start);
  auto MergeWithNext = [&](Position First) {
    auto Second = std::next(First);
    FreeBySize.erase({First->second.Size, First->first});
    FreeBySize.erase({Second->second.Size, Second->first});
    First->second.Size += Second->second.Size;
    Blocks.erase(Second);
    ++Counts.Merges;
  };

  if (continuesSegment(std::next(At)) && std::next(At)->second.IsFree)
    MergeWithNext(At);
  if (continuesSegment(At) && std::prev(At)->second.IsFree)
    MergeWithNext(--At);
  At->second.IsFree = true;
  FreeBySize.emplace(At->second.Size, At->first);
}

std::vector<Span> BlockPool::removeFreeSegments() {
  std::vector<Span> Segments;
  for (auto At = Blocks.begin(); At != Blocks.end();) {
    auto [Start, Each] = *At;
    if (Each.IsFree && Each.StartsSegment && !continuesSegment(std::next(At))) {
      Segments.push_back({Start, Each.Size});
      FreeBySize.erase({Each.Size, Start});
      At = Blocks.erase(At);
    } else {
      ++At;
    }
  }
  return Segments;
}

} // namespace cachealloc
