//===- Inventory.h - The binaries of an audit -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_INVENTORY_H
#define FIRSTUSE_REFACTOR_AUDIT_INVENTORY_H

#include "refactor/audit/Binary.h"
#include "refactor/index/Diagnostic.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <map>

namespace firstuse::binary {

/// Reads each file once, by whatever path it is reached.
class Inventory {
public:
  /// Reads the files, and the binaries below the folders. A file that cannot be
  /// read becomes a failure; it is an error only if nothing is left.
  llvm::Error addGiven(llvm::ArrayRef<std::string> Paths, unsigned Parallel);
  /// Null if no binary is there.
  const Binary *open(const llvm::Twine &Path);

  /// In the order of the command line.
  llvm::SetVector<const Binary *> Given;
  /// The folder of the first path that each was given by, which may be a link.
  llvm::DenseMap<const Binary *, std::string> GivenIn;
  /// By real path.
  std::vector<FileFailure> Failures;

private:
  const Binary *keep(llvm::StringRef Path,
                     llvm::Expected<std::unique_ptr<Binary>> Read,
                     bool IsNamed);

  std::map<llvm::sys::fs::UniqueID, std::unique_ptr<Binary>> Known;
};

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_INVENTORY_H
