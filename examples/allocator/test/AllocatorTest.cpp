//===- AllocatorTest.cpp - Blocks, streams and threads --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Allocator.h"
#include "cachealloc/HostBackend.h"
#include "gtest/gtest.h"
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <random>
#include <thread>
#include <vector>

namespace cachealloc {
namespace {

constexpr std::size_t KiB = 1024, MiB = 1024 * KiB;

/// Holds up a stream, as a long kernel would, until it is opened or dies.
class Gate {
public:
  Gate(HostBackend &Host, Stream &On) : On(On) {
    Host.enqueue(On, [Opened = Signal.get_future().share()] { Opened.wait(); });
  }
  void open() {
    Signal.set_value();
    On.synchronize();
  }

private:
  Stream &On;
  std::promise<void> Signal;
};

class AllocatorTest : public testing::Test {
protected:
  void configure(const char *Text) {
    Memory = std::make_unique<Allocator>(*Host, Config::parse(Text));
  }
  char *allocate(std::size_t Bytes) {
    return static_cast<char *>(Memory->allocate(Bytes, *Main));
  }
  std::size_t blockSizeFor(std::size_t Bytes) {
    char *Block = allocate(Bytes);
    std::size_t Size = counts().AllocatedBytes;
    Memory->deallocate(Block);
    return Size;
  }
  Statistics counts() const { return Memory->statistics(); }

  std::unique_ptr<HostBackend> Host = createHostBackend();
  std::unique_ptr<Stream> Main = Host->createStream();
  std::unique_ptr<Stream> Side = Host->createStream();
  std::unique_ptr<Allocator> Memory =
      std::make_unique<Allocator>(*Host, Config());
};

TEST_F(AllocatorTest, RoundsToSizeClasses) {
  EXPECT_EQ(blockSizeFor(1), 512U);
  EXPECT_EQ(blockSizeFor(64 * KiB), 64 * KiB);
  EXPECT_EQ(blockSizeFor(64 * KiB + 1), 80 * KiB);
  configure("size_classes:1");
  EXPECT_EQ(blockSizeFor(64 * KiB + 1), 128 * KiB);
}

TEST_F(AllocatorTest, SplitsOneSegment) {
  char *First = allocate(1), *Second = allocate(4 * KiB);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(First) % 256, 0U);
  EXPECT_EQ(Second - First, 512);
  EXPECT_EQ(counts().Splits, 2U);
  EXPECT_EQ(counts().CacheHits, 1U);
  EXPECT_EQ(counts().ReservedBytes, 2 * MiB);
}

TEST_F(AllocatorTest, MergesWithBothNeighbours) {
  char *First = allocate(KiB), *Second = allocate(KiB), *Third = allocate(KiB);
  allocate(KiB);
  Memory->deallocate(First);
  Memory->deallocate(Third);
  EXPECT_EQ(counts().Merges, 0U);
  Memory->deallocate(Second);
  EXPECT_EQ(counts().Merges, 2U);
  EXPECT_EQ(allocate(3 * KiB), First);
}

TEST_F(AllocatorTest, NeverMergesSegments) {
  char *First = allocate(16 * MiB), *Second = allocate(16 * MiB);
  Memory->deallocate(First);
  Memory->deallocate(Second);
  EXPECT_EQ(counts().Merges, 0U);
}

TEST_F(AllocatorTest, TakesTheBestFit) {
  char *Wide = allocate(8 * KiB);
  allocate(1);
  char *Narrow = allocate(2 * KiB);
  allocate(1);
  Memory->deallocate(Wide);
  Memory->deallocate(Narrow);
  EXPECT_EQ(allocate(KiB), Narrow);
}

TEST_F(AllocatorTest, KeepsSmallBlocksOutOfLargeSegments) {
  Memory->deallocate(allocate(2 * MiB));
  allocate(1);
  EXPECT_EQ(counts().ReservedBytes, 22 * MiB);
}

TEST_F(AllocatorTest, KeepsBlocksAboveMaxSplitSizeWhole) {
  configure("max_split_size:32M");
  char *Huge = allocate(64 * MiB);
  Memory->deallocate(Huge);
  char *Modest = allocate(2 * MiB);
  EXPECT_NE(Modest, Huge);
  Memory->deallocate(Modest);
  EXPECT_EQ(allocate(56 * MiB), Huge);
  EXPECT_EQ(counts().AllocatedBytes, 64 * MiB);
}

TEST_F(AllocatorTest, EmptyCacheKeepsSegmentsInUse) {
  char *First = allocate(1), *Second = allocate(1);
  Memory->deallocate(allocate(4 * MiB));
  Memory->deallocate(First);
  Memory->emptyCache();
  EXPECT_EQ(counts().ReservedBytes, 2 * MiB);
  Memory->deallocate(Second);
  Memory->emptyCache();
  EXPECT_EQ(counts().ReservedBytes, 0U);
  EXPECT_EQ(counts().PeakAllocatedBytes, 4 * MiB + KiB);
}

TEST_F(AllocatorTest, EmptiesTheCacheBeforeItFails) {
  configure("memory_limit:32M");
  Memory->deallocate(allocate(16 * MiB));
  allocate(24 * MiB);
  EXPECT_EQ(counts().ReservedBytes, 24 * MiB);
  allocate(8 * MiB);
  EXPECT_THROW(allocate(1), std::bad_alloc);
}

TEST_F(AllocatorTest, RejectsBadRequests) {
  EXPECT_EQ(allocate(0), nullptr);
  Memory->deallocate(nullptr);
  EXPECT_THROW(allocate(SIZE_MAX), std::bad_alloc);
  char *Block = allocate(KiB);
  EXPECT_THROW(Memory->recordStream(Block + 1, *Side), std::invalid_argument);
  Memory->deallocate(Block);
  EXPECT_THROW(Memory->deallocate(Block), std::invalid_argument);
}

TEST_F(AllocatorTest, OnlyTheOwnerReusesABlockAtOnce) {
  char *Block = allocate(KiB);
  Gate Busy(*Host, *Main);
  Memory->recordStream(Block, *Main);
  Memory->deallocate(Block);
  EXPECT_NE(Memory->allocate(KiB, *Side), Block);
  EXPECT_EQ(allocate(KiB), Block);
}

TEST_F(AllocatorTest, ReuseWaitsForEveryOtherStream) {
  std::unique_ptr<Stream> Third = Host->createStream();
  char *Block = allocate(KiB);
  Gate SideBusy(*Host, *Side), ThirdBusy(*Host, *Third);
  Memory->recordStream(Block, *Side);
  Memory->recordStream(Block, *Third);
  Memory->deallocate(Block);

  EXPECT_NE(allocate(KiB), Block);
  SideBusy.open();
  EXPECT_NE(allocate(KiB), Block);
  EXPECT_EQ(counts().PendingBytes, KiB);
  ThirdBusy.open();
  EXPECT_EQ(allocate(KiB), Block);
  EXPECT_EQ(counts().PendingBytes, 0U);
}

TEST_F(AllocatorTest, ReuseIgnoresLaterWork) {
  char *Block = allocate(KiB);
  Memory->recordStream(Block, *Side);
  Memory->deallocate(Block);
  Side->synchronize();
  Gate Later(*Host, *Side);
  EXPECT_EQ(allocate(KiB), Block);
}

TEST_F(AllocatorTest, WaitsForAPendingBlockBeforeItFails) {
  configure("memory_limit:16M");
  char *Block = allocate(16 * MiB);
  Gate Busy(*Host, *Side);
  Memory->recordStream(Block, *Side);
  Memory->deallocate(Block);

  auto Again =
      std::async(std::launch::async, [&] { return allocate(16 * MiB); });
  EXPECT_EQ(Again.wait_for(std::chrono::milliseconds(50)),
            std::future_status::timeout);
  Busy.open();
  EXPECT_EQ(Again.get(), Block);
}

// One stream fills each block and another reads it after it was given back, so
// overlap or early reuse shows as a wrong byte.
TEST_F(AllocatorTest, ThreadsNeverShareABlock) {
  constexpr unsigned Threads = 4, Rounds = 400;
  std::atomic<unsigned> Damaged = 0;
  auto Churn = [&](unsigned Seed) {
    std::unique_ptr<Stream> Reader = Host->createStream();
    std::minstd_rand Random(Seed);
    for (unsigned Round = 0; Round < Rounds; ++Round) {
      std::size_t Size = 1 + Random() % (Round % 50 ? 32 * KiB : 3 * MiB);
      std::vector<char> Pattern(Size, static_cast<char>(Random()));
      char *Block = allocate(Size);
      Main->upload(Block, Pattern.data(), Size);
      Host->enqueue(*Reader, [&Damaged, Block, Pattern = std::move(Pattern)] {
        std::this_thread::yield();
        Damaged += !std::equal(Pattern.begin(), Pattern.end(), Block);
      });
      Memory->recordStream(Block, *Reader);
      Memory->deallocate(Block);
      if (Round % 128 == 0)
        Memory->emptyCache();
    }
  };

  std::vector<std::thread> Pool;
  for (unsigned Seed = 1; Seed <= Threads; ++Seed)
    Pool.emplace_back(Churn, Seed);
  for (std::thread &Each : Pool)
    Each.join();

  Memory->emptyCache();
  EXPECT_EQ(Damaged, 0U);
  EXPECT_EQ(counts().Allocations, std::size_t{Threads} * Rounds);
  EXPECT_EQ(counts().Splits, counts().Merges);
  EXPECT_EQ(counts().ReservedBytes, 0U);
}

} // namespace
} // namespace cachealloc
