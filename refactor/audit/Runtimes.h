//===- Runtimes.h - Which libraries are device runtimes ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_RUNTIMES_H
#define FIRSTUSE_REFACTOR_AUDIT_RUNTIMES_H

#include "checks/model/Settings.h"

namespace firstuse::binary {

struct Binary;

/// The runtimes of the catalogue, and those of the option Libraries.
class Runtimes {
public:
  explicit Runtimes(const Settings &Options);

  /// What all copies and versions of a runtime have in common, such as "cudart"
  /// for libcudart-1a2b3c4d.so.12. Empty for any other library.
  std::string familyOf(llvm::StringRef FileName) const;
  /// By its SONAME, or else by its file's name.
  std::string familyOf(const Binary &Library) const;
  /// Patterns for fnmatch, which together match the file name of each runtime.
  std::vector<std::string> filePatterns() const;

private:
  /// Names as the catalogue has them.
  std::vector<std::string> Globs;
  NameSet Stems;
};

/// Whether a runtime is linked into \p File, as nvcc does by default. Not
/// meant for a runtime's own library.
bool holdsStaticRuntime(const Binary &File);

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_RUNTIMES_H
