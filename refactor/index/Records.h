//===- Records.h - Summaries that outlive a run -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cache and the shards of an index both hold records. A record names no
// folder of this checkout, so it is as good in another.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_RECORDS_H
#define FIRSTUSE_REFACTOR_INDEX_RECORDS_H

#include "checks/model/Pool.h"
#include "refactor/parse/Inputs.h"
#include "refactor/project/Project.h"

namespace firstuse {

class Configuration;

/// One job's summary, and what it was made from.
struct Record {
  std::vector<Input> Inputs;
  /// With portable paths.
  Manifest Facts;
  /// In the cache: the packs that have its definitions.
  std::vector<Digest> Packs;
  /// Set if the definitions spell the root after all, as a macro's value may.
  std::string OnlyInRoot;

  auto fields() { return std::tie(Inputs, Facts, Packs, OnlyInRoot); }
};

class Records {
public:
  Records(const Project &Build, Configuration &Config);

  /// A digest of the job's command, and of the options that apply to it.
  std::uint64_t keyOf(FileIndex File) const;

  Record make(const Summary &Facts, llvm::ArrayRef<Input> Inputs) const;
  /// Fails, and names the cause, if a parse might now give something else.
  llvm::Expected<Summary> use(const Record &Stored, const Pool &Definitions);

  /// Writes a whole file or none, with our version and a checksum.
  llvm::Error write(const llvm::Twine &Path, llvm::StringRef Payload) const;
  /// Fails unless this very build of firstuse wrote the file.
  llvm::Expected<std::string> read(const llvm::Twine &Path) const;

private:
  std::string toPortable(llvm::StringRef Text) const;
  std::string fromPortable(llvm::StringRef Path) const;

  const Project &Build;
  Configuration &Config;
  /// Each folder with the mark that stands for it, the longest first.
  std::vector<std::pair<std::string, char>> Folders;
  std::string Header;
  /// By portable path, since most jobs read the same headers.
  llvm::StringMap<std::uint64_t> States;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_RECORDS_H
