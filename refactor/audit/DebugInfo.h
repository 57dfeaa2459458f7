//===- DebugInfo.h - Where a binary's variables were declared ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_DEBUGINFO_H
#define FIRSTUSE_REFACTOR_AUDIT_DEBUGINFO_H

#include "refactor/audit/Binary.h"
#include "llvm/ADT/StringMap.h"

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace firstuse::binary {

/// A variable with static storage, as DWARF describes it.
struct Declaration {
  /// The symbol if DWARF gives it, else the unqualified name.
  std::string Name;
  /// A real path.
  std::string File;
  unsigned Line = 0, Column = 1;
  /// An offset if it is thread-local, and 0 if it was optimized away.
  std::uint64_t Address = 0;
  bool IsThreadLocal = false, IsInFunction = false;
  /// Nothing can be changed through it once it is built.
  bool IsConstant = false;
};

/// Reads each binary's DWARF once, when it is first asked about. Each lookup
/// gives null if there is none.
class DebugInfo {
public:
  const Declaration *find(const Binary &In, const State &Variable);
  /// The last variable outside a function that is declared on or above a line.
  const Declaration *findAbove(const Binary &In, llvm::StringRef File,
                               unsigned Line);

private:
  /// Sorted by address.
  const std::vector<Declaration> &declarationsOf(const Binary &In);

  llvm::StringMap<std::vector<Declaration>> Known;
};

/// The file into which the debug information of the ELF file at \p Path was
/// split, by its build ID or by its .gnu_debuglink. Null if there is none here.
std::unique_ptr<llvm::MemoryBuffer>
findDebugFile(const llvm::object::ObjectFile &File, llvm::StringRef Path);

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_DEBUGINFO_H
