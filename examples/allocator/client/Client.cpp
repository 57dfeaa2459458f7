//===- Client.cpp - Run the kernels and check their results ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Compute.h"
#include "cachealloc/Totals.h"
#include <cmath>
#include <cstdio>
#include <exception>
#include <numeric>
#include <vector>

using namespace cachealloc;

/// Values in [0, 1) with no short period, and the same in every run.
static std::vector<float> sampleValues(std::size_t Count) {
  constexpr double GoldenRatio = 1.618033988749895;
  std::vector<float> Values(Count);
  for (std::size_t I = 0; I < Count; ++I)
    Values[I] = std::fmod(GoldenRatio * (Count + I), 1.0);
  return Values;
}

static bool isClose(double Actual, double Expected) {
  return std::abs(Actual - Expected) <= 1e-5 * std::abs(Expected);
}

static bool checkSum(Allocator &Memory, Stream &On, std::size_t Count) {
  std::vector<float> Values = sampleValues(Count);
  bool IsRight = isClose(sum(Memory, On, Values),
                         std::accumulate(Values.begin(), Values.end(), 0.0));
  std::printf("sum of %zu values: %s\n", Count,
              IsRight ? "matches the CPU result" : "WRONG");
  return IsRight;
}

static bool checkProduct(Allocator &Memory, Stream &On, ProductShape Shape) {
  auto [Rows, Inner, Columns] = Shape;
  std::vector<float> Left = sampleValues(Rows * Inner);
  std::vector<float> Right = sampleValues(Inner * Columns);
  std::vector<float> Product = multiply(Memory, On, Left, Right, Shape);

  bool IsRight = true;
  for (std::size_t Y = 0; Y < Rows; ++Y) {
    for (std::size_t X = 0; X < Columns; ++X) {
      double Expected = 0;
      for (std::size_t K = 0; K < Inner; ++K)
        Expected += double{Left[Y * Inner + K]} * Right[K * Columns + X];
      IsRight &= isClose(Product[Y * Columns + X], Expected);
    }
  }
  std::printf("product of %zux%zu and %zux%zu matrices: %s\n", Rows, Inner,
              Inner, Columns, IsRight ? "matches the CPU result" : "WRONG");
  return IsRight;
}

static bool run() {
  Config Settings = Config::fromEnvironment();
  std::unique_ptr<Backend> Device = createBackend(Settings);
  std::printf("back end: %s\n", Device->name().c_str());
  std::unique_ptr<Stream> Work = Device->createStream();
  Allocator Memory(*Device, Settings);

  // No size fills its last block or tile, so that the edges are checked too.
  bool IsRight = checkSum(Memory, *Work, 1'000'003);
  IsRight &= checkProduct(Memory, *Work, {150, 70, 210});

  Statistics Counts = Memory.statistics();
  std::printf("allocator: %zu allocations, %zu from the cache, %zu splits, "
              "%zu merges, peak %zu KiB\n",
              Counts.Allocations, Counts.CacheHits, Counts.Splits,
              Counts.Merges, Counts.PeakAllocatedBytes / 1024);
  bool TotalIsRight = Totals::reservedBytes() == Counts.ReservedBytes;
  std::printf("all allocators hold %zu KiB: %s\n",
              Totals::reservedBytes() / 1024,
              TotalIsRight ? "as this one does" : "WRONG");
  return IsRight && TotalIsRight;
}

int main() {
  // Flushed, so that a crash without this line is known to precede main().
  std::puts("main() has started");
  std::fflush(stdout);
  try {
    return run() ? 0 : 1;
  } catch (const std::exception &Error) {
    std::fflush(stdout);
    std::fprintf(stderr, "error: %s\n", Error.what());
    return 1;
  }
}
