//===- ConfigTest.cpp - Settings, good and bad ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Config.h"
#include "cachealloc/Backend.h"
#include "gtest/gtest.h"
#include <cstdlib>
#include <stdexcept>

namespace cachealloc {
namespace {

std::string errorFor(const char *Text) {
  try {
    createBackend(Config::parse(Text));
  } catch (const std::invalid_argument &Error) {
    return Error.what();
  }
  return "no error";
}

TEST(ConfigTest, ReadsEveryOption) {
  Config Settings = Config::parse(
      " max_split_size : 64M,,memory_limit:2G, size_classes:8,backend:host,");
  EXPECT_EQ(Settings.MaxSplitSize, std::size_t{64} << 20);
  EXPECT_EQ(Settings.MemoryLimit, std::size_t{2} << 30);
  EXPECT_EQ(Settings.SizeClasses, 8U);
  EXPECT_EQ(createBackend(Settings)->name(), "host");
}

TEST(ConfigTest, ReadsTheEnvironment) {
  setenv("CACHEALLOC_CONF", "memory_limit:1,memory_limit:3K", /*replace=*/1);
  EXPECT_EQ(Config::fromEnvironment().MemoryLimit, 3072U);
  unsetenv("CACHEALLOC_CONF");
  EXPECT_EQ(Config::fromEnvironment().MemoryLimit, Config().MemoryLimit);
}

TEST(ConfigTest, NamesTheOptionAtFault) {
  const char *Cases[][2] = {
      {"colour:red", "option 'colour' is unknown"},
      {"memory_limit", "option 'memory_limit' needs a value"},
      {"memory_limit:-1",
       "option 'memory_limit' needs a number such as 8 or 64M, not '-1'"},
      {"memory_limit:1MB",
       "option 'memory_limit' needs a number such as 8 or 64M, not '1MB'"},
      {"memory_limit:G",
       "option 'memory_limit' needs a number such as 8 or 64M, not 'G'"},
      {"memory_limit:99999999999G", "option 'memory_limit' is too large"},
      {"memory_limit:99999999999999999999",
       "option 'memory_limit' is too large"},
      {"max_split_size:1M", "option 'max_split_size' must be at least 20M"},
      {"size_classes:0",
       "option 'size_classes' must be a power of two from 1 to 64"},
      {"size_classes:3",
       "option 'size_classes' must be a power of two from 1 to 64"},
      {"backend:tpu",
       "option 'backend' must be auto, device or host, not 'tpu'"},
  };
  for (auto [Text, Message] : Cases)
    EXPECT_EQ(errorFor(Text), Message) << Text;
}

} // namespace
} // namespace cachealloc
