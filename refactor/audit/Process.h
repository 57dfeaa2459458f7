//===- Process.h - Binaries as the loader would arrange them ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_PROCESS_H
#define FIRSTUSE_REFACTOR_AUDIT_PROCESS_H

#include "refactor/audit/Binary.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace firstuse::binary {

class Inventory;

struct Process {
  /// Binaries in the order in which a symbol is looked for.
  using Scope = llvm::SetVector<const Binary *>;

  struct Member {
    /// Null for one that was given.
    const Binary *NeededBy = nullptr;
    /// The scope that it was loaded with.
    size_t LoadedWith = 0;
    /// It was not given, and the system's own search found it.
    bool IsSystem = false;
  };

  struct Missing {
    llvm::StringRef Name;
    const Binary *NeededBy;
  };

  /// In the order of loading.
  llvm::MapVector<const Binary *, Member> Members;
  /// The first is the program's, which all see. Each other holds what is opened
  /// together with RTLD_LOCAL.
  std::vector<Scope> Scopes;
  std::vector<Missing> NotFound;

  /// Whether \p User can bind to what \p Owner exports.
  bool sees(const Binary *User, const Binary *Owner) const {
    return Scopes.front().contains(Owner) ||
           Scopes[Members.lookup(User).LoadedWith].contains(Owner);
  }
};

/// One process for each program that was given, with all the libraries of its
/// platform; else one for each platform. \p LibraryPath is searched as
/// LD_LIBRARY_PATH is.
std::vector<Process> loadProcesses(Inventory &Files,
                                   llvm::ArrayRef<std::string> LibraryPath);

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_PROCESS_H
