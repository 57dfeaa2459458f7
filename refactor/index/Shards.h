//===- Shards.h - One database, many machines -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_SHARDS_H
#define FIRSTUSE_REFACTOR_INDEX_SHARDS_H

#include "refactor/index/Records.h"
#include "refactor/index/Summarize.h"

namespace firstuse {

/// Share Number, from 1, of Count.
struct Shard {
  unsigned Number = 1, Count = 1;

  auto fields() { return std::tie(Number, Count); }
};

/// The shares are of about equal cost, and the same on every machine.
std::vector<FileIndex> jobsOf(const Project &Build, Shard Share);

/// \p Stored has the records of \p Jobs in \p Storage. Returns the path of the
/// file that it wrote in \p Folder.
llvm::Expected<std::string>
writeShard(llvm::StringRef Folder, Shard Share, llvm::ArrayRef<FileIndex> Jobs,
           const Project &Build, const Records &Stored, const Blobs &Storage);

/// Reads every shard in the folders. Fails, and says which, if one is missing,
/// stale, or made from another database or by another build of firstuse.
llvm::Expected<Summaries> readShards(llvm::ArrayRef<std::string> Folders,
                                     const Project &Build,
                                     Configuration &Config, unsigned Parallel);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_SHARDS_H
