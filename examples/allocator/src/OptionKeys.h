//===- OptionKeys.h - The keys that a configuration may use -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_OPTIONKEYS_H
#define CACHEALLOC_SRC_OPTIONKEYS_H

#include <stdexcept>
#include <string>
#include <unordered_set>

namespace cachealloc {

class OptionKeys {
public:
  static void add(const std::string &Key) {
    if (!Known.insert(Key).second)
      throw std::logic_error("option '" + Key + "' is registered twice");
  }

  static bool contains(const std::string &Key) { return Known.count(Key) != 0; }

private:
  inline static std::unordered_set<std::string> Known{
      "max_split_size", "memory_limit", "size_classes"};
};

} // namespace cachealloc

#endif // CACHEALLOC_SRC_OPTIONKEYS_H
