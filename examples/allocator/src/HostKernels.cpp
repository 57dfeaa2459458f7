//===- HostKernels.cpp - The kernels' arithmetic on the host --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps of Kernels.cu, with loops in place of blocks and threads.
//
//===----------------------------------------------------------------------===//

#include "HostKernels.h"
#include "Scratch.h"
#include <algorithm>

namespace cachealloc {

void sumBlocksOnHost(const float *Values, std::size_t Count, float *Sums,
                     unsigned Blocks) {
  constexpr std::size_t Threads = 256;
  std::vector<float> Lanes = hostScratch<float>().take(Threads);
  for (unsigned Block = 0; Block < Blocks; ++Block) {
    std::fill(Lanes.begin(), Lanes.end(), 0.0F);
    for (std::size_t Base = Block * Threads; Base < Count;
         Base += Blocks * Threads)
      for (std::size_t Lane = 0; Lane < std::min(Threads, Count - Base); ++Lane)
        Lanes[Lane] += Values[Base + Lane];
    for (std::size_t Half = Threads / 2; Half > 0; Half /= 2)
      for (std::size_t Lane = 0; Lane < Half; ++Lane)
        Lanes[Lane] += Lanes[Lane + Half];
    Sums[Block] = Lanes[0];
  }
  hostScratch<float>().giveBack(std::move(Lanes));
}

void multiplyOnHost(const float *Left, const float *Right, float *Product,
                    ProductShape Shape) {
  constexpr std::size_t TileSize = 16;
  auto [Rows, Inner, Columns] = Shape;
  auto TileEnd = [](std::size_t Start, std::size_t Length) {
    return std::min(Start + TileSize, Length);
  };

  std::fill_n(Product, Rows * Columns, 0.0F);
  for (std::size_t Top = 0; Top < Rows; Top += TileSize)
    for (std::size_t Edge = 0; Edge < Columns; Edge += TileSize)
      for (std::size_t Base = 0; Base < Inner; Base += TileSize)
        for (std::size_t Y = Top; Y < TileEnd(Top, Rows); ++Y)
          for (std::size_t K = Base; K < TileEnd(Base, Inner); ++K)
            for (std::size_t X = Edge; X < TileEnd(Edge, Columns); ++X)
              Product[Y * Columns + X] +=
                  Left[Y * Inner + K] * Right[K * Columns + X];
}

} // namespace cachealloc
