//===- LoaderCache.h - Where the system keeps its libraries -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_LOADERCACHE_H
#define FIRSTUSE_REFACTOR_AUDIT_LOADERCACHE_H

#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace firstuse::binary {

/// What ldconfig has written for the loader. A file that is missing, or in
/// another format, counts as empty.
class LoaderCache {
public:
  explicit LoaderCache(llvm::StringRef Path);

  /// Those in the cache, for any platform, then those in the default folders.
  std::vector<std::string> pathsOf(llvm::StringRef Name) const;

private:
  llvm::StringMap<std::vector<std::string>> Paths;
};

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_LOADERCACHE_H
