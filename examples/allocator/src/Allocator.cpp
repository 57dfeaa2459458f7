//===- Allocator.cpp - Cache blocks, in the order of streams --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Allocator.h"
#include "BlockPool.h"
#include "Profile.h"
#include "SizeClasses.h"
#include "cachealloc/Totals.h"
#include <algorithm>
#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <stdexcept>
#include <unordered_map>
#include <vector>

namespace cachealloc {
namespace {

struct LiveBlock {
  Span Memory;
  BlockPool *Pool;
  const Stream *Owner;
  std::set<Stream *> OtherUsers;
};

/// A block that was given back while other streams may still work on it.
struct PendingBlock {
  Span Memory;
  BlockPool *Pool;
  std::vector<std::unique_ptr<Event>> LastUses;

  bool isReady() const {
    return std::all_of(LastUses.begin(), LastUses.end(),
                       [](const auto &Use) { return Use->isDone(); });
  }
};

} // namespace

/// Callers hold Lock.
class __attribute__((visibility("hidden"))) Allocator::Implementation {
public:
  Implementation(Backend &Source, Config Settings)
      : Source(Source), Settings(std::move(Settings)) {}

  ~Implementation() {
    // The back end waits for all work, so even pending blocks can go.
    for (void *Segment : Segments)
      Source.release(Segment);
    Totals::release(Counts.ReservedBytes);
  }

  void *allocate(std::size_t Bytes, const Stream &Owner) {
    // Rounding must not overflow.
    if (Bytes > std::numeric_limits<std::size_t>::max() / 4)
      throw std::bad_alloc();
    std::size_t Size = classSize(Bytes, Settings.SizeClasses);
    profileRequest(Size);

    collectPending();
    Span Memory = find(Size, Owner);
    if (!Memory.Start) {
      // A pending block may fit, which is cheaper than emptying the cache.
      waitForPending();
      Memory = find(Size, Owner);
    }
    if (!Memory.Start) {
      releaseFreeSegments();
      Memory = find(Size, Owner);
    }
    if (!Memory.Start)
      throw std::bad_alloc();

    Live.emplace(Memory.Start,
                 LiveBlock{Memory, &poolFor(Size, Owner), &Owner, {}});
    ++Counts.Allocations;
    Counts.AllocatedBytes += Memory.Size;
    Counts.PeakAllocatedBytes =
        std::max(Counts.PeakAllocatedBytes, Counts.AllocatedBytes);
    return Memory.Start;
  }

  void recordStream(void *Memory, Stream &User) {
    LiveBlock &Block = liveBlockAt(Memory);
    if (&User != Block.Owner)
      Block.OtherUsers.insert(&User);
  }

  void deallocate(void *Memory) {
    LiveBlock &Block = liveBlockAt(Memory);
    if (Block.OtherUsers.empty()) {
      Block.Pool->giveBack(Block.Memory.Start);
    } else {
      PendingBlock Waiting{Block.Memory, Block.Pool, {}};
      for (Stream *User : Block.OtherUsers)
        Waiting.LastUses.push_back(User->record());
      Pending.push_back(std::move(Waiting));
      Counts.PendingBytes += Block.Memory.Size;
    }
    Counts.AllocatedBytes -= Block.Memory.Size;
    Live.erase(Memory);
  }

  void waitForPending() {
    for (const PendingBlock &Block : Pending)
      for (const auto &Use : Block.LastUses)
        Use->wait();
    collectPending();
  }

  void releaseFreeSegments() {
    for (auto At = Pools.begin(); At != Pools.end();) {
      for (Span Segment : At->second.removeFreeSegments()) {
        Source.release(Segment.Start);
        Segments.erase(Segment.Start);
        Counts.ReservedBytes -= Segment.Size;
        Totals::release(Segment.Size);
      }
      At = At->second.empty() ? Pools.erase(At) : std::next(At);
    }
  }

  std::mutex Lock;
  Statistics Counts;

private:
  BlockPool &poolFor(std::size_t Size, const Stream &Owner) {
    return Pools
        .try_emplace({&Owner, isSmall(Size)}, Settings.MaxSplitSize, Counts)
        .first->second;
  }

  LiveBlock &liveBlockAt(void *Memory) {
    auto Found = Live.find(Memory);
    if (Found == Live.end())
      throw std::invalid_argument("the address is not allocated");
    return Found->second;
  }

  /// A cached block, or else one from a new segment. Start may be null.
  Span find(std::size_t Size, const Stream &Owner) {
    BlockPool &Pool = poolFor(Size, Owner);
    if (Span Cached = Pool.take(Size); Cached.Start) {
      ++Counts.CacheHits;
      return Cached;
    }

    std::size_t Room = Settings.MemoryLimit - Counts.ReservedBytes;
    // A segment with no room to spare is better than a failure.
    for (std::size_t Wanted : {segmentSize(Size), Size}) {
      void *Start = Wanted <= Room ? Source.allocate(Wanted) : nullptr;
      if (!Start)
        continue;
      Segments.insert(Start);
      Counts.ReservedBytes += Wanted;
      Totals::reserve(Wanted);
      return Pool.takeFromNewSegment({static_cast<std::byte *>(Start), Wanted},
                                     Size);
    }
    return {};
  }

  void collectPending() {
    for (auto At = Pending.begin(); At != Pending.end();) {
      if (At->isReady()) {
        At->Pool->giveBack(At->Memory.Start);
        Counts.PendingBytes -= At->Memory.Size;
        At = Pending.erase(At);
      } else {
        ++At;
      }
    }
  }

  Backend &Source;
  Config Settings;
  std::set<void *> Segments;
  /// Each stream has a pool of small blocks and a pool of large ones.
  std::map<std::pair<const Stream *, bool>, BlockPool> Pools;
  std::unordered_map<void *, LiveBlock> Live;
  std::list<PendingBlock> Pending;
};

Allocator::Allocator(Backend &Source, const Config &Settings)
    : Self(std::make_unique<Implementation>(Source, Settings)) {
  if (!isValidClassCount(Settings.SizeClasses))
    throw std::invalid_argument(
        "SizeClasses must be a power of two from 1 to 64");
}

Allocator::~Allocator() = default;

void *Allocator::allocate(std::size_t Bytes, Stream &Owner) {
  if (Bytes == 0)
    return nullptr;
  std::lock_guard Guard(Self->Lock);
  return Self->allocate(Bytes, Owner);
}

void Allocator::recordStream(void *Memory, Stream &User) {
  if (!Memory)
    return;
  std::lock_guard Guard(Self->Lock);
  Self->recordStream(Memory, User);
}

void Allocator::deallocate(void *Memory) {
  if (!Memory)
    return;
  std::lock_guard Guard(Self->Lock);
  Self->deallocate(Memory);
}

void Allocator::emptyCache() {
  std::lock_guard Guard(Self->Lock);
  Self->waitForPending();
  Self->releaseFreeSegments();
}

Statistics Allocator::statistics() const {
  std::lock_guard Guard(Self->Lock);
  return Self->Counts;
}

} // namespace cachealloc
