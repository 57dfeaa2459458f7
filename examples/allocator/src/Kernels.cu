//===- Kernels.cu - A reduction and a tiled matrix product ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

namespace cachealloc {
namespace {

constexpr unsigned TileSize = 16;

/// Each thread strides over the input; then each block folds its threads' sums.
__global__ void sumBlocksKernel(const float *Values, std::size_t Count,
                                float *Sums) {
  extern __shared__ float Lanes[];
  unsigned Lane = threadIdx.x;
  std::size_t Threads = blockDim.x;
  float Sum = 0;
  for (std::size_t I = blockIdx.x * Threads + Lane; I < Count;
       I += gridDim.x * Threads)
    Sum += Values[I];
  Lanes[Lane] = Sum;

  for (unsigned Half = Threads / 2; Half > 0; Half /= 2) {
    __syncthreads();
    if (Lane < Half)
      Lanes[Lane] += Lanes[Lane + Half];
  }
  if (Lane == 0)
    Sums[blockIdx.x] = Lanes[0];
}

/// A block makes one tile of the product, and reads each input value once.
__global__ void multiplyKernel(const float *Left, const float *Right,
                               float *Product, ProductShape Shape) {
  __shared__ float LeftTile[TileSize][TileSize];
  __shared__ float RightTile[TileSize][TileSize];
  unsigned X = threadIdx.x, Y = threadIdx.y;
  std::size_t Row = std::size_t{TileSize} * blockIdx.y + Y;
  std::size_t Column = std::size_t{TileSize} * blockIdx.x + X;

  // Threads beyond the edge load zeros, since all must reach the barriers.
  float Sum = 0;
  for (std::size_t Base = 0; Base < Shape.Inner; Base += TileSize) {
    LeftTile[Y][X] = Row < Shape.Rows && Base + X < Shape.Inner
                         ? Left[Row * Shape.Inner + Base + X]
                         : 0;
    RightTile[Y][X] = Base + Y < Shape.Inner && Column < Shape.Columns
                          ? Right[(Base + Y) * Shape.Columns + Column]
                          : 0;
    __syncthreads();
    for (unsigned K = 0; K < TileSize; ++K)
      Sum += LeftTile[Y][K] * RightTile[K][X];
    __syncthreads();
  }
  if (Row < Shape.Rows && Column < Shape.Columns)
    Product[Row * Shape.Columns + Column] = Sum;
}

unsigned tilesFor(std::size_t Length) {
  return (Length + TileSize - 1) / TileSize;
}

} // namespace

void launchSumBlocks(GPU(Stream_t) On, unsigned Blocks, unsigned Threads,
                     const float *Values, std::size_t Count, float *Sums) {
  std::size_t SharedBytes = Threads * sizeof(float);
  sumBlocksKernel<<<Blocks, Threads, SharedBytes, On>>>(Values, Count, Sums);
  check(GPU(GetLastError)(), "launch the reduction");
}

void launchMultiply(GPU(Stream_t) On, const float *Left, const float *Right,
                    float *Product, ProductShape Shape) {
  dim3 Grid(tilesFor(Shape.Columns), tilesFor(Shape.Rows));
  dim3 Tile(TileSize, TileSize);
  multiplyKernel<<<Grid, Tile, 0, On>>>(Left, Right, Product, Shape);
  check(GPU(GetLastError)(), "launch the matrix product");
}

} // namespace cachealloc
