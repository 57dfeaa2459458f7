//===- LinkOrder.h - The order of files in this build -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On ELF, a binary's initializers run in the order in which the linker takes
// its objects. Nothing promises that order, so it never makes code safe. It
// only tells a hazard that bites today from one that may.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_LINKORDER_H
#define FIRSTUSE_CHECKS_LINK_LINKORDER_H

#include "checks/link/Program.h"
#include <map>

namespace firstuse {

class LinkOrder {
public:
  explicit LinkOrder(const Program &Whole) : Whole(Whole) {}

  /// Whether the binary is known to run the initializers of \p First before
  /// those of \p Second.
  bool precedes(unsigned Binary, FileIndex First, FileIndex Second);

private:
  /// By file. Those that the linker may take in either order have one rank.
  using Ranks = llvm::DenseMap<FileIndex, unsigned>;
  Ranks link(const LinkUnit &Binary);
  llvm::ArrayRef<SymbolId> definedIn(FileIndex File);

  const Program &Whole;
  std::map<unsigned, Ranks> ByBinary;
  std::map<FileIndex, std::vector<SymbolId>> Definitions;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_LINKORDER_H
