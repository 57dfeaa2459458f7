//===- WordPairMap.h - A map with two words as its key ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_WORDPAIRMAP_H
#define FIRSTUSE_CHECKS_ANALYSIS_WORDPAIRMAP_H

#include "llvm/ADT/DenseMap.h"

namespace firstuse {

using WordPair = std::pair<std::uint64_t, std::uint64_t>;

/// Most of the analysis is look-ups, and LLVM's hash of a pair is a slow one.
struct WordPairInfo : llvm::DenseMapInfo<WordPair> {
  static unsigned getHashValue(const WordPair &Key) {
    std::uint64_t Mixed = Key.first * 0x9E3779B97F4A7C15 + Key.second;
    return (Mixed ^ Mixed >> 32) * 0xBF58476D1CE4E5B9 >> 32;
  }
};
template <typename Value>
using WordPairMap = llvm::DenseMap<WordPair, Value, WordPairInfo>;

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_WORDPAIRMAP_H
