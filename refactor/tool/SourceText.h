//===- SourceText.h - Lines and columns of findings -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_SOURCETEXT_H
#define FIRSTUSE_REFACTOR_TOOL_SOURCETEXT_H

#include "checks/model/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace firstuse {

/// A place as people name it.
struct Position {
  /// Relative to the root if the file is below it.
  std::string Path;
  /// From 1. A column is a byte, as in Clang's messages.
  unsigned Line = 1, Column = 1;
  /// The whole line, without its end.
  llvm::StringRef Text;
};

/// Reads each file once, when it is first asked about.
class SourceText {
public:
  explicit SourceText(llvm::StringRef Root) : Root(Root) {}

  /// Empty if the file cannot be read.
  llvm::StringRef contents(llvm::StringRef File);
  Position locate(const Location &Where);

private:
  std::string Root;
  llvm::SourceMgr Buffers;
  llvm::StringMap<unsigned> Ids;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_SOURCETEXT_H
