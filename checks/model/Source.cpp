//===- Source.cpp - The values that a step takes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Source.h"
#include <algorithm>

namespace firstuse {

SourceList::SourceList(const SourceList &Other) {
  resize(Other.size());
  std::copy(Other.begin(), Other.end(), begin());
}

void SourceList::resize(std::size_t Size) {
  SourceList Old = std::move(*this);
  if (Size == 1)
    Data.One = Source();
  else if (Size > 1)
    Data.Many = {NoKind, std::uint32_t(Size), new Source[Size]};
  std::copy_n(Old.begin(), std::min(Size, Old.size()), begin());
}

} // namespace firstuse
