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

#include "refactor/index/Blobs.h"
#include "refactor/index/SharedList.h"
#include "refactor/index/Summarize.h"
#include "refactor/parse/Inputs.h"
#include "llvm/ADT/BitVector.h"

namespace firstuse {

/// One job's summary, and what it was made from.
struct Record {
  SharedList Inputs, Entries;
  FileFacts Own;
  /// Equal for equal summaries.
  Digest Content = 0;
  /// Set if the definitions spell the root after all, as a macro's value may.
  std::string OnlyInRoot;
  /// Those of FileFacts::LibraryNames that DeviceFunctions listed.
  std::vector<std::string> DeviceWrappers;

  auto fields() {
    return std::tie(Inputs, Entries, Own, Content, OnlyInRoot, DeviceWrappers);
  }
};

class Records {
public:
  Records(const Project &Build, Configuration &Config, Blobs &Storage);

  /// A digest of the job's command.
  std::uint64_t keyOf(FileIndex File) const;

  /// Reads the job's record, but none of its definitions. Fails, and names the
  /// cause, if there is none or a parse might now give something else.
  llvm::Error find(FileIndex File);
  /// The same for each job, passing over those that fail.
  void findAll(llvm::ArrayRef<FileIndex> Jobs);
  /// Adds the summaries of the records that were found, and forgets those whose
  /// definitions are lost.
  void load(Summaries &Into, unsigned Parallel);
  /// Loads, and then parses and records those of \p Jobs that are still
  /// missing. Returns how many needed no parse.
  size_t loadOrParse(llvm::ArrayRef<FileIndex> Jobs, Summaries &Into,
                     unsigned Parallel, ParseMode Mode);

  /// For a job whose record was found or added: all that it needs of the blobs.
  std::vector<std::string> blobsOf(FileIndex File) const;
  /// Of all summaries. Nothing unless each job has a record.
  std::optional<Digest> content() const;

private:
  struct InputPack {
    std::vector<Input> Inputs;
    /// Those that have been found to be as they were.
    llvm::BitVector Fresh;
  };

  void add(FileIndex File, const Summary &Facts, llvm::ArrayRef<Input> Inputs);
  InputPack &inputPack(Digest Name);
  llvm::Error checkInputs(const SharedList &Listed);
  SharedList addInputs(llvm::ArrayRef<Input> Inputs);
  SharedList addEntries(const Summary &Facts, llvm::ArrayRef<Digest> Entries);
  template <typename T> Digest addPack(llvm::StringRef Kind, const T &Items);
  std::vector<std::string> wrappersOf(FileIndex File, const FileFacts &Own);
  bool spellsFolder(const Summary &Facts) const;
  std::string toPortable(llvm::StringRef Text) const;
  std::string fromPortable(llvm::StringRef Path) const;

  const Project &Build;
  Configuration &Config;
  Blobs &Storage;
  /// Each folder with the mark that stands for it, the longest first.
  std::vector<std::pair<std::string, char>> Folders;
  std::map<FileIndex, Record> Known;
  std::map<Digest, InputPack> InputPacks;
  PackIndex InputIndex, EntryIndex;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_RECORDS_H
