//===- ThirdParty.h - Code that is not the project's ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_CONFIG_THIRDPARTY_H
#define FIRSTUSE_CHECKS_CONFIG_THIRDPARTY_H

#include "checks/model/Settings.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

namespace firstuse {

/// The option firstuse.ThirdPartyPaths, with its default.
class ThirdPartyCode {
public:
  /// \p Root is a real path. If it is empty, only the option's globs count.
  explicit ThirdPartyCode(std::string Root) : Root(std::move(Root)) {}

  /// \p File is a real path, and \p Options are those of its folder.
  bool contains(llvm::StringRef File, const Settings &Options);

private:
  /// \p Path starts at the root.
  bool isByDefault(llvm::StringRef Path);
  /// The submodules, and what git ignores.
  void askGit();

  std::string Root;
  std::optional<llvm::StringSet<>> Listed;
  llvm::StringMap<bool> Answers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_CONFIG_THIRDPARTY_H
