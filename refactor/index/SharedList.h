//===- SharedList.h - Lists that share their items --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Files that read the same headers have much the same inputs and definitions.
// So each item is stored once, in the pack of the first file that had it, and a
// file's list only says which stretches of which packs it has.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_SHAREDLIST_H
#define FIRSTUSE_REFACTOR_INDEX_SHAREDLIST_H

#include "checks/model/Point.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace firstuse {

struct SharedList {
  /// Items that follow each other in a pack.
  struct Stretch {
    /// A position in Packs.
    std::uint32_t Pack = 0;
    std::uint32_t First = 0, Count = 0;

    auto fields() { return std::tie(Pack, First, Count); }
  };

  std::vector<Digest> Packs;
  std::vector<Stretch> Stretches;

  auto fields() { return std::tie(Packs, Stretches); }
};

/// Knows which pack has each item.
class PackIndex {
public:
  /// \p Items are the digests of all that the pack has, in its order.
  void add(Digest Pack, llvm::ArrayRef<Digest> Items);
  /// Those of \p Items that no pack has, each once.
  std::vector<Digest> newAmong(llvm::ArrayRef<Digest> Items) const;
  /// Each of the items is in a pack. Those of \p Unordered follow the others,
  /// each once and in any order.
  SharedList list(llvm::ArrayRef<Digest> Ordered,
                  llvm::ArrayRef<Digest> Unordered) const;

private:
  /// A position in Packs, and one in that pack.
  using Place = std::pair<std::uint32_t, std::uint32_t>;

  std::vector<Digest> Packs;
  llvm::DenseMap<Digest, Place> Places;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_SHAREDLIST_H
