//===- ComputeTest.cpp - The arithmetic at its edges ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Compute.h"
#include "gtest/gtest.h"
#include <numeric>
#include <stdexcept>

namespace cachealloc {
namespace {

/// Uses the device if there is one. Small whole numbers make results exact.
class ComputeTest : public testing::Test {
protected:
  std::unique_ptr<Backend> Device = createBackend(Config());
  std::unique_ptr<Stream> Work = Device->createStream();
  Allocator Memory{*Device, Config()};
};

TEST_F(ComputeTest, SumsAnyCount) {
  for (int Count : {0, 1, 255, 256, 257, 16384, 16385, 100000})
    EXPECT_EQ(sum(Memory, *Work, std::vector<float>(Count, 3)), 3 * Count);
  EXPECT_EQ(Memory.statistics().AllocatedBytes, 0U);
}

TEST_F(ComputeTest, MultipliesRowMajorMatrices) {
  EXPECT_EQ(multiply(Memory, *Work, {1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12},
                     {2, 3, 2}),
            (std::vector<float>{58, 64, 139, 154}));
  EXPECT_EQ(multiply(Memory, *Work, {}, {}, {2, 0, 1}), std::vector<float>(2));
}

TEST_F(ComputeTest, MultipliesAcrossTiles) {
  constexpr std::size_t Rows = 17, Columns = 33;
  std::vector<float> Matrix(Rows * Columns), Identity(Columns * Columns);
  std::iota(Matrix.begin(), Matrix.end(), 1.0F);
  for (std::size_t I = 0; I < Columns; ++I)
    Identity[I * Columns + I] = 1;
  EXPECT_EQ(multiply(Memory, *Work, Matrix, Identity, {Rows, Columns, Columns}),
            Matrix);
}

TEST_F(ComputeTest, RejectsAWrongShape) {
  EXPECT_THROW(multiply(Memory, *Work, {1, 2}, {1}, {1, 2, 1}),
               std::invalid_argument);
}

} // namespace
} // namespace cachealloc
