//===- PchGroups.h - Which files share which headers ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PCHGROUPS_H
#define FIRSTUSE_REFACTOR_PARSE_PCHGROUPS_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <vector>

namespace firstuse {

/// Files that precompile the headers which they all have.
struct PchGroup {
  std::vector<unsigned> Members;
  /// In the order of a member.
  std::vector<unsigned> Headers;
  /// Those of the headers.
  std::int64_t Tokens = 0;
  /// The tokens that no longer get parsed.
  std::int64_t Gain = 0;
};

/// \p Files lists the headers of each file, each header once, by their
/// positions in \p Tokens. A file is in at most one group, and each group
/// saves more than it costs.
std::vector<PchGroup> formPchGroups(llvm::ArrayRef<std::vector<unsigned>> Files,
                                    llvm::ArrayRef<std::uint32_t> Tokens,
                                    size_t MostGroups);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PCHGROUPS_H
