//===- InstalledHeaders.h - The headers that a build installs ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_INSTALLEDHEADERS_H
#define FIRSTUSE_REFACTOR_PROJECT_INSTALLEDHEADERS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace firstuse {

/// Their real paths, sorted. A build that installs no header gives nullopt, as
/// one without records does: its clients may well use the source tree.
std::optional<std::vector<std::string>>
findInstalledHeaders(llvm::StringRef BuildFolder);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_INSTALLEDHEADERS_H
