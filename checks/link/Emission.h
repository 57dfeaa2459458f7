//===- Emission.h - The code that a file's object holds ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A summary has every function of its headers, but the object only has those
// that the file's own code leads to. Only they give it a copy of a static.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_EMISSION_H
#define FIRSTUSE_CHECKS_LINK_EMISSION_H

#include "checks/link/Program.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace firstuse {

class Emission {
public:
  explicit Emission(const Program &Whole);

  bool isUsed(const Routine &Code) const { return of(Code).Is == Need::Used; }
  /// Without optimization, an unused `static` function is compiled too.
  bool isCompiled(const Routine &Code) const {
    return of(Code).Is != Need::None;
  }
  /// The step that first leads to used code; null for the file's own.
  Site reason(const Routine &Code) const { return of(Code).Reason; }

  /// Visits the functions and statics that a step needs from the linker.
  void forEachReference(Site Where,
                        llvm::function_ref<void(SymbolId)> Visit) const;

private:
  enum class Need : std::uint8_t { None, Compiled, Used };
  struct Entry {
    Need Is = Need::None;
    Site Reason;
  };

  const Entry &of(const Routine &Code) const {
    return Entries[&Code - Whole.routines().data()];
  }
  Need ownNeed(const Routine &Code) const;
  void spread(Need Level);

  const Program &Whole;
  std::vector<Entry> Entries;
  llvm::DenseMap<std::pair<FileIndex, SymbolIndex>, const Class *> Classes;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_EMISSION_H
