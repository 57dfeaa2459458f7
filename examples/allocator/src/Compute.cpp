//===- Compute.cpp - Arithmetic in cached memory --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Compute.h"
#include <memory>
#include <stdexcept>

namespace cachealloc {
namespace {

struct GiveBack {
  Allocator *Memory;
  void operator()(float *Values) const { Memory->deallocate(Values); }
};
using Buffer = std::unique_ptr<float, GiveBack>;

Buffer allocateFloats(Allocator &Memory, Stream &On, std::size_t Count) {
  return {static_cast<float *>(Memory.allocate(Count * sizeof(float), On)),
          GiveBack{&Memory}};
}

Buffer upload(Allocator &Memory, Stream &On, const std::vector<float> &Values) {
  Buffer Copy = allocateFloats(Memory, On, Values.size());
  On.upload(Copy.get(), Values.data(), Values.size() * sizeof(float));
  return Copy;
}

} // namespace

float sum(Allocator &Memory, Stream &On, const std::vector<float> &Values) {
  if (Values.empty())
    return 0;
  // Blocks cannot wait for each other, so a second launch adds up their sums.
  constexpr unsigned Blocks = 64;
  Buffer Input = upload(Memory, On, Values);
  Buffer Partial = allocateFloats(Memory, On, Blocks);
  Buffer Total = allocateFloats(Memory, On, 1);
  On.sumBlocks(Input.get(), Values.size(), Partial.get(), Blocks);
  On.sumBlocks(Partial.get(), Blocks, Total.get(), 1);

  float Result = 0;
  On.download(&Result, Total.get(), sizeof(Result));
  return Result;
}

std::vector<float> multiply(Allocator &Memory, Stream &On,
                            const std::vector<float> &Left,
                            const std::vector<float> &Right,
                            ProductShape Shape) {
  if (Left.size() != Shape.Rows * Shape.Inner ||
      Right.size() != Shape.Inner * Shape.Columns)
    throw std::invalid_argument("the matrices do not have the given shape");
  std::vector<float> Result(Shape.Rows * Shape.Columns);
  if (Left.empty() || Right.empty())
    return Result;

  Buffer LeftCopy = upload(Memory, On, Left);
  Buffer RightCopy = upload(Memory, On, Right);
  Buffer Product = allocateFloats(Memory, On, Result.size());
  On.multiply(LeftCopy.get(), RightCopy.get(), Product.get(), Shape);
  On.download(Result.data(), Product.get(), Result.size() * sizeof(float));
  return Result;
}

} // namespace cachealloc
