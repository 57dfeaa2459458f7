//===- Emission.h - The code that a file's object holds ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A summary has every function of its headers, but the object only has those
// that the file's own code leads to. Only they give it a copy of a static, or
// make the linker take a member of an archive.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_EMISSION_H
#define FIRSTUSE_CHECKS_LINK_EMISSION_H

#include "checks/link/Program.h"

namespace firstuse {

class Emission {
public:
  Emission(const Program &Whole, unsigned Threads);

  /// Whether the own code of some file leads to it.
  bool isUsed(const Routine &Code) const { return Used[Code.Index]; }

  struct Reference {
    /// The first step of the file's used code that names the static.
    Site Use;
    /// The object refers to it. Without optimization, an unused `static`
    /// function is compiled too.
    bool IsNeeded = false;
  };
  /// Apart from those of the static's own initializer and destructor.
  const Reference &referenceTo(const Variable &Var) const {
    return References[&Var - Whole.variables().data()];
  }
  /// The symbols that the file's object needs from the linker.
  llvm::ArrayRef<SymbolId> undefinedIn(FileIndex File) const {
    return Undefined[File];
  }

  /// For each function that a file uses, the step that first leads to it.
  using Reasons = llvm::DenseMap<const Routine *, Site>;
  Reasons reasonsIn(FileIndex File) const;

private:
  class FileWalk;

  const Program &Whole;
  llvm::BitVector Used;
  std::vector<Reference> References;
  std::vector<std::vector<SymbolId>> Undefined;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_EMISSION_H
