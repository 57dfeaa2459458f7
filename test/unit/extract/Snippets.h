//===- Snippets.h - Programs for tests --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_TEST_UNIT_EXTRACT_SNIPPETS_H
#define FIRSTUSE_TEST_UNIT_EXTRACT_SNIPPETS_H

#include "checks/link/Program.h"
#include "checks/model/Pool.h"

namespace firstuse {

/// The summaries of some sources, in one pool. The first is "/0.cpp". Each may
/// include "/common.h", which defines the inline function `twice`.
class Snippets {
public:
  explicit Snippets(llvm::ArrayRef<std::string> Sources);

  const Summary &operator[](FileIndex File) const { return Summaries[File]; }

  /// With no units, all files make one program.
  const Program &link(std::vector<LinkUnit> Units = {}, bool Partial = false);
  /// These need link(). They give the first with this qualified name.
  const Routine &function(llvm::StringRef Name, FileIndex File = Absent) const;
  const Variable &variable(llvm::StringRef Name) const;
  SymbolId id(llvm::StringRef Name, FileIndex File = Absent) const;

private:
  std::vector<Summary> Summaries;
  std::optional<Program> Whole;
};

} // namespace firstuse

#endif // FIRSTUSE_TEST_UNIT_EXTRACT_SNIPPETS_H
