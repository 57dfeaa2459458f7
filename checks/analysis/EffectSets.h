//===- EffectSets.h - Sets that share their parts ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A caller's effects are mostly those of its callees, so copying them would
// cost the square of the call graph. These sets are Patricia trees whose nodes
// are interned: equal sets have one id, and a union costs only what differs.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_EFFECTSETS_H
#define FIRSTUSE_CHECKS_ANALYSIS_EFFECTSETS_H

#include "checks/analysis/WordPairMap.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <vector>

namespace firstuse {

using EffectId = std::uint32_t;
/// Zero is the empty set.
using EffectSet = std::uint32_t;

class EffectSets {
public:
  EffectSet single(EffectId Member);
  /// \p Members are sorted. It makes none of the sets in between.
  EffectSet of(llvm::ArrayRef<EffectId> Members);
  EffectSet unite(EffectSet A, EffectSet B) { return combine(Union, A, B); }
  EffectSet intersect(EffectSet A, EffectSet B) { return combine(Both, A, B); }
  EffectSet subtract(EffectSet A, EffectSet B) { return combine(Minus, A, B); }

  bool contains(EffectSet Set, EffectId Member) const;
  /// In ascending order.
  std::vector<EffectId> members(EffectSet Set) const;

private:
  enum Operator : std::uint8_t { Union, Both, Minus };
  /// Covers the members that start with Prefix, above their low Width bits. A
  /// leaf has a bit for each, and a branch two subtrees.
  struct Node {
    std::uint32_t Prefix = 0, Width = 0;
    std::uint64_t Payload = 0;

    bool covers(std::uint32_t Member) const {
      return (Member ^ Prefix) >> Width == 0;
    }
    unsigned sideOf(std::uint32_t Member) const {
      return Member >> (Width - 1) & 1;
    }
    EffectSet child(unsigned Side) const { return Payload >> 32 * Side; }
  };
  static constexpr unsigned LeafWidth = 6;

  EffectSet intern(Node New);
  EffectSet branch(Node Shape, EffectSet Low, EffectSet High);
  EffectSet combine(Operator Op, EffectSet A, EffectSet B);
  EffectSet combineNodes(Operator Op, EffectSet A, EffectSet B);

  std::vector<Node> Nodes = {Node()};
  WordPairMap<EffectSet> Ids;
  /// By the two operands.
  std::array<llvm::DenseMap<std::uint64_t, EffectSet>, 3> Memo;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_EFFECTSETS_H
