//===- EffectSets.cpp - Sets that share their parts -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/EffectSets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace firstuse {

EffectSet EffectSets::intern(Node New) {
  if (!New.Payload)
    return 0;
  auto [Entry, IsNew] = Ids.try_emplace(
      {std::uint64_t(New.Prefix) << 8 | New.Width, New.Payload}, Nodes.size());
  if (IsNew)
    Nodes.push_back(New);
  return Entry->second;
}

EffectSet EffectSets::single(EffectId Member) {
  assert(Member < 1U << 31 && "a branch's width must fit a shift");
  return intern({Member >> LeafWidth << LeafWidth, LeafWidth,
                 std::uint64_t(1) << Member % 64});
}

EffectSet EffectSets::of(ArrayRef<EffectId> Members) {
  if (Members.empty())
    return 0;
  unsigned Width = std::max<unsigned>(
      bit_width(Members.front() ^ Members.back()), LeafWidth);
  Node Whole{Members.front() >> Width << Width, Width};
  if (Width == LeafWidth) {
    for (EffectId Each : Members)
      Whole.Payload |= std::uint64_t(1) << Each % 64;
    return intern(Whole);
  }
  ArrayRef<EffectId> Low =
      Members.take_while([&](EffectId Each) { return !Whole.sideOf(Each); });
  EffectSet First = of(Low);
  return branch(Whole, First, of(Members.drop_front(Low.size())));
}

EffectSet EffectSets::branch(Node Shape, EffectSet Low, EffectSet High) {
  if (!Low || !High)
    return Low | High;
  return intern({Shape.Prefix, Shape.Width, std::uint64_t(High) << 32 | Low});
}

EffectSet EffectSets::combine(Operator Op, EffectSet A, EffectSet B) {
  if (A == B)
    return Op == Minus ? 0 : A;
  if (!A || !B)
    return Op == Union ? A | B : Op == Minus ? A : 0;
  // Against a leaf, there is only one path to go down.
  if (Nodes[A].Width == LeafWidth || Nodes[B].Width == LeafWidth)
    return combineNodes(Op, A, B);
  if (auto Known = Memo[Op].find(Make_64(A, B)); Known != Memo[Op].end())
    return Known->second;
  EffectSet Made = combineNodes(Op, A, B);
  return Memo[Op][Make_64(A, B)] = Made;
}

EffectSet EffectSets::combineNodes(Operator Op, EffectSet A, EffectSet B) {
  Node First = Nodes[A], Second = Nodes[B];
  Node Wider = First.Width >= Second.Width ? First : Second;
  if (!Wider.covers(First.Prefix) || !Wider.covers(Second.Prefix)) {
    if (Op != Union)
      return Op == Minus ? A : 0;
    unsigned Width = bit_width(First.Prefix ^ Second.Prefix);
    Node Parent{First.Prefix >> Width << Width, Width};
    return First.Prefix < Second.Prefix ? branch(Parent, A, B)
                                        : branch(Parent, B, A);
  }
  if (Wider.Width == LeafWidth) {
    Wider.Payload = Op == Union  ? First.Payload | Second.Payload
                    : Op == Both ? First.Payload & Second.Payload
                                 : First.Payload & ~Second.Payload;
    return intern(Wider);
  }
  auto Half = [&](EffectSet Set, Node Own, unsigned Side) -> EffectSet {
    if (Own.Width == Wider.Width)
      return Own.child(Side);
    return Wider.sideOf(Own.Prefix) == Side ? Set : 0;
  };
  EffectSet Low = combine(Op, Half(A, First, 0), Half(B, Second, 0));
  EffectSet High = combine(Op, Half(A, First, 1), Half(B, Second, 1));
  return branch(Wider, Low, High);
}

bool EffectSets::contains(EffectSet Set, EffectId Member) const {
  while (Set && Nodes[Set].covers(Member)) {
    const Node &Here = Nodes[Set];
    if (Here.Width == LeafWidth)
      return Here.Payload >> Member % 64 & 1;
    Set = Here.child(Here.sideOf(Member));
  }
  return false;
}

std::vector<EffectId> EffectSets::members(EffectSet Set) const {
  std::vector<EffectId> All;
  for (SmallVector<EffectSet> Pending{Set}; !Pending.empty();) {
    const Node &Here = Nodes[Pending.pop_back_val()];
    if (Here.Width > LeafWidth)
      Pending.append({Here.child(1), Here.child(0)});
    else
      for (std::uint64_t Bits = Here.Payload; Bits; Bits &= Bits - 1)
        All.push_back(Here.Prefix + countr_zero(Bits));
  }
  return All;
}

} // namespace firstuse
