//===- Cache.h - Summaries from earlier runs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_CACHE_H
#define FIRSTUSE_REFACTOR_INDEX_CACHE_H

#include "refactor/index/Records.h"

namespace firstuse {

/// A folder with one file for each compile command. Runs may share it.
class Cache {
public:
  /// Makes the folder if need be, and trims it to its bound.
  static llvm::Expected<Cache> open(llvm::StringRef Folder, Records &Format);

  /// Nothing if the entry is missing or corrupt. It may be stale.
  std::optional<Record> load(FileIndex File) const;
  llvm::Error store(FileIndex File, const Record &Made) const;

private:
  Cache(std::string Folder, Records &Format)
      : Folder(std::move(Folder)), Format(&Format) {}
  std::string pathOf(FileIndex File) const;

  std::string Folder;
  Records *Format;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_CACHE_H
