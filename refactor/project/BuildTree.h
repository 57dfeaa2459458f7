//===- BuildTree.h - One configuration of a build ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_BUILDTREE_H
#define FIRSTUSE_REFACTOR_PROJECT_BUILDTREE_H

#include "refactor/project/BuildRecords.h"

namespace firstuse {

class JobBuilder;

/// A database, and what the build's own records add to it.
class BuildTree {
public:
  /// \p Database is a real path.
  static llvm::Expected<BuildTree> read(llvm::StringRef Database);

  /// Gives \p Into each command, and then accounts for each linked object that
  /// none of them makes.
  void addCommands(JobBuilder &Into, Project &Build);

  std::string Database, Folder;
  std::vector<BuildCommand> Commands;
  BuildRecords Records;
  /// Why there are no links, if that is so.
  std::string Problem;

private:
  void findLinks(const JobBuilder &Known);
  std::vector<llvm::StringRef> missingObjects(const JobBuilder &Known) const;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_BUILDTREE_H
