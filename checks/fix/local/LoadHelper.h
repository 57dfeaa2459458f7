//===- LoadHelper.h - The code that finds a loaded copy ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_LOADHELPER_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_LOADHELPER_H

#include "checks/model/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace firstuse {

/// How a helper must be written to fit into one file.
struct HelperStyle {
  bool IsCxx = false;
  bool InHeader = false;
  bool CamelCase = false;
  /// Some configuration of the file may not call it.
  bool MaybeUnused = false;
  /// Words in front of each name, each followed by an underscore.
  std::string Prefix;
};

struct LoadHelper {
  std::string Text;
  /// The functions that it defines. The last one is for the caller.
  std::vector<std::string> Names;
};

/// A function from a name for dlopen to the path of its loaded copy, if any.
LoadHelper dlopenHelper(const HelperStyle &Style, const LoadedCopyFix &Fix);

/// A function to call in place of \p Loader, such as "LoadLibraryExW".
LoadHelper windowsHelper(const HelperStyle &Style, llvm::StringRef Loader);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_LOADHELPER_H
