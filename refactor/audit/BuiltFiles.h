//===- BuiltFiles.h - Link units from built binaries ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_BUILTFILES_H
#define FIRSTUSE_REFACTOR_AUDIT_BUILTFILES_H

#include "refactor/audit/Inventory.h"

namespace firstuse::binary {

/// The programs, libraries and archives that --binaries names.
class BuiltFiles {
public:
  llvm::Error read(llvm::ArrayRef<std::string> Paths, unsigned Parallel);

  /// Adds a unit for each that holds a job of \p Build, and is not in the
  /// folder of another configuration. Fails if there is none.
  llvm::Error addLinkUnits(Project &Build, JobBuilder &Known,
                           llvm::ArrayRef<std::string> BuildFolders) const;

private:
  Inventory Binaries;
  /// Real paths.
  std::vector<std::string> Archives;
};

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_BUILTFILES_H
