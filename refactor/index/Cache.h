//===- Cache.h - Summaries kept between runs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each compile command has a record, which lists its definitions by digest. The
// definitions are in packs: a file's pack has those that no earlier pack has.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_CACHE_H
#define FIRSTUSE_REFACTOR_INDEX_CACHE_H

#include "refactor/index/Records.h"
#include "llvm/ADT/DenseSet.h"

namespace firstuse {

/// A folder of records and packs. Runs may share it.
class Cache {
public:
  /// Makes the folder if need be, and trims it to its bound.
  static llvm::Expected<Cache> open(llvm::StringRef Folder, Records &Format);

  /// Adds the record's packs to \p Into. Nothing if the record is missing or
  /// corrupt. It may be stale.
  std::optional<Record> load(FileIndex File, Pool &Into);
  /// \p From has the record's definitions.
  llvm::Error store(FileIndex File, Record Made, const Pool &From);

private:
  Cache(std::string Folder, Records &Format)
      : Folder(std::move(Folder)), Format(&Format) {}

  std::string pathOf(llvm::StringRef Kind, std::uint64_t Key) const;
  template <typename T> std::optional<T> read(const std::string &Path) const;

  std::string Folder;
  Records *Format;
  llvm::DenseSet<Digest> TriedPacks;
  /// For each definition, the pack that has it.
  llvm::DenseMap<Digest, Digest> PackOf;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_CACHE_H
