//===- SourceText.h - Lines and columns of findings -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_REPORT_SOURCETEXT_H
#define FIRSTUSE_REFACTOR_REPORT_SOURCETEXT_H

#include "checks/model/Finding.h"
#include "refactor/index/Diagnostic.h"
#include "llvm/ADT/StringMap.h"

namespace firstuse {

/// Reads each file once, when it is first asked about.
class SourceText {
public:
  explicit SourceText(llvm::StringRef Root) : Root(Root) {}

  /// Empty if the file cannot be read. A relative path starts at the root.
  llvm::StringRef contents(llvm::StringRef File) { return read(File).Text; }
  /// Without its end. None if the file has no such line.
  std::optional<llvm::StringRef> line(llvm::StringRef File, unsigned Number);
  Position locate(const Location &Where);
  Diagnostic describe(const Finding &Found);
  UnknownCall describe(const UnknownCode &Unseen);

private:
  struct Source {
    std::string Text;
    std::vector<size_t> LineStarts;
  };
  const Source &read(llvm::StringRef File);
  std::vector<Remark> describe(llvm::ArrayRef<Note> Path);

  std::string Root;
  llvm::StringMap<Source> Sources;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_SOURCETEXT_H
