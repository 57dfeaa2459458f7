//===- SharedList.cpp - Lists that share their items ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/SharedList.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace firstuse {

void PackIndex::add(Digest Pack, ArrayRef<Digest> Items) {
  for (auto [Position, Id] : enumerate(Items))
    Places.try_emplace(Id, Packs.size(), Position);
  Packs.push_back(Pack);
}

std::vector<Digest> PackIndex::newAmong(ArrayRef<Digest> Items) const {
  SetVector<Digest, std::vector<Digest>> New;
  for (Digest Id : Items)
    if (!Places.contains(Id))
      New.insert(Id);
  return New.takeVector();
}

SharedList PackIndex::list(ArrayRef<Digest> Ordered,
                           ArrayRef<Digest> Unordered) const {
  std::vector<Place> All;
  for (Digest Id : concat<const Digest>(Ordered, Unordered))
    All.push_back(Places.at(Id));
  auto Free = All.end() - std::ptrdiff_t(Unordered.size());
  llvm::sort(Free, All.end());
  All.erase(std::unique(Free, All.end()), All.end());

  SharedList Made;
  DenseMap<std::uint32_t, std::uint32_t> Slots;
  for (auto [Pack, Position] : All) {
    auto [Slot, IsNew] = Slots.try_emplace(Pack, Made.Packs.size());
    if (IsNew)
      Made.Packs.push_back(Packs[Pack]);
    if (IsNew || Made.Stretches.back().Pack != Slot->second ||
        Made.Stretches.back().First + Made.Stretches.back().Count != Position)
      Made.Stretches.push_back({Slot->second, Position, 0});
    ++Made.Stretches.back().Count;
  }
  return Made;
}

} // namespace firstuse
