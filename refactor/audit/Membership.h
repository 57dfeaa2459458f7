//===- Membership.h - Which jobs a binary is made of ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A symbol table names each source that was linked, but without its folder. The
// symbols of the jobs' objects tell namesakes apart, and stand in for the names
// in a library that is stripped.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_MEMBERSHIP_H
#define FIRSTUSE_REFACTOR_AUDIT_MEMBERSHIP_H

#include "refactor/project/LinkSymbols.h"
#include "refactor/project/Project.h"
#include <deque>

namespace firstuse::binary {

class Membership {
public:
  /// Reads the object of each job, where the build has left it.
  explicit Membership(const Project &Build);

  struct Members {
    /// Sorted.
    std::vector<FileIndex> Jobs;
    /// The sources that it names, and that no job accounts for.
    std::vector<std::string> Others;
    /// A source's name that several jobs could equally stand for, if any.
    std::string Ambiguous;
  };
  Members find(llvm::StringRef Path, const LinkSymbols &Linked,
               bool IsShared) const;

  /// A version script that exports what the library does. Empty if its link
  /// hides nothing that the objects offer.
  std::string versionScriptOf(const LinkSymbols &Linked,
                              llvm::ArrayRef<FileIndex> Jobs) const;

private:
  /// Greater for the job that is more likely to be in the binary.
  using Fit = std::tuple<double, bool, bool, size_t>;
  Fit fitOf(FileIndex Job, llvm::StringRef Path, const LinkSymbols &Linked,
            bool IsShared) const;
  std::vector<FileIndex> findByExports(llvm::ArrayRef<FileIndex> Ranked,
                                       const LinkSymbols &Linked) const;

  const Project &Build;
  std::deque<LinkSymbols> Objects;
  llvm::StringMap<std::vector<FileIndex>> JobsByKey;
};

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_MEMBERSHIP_H
