//===- Config.h - The allocator's settings ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_CONFIG_H
#define CACHEALLOC_CONFIG_H

#include "cachealloc/Export.h"
#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <string_view>

namespace cachealloc {

struct CACHEALLOC_API Config {
  /// max_split_size: larger blocks stay whole, so that small requests cannot
  /// pin a large segment.
  std::size_t MaxSplitSize = std::numeric_limits<std::size_t>::max();
  /// memory_limit: the most to hold from the back end.
  std::size_t MemoryLimit = std::numeric_limits<std::size_t>::max();
  /// size_classes: how many classes lie between two powers of two.
  unsigned SizeClasses = 4;
  /// The options that other parts of the library registered, as written.
  std::map<std::string, std::string> Extensions;

  /// Reads text such as "memory_limit:2G,size_classes:8". Throws
  /// std::invalid_argument, naming the option at fault.
  static Config parse(std::string_view Text);
  /// Parses CACHEALLOC_CONF.
  static Config fromEnvironment();
};

} // namespace cachealloc

#endif // CACHEALLOC_CONFIG_H
