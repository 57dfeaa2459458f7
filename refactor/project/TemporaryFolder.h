//===- TemporaryFolder.h - A folder that does not stay ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_TEMPORARYFOLDER_H
#define FIRSTUSE_REFACTOR_PROJECT_TEMPORARYFOLDER_H

#include "llvm/Support/Error.h"
#include <string>
#include <sys/types.h>

namespace firstuse {

/// Is removed with all that is in it, however this process ends.
class TemporaryFolder {
public:
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  llvm::Error create();
  /// A real path, or empty before create().
  const std::string &path() const { return Path; }

private:
  void startRemover();

  std::string Path;
  pid_t Remover = 0;
  /// The remover waits until this is closed.
  int Pipe = -1;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_TEMPORARYFOLDER_H
