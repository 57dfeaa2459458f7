//===- Shards.cpp - One database, many machines ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Shards.h"
#include "checks/model/Serialize.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace firstuse {
namespace {

constexpr StringLiteral Extension = ".firstuse-shard";

struct ShardFile {
  struct Blob {
    std::string Name, Sealed;

    auto fields() { return std::tie(Name, Sealed); }
  };

  Shard Share;
  /// A digest of the keys of all jobs, in whichever share.
  std::uint64_t Database = 0;
  /// Those of its own jobs.
  std::vector<std::uint64_t> Keys;
  std::vector<Blob> Contents;

  auto fields() { return std::tie(Share, Database, Keys, Contents); }
};

/// Shards name jobs by key, since their order depends on the checkout's path.
struct JobKeys {
  JobKeys(const Project &Build, const Records &Stored) {
    for (FileIndex File : seq<FileIndex>(Build.Jobs.size()))
      Jobs[Stored.keyOf(File)].push_back(File);
    std::vector<std::uint64_t> Keys;
    append_range(Keys, make_first_range(Jobs));
    Database = xxh3_64bits(toBytes(Keys));
  }

  std::map<std::uint64_t, std::vector<FileIndex>> Jobs;
  std::uint64_t Database;
};

} // namespace

std::vector<FileIndex> jobsOf(const Project &Build, Shard Share) {
  std::vector<FileIndex> Own;
  std::vector<std::uint64_t> Loads(
      std::min<size_t>(Share.Count, Build.Jobs.size()));
  for (auto [File, Cost] :
       dearestFirst(Build, to_vector(seq<FileIndex>(Build.Jobs.size())))) {
    auto Lightest = min_element(Loads);
    *Lightest += Cost;
    if (Lightest - Loads.begin() + 1 == Share.Number)
      Own.push_back(File);
  }
  return Own;
}

Expected<std::string> writeShard(StringRef Folder, Shard Share,
                                 ArrayRef<FileIndex> Jobs, const Project &Build,
                                 const Records &Stored, const Blobs &Storage) {
  ShardFile File{Share, JobKeys(Build, Stored).Database};
  std::set<std::string> Needed;
  for (FileIndex Job : Jobs) {
    File.Keys.push_back(Stored.keyOf(Job));
    for (std::string &Name : Stored.blobsOf(Job))
      Needed.insert(std::move(Name));
  }
  for (const std::string &Name : Needed) {
    File.Contents.push_back({Name, Storage.sealed(Name)});
    if (File.Contents.back().Sealed.empty())
      return createStringError("a part of the cache was removed meanwhile");
  }
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createFileError(Folder, Code);
  std::string Path = formatv("{0}/{1}-of-{2}{3}", Folder, Share.Number,
                             Share.Count, Extension);
  if (Error Failure = writeWhole(Path, [&](raw_ostream &OS) {
        OS << seal(toBytes(File));
        return Error::success();
      }))
    return Failure;
  return Path;
}

/// The error continues a sentence about the shard.
static Expected<Shard> readShard(StringRef Path, const JobKeys &Keys,
                                 Records &Stored, Blobs &Storage) {
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createStringError("cannot be read: " + Text.getError().message());
  Expected<std::string> Bytes = unseal((*Text)->getBuffer());
  if (!Bytes)
    return Bytes.takeError();
  std::optional<ShardFile> File =
      expectedToOptional(fromBytes<ShardFile>(*Bytes));
  if (!File)
    return createStringError("is truncated or corrupt");
  if (File->Database != Keys.Database)
    return createStringError("was made from other compile commands");
  for (auto &[Name, Sealed] : File->Contents)
    Storage.write(Name, std::move(Sealed));
  for (std::uint64_t Key : File->Keys) {
    auto Jobs = Keys.Jobs.find(Key);
    if (Jobs == Keys.Jobs.end())
      return createStringError("is truncated or corrupt");
    for (FileIndex Job : Jobs->second)
      if (Error Failure = Stored.find(Job))
        return createStringError("is stale: " + toString(std::move(Failure)));
  }
  return File->Share;
}

static Expected<std::vector<std::string>>
findShards(ArrayRef<std::string> Folders) {
  std::vector<std::string> Paths;
  for (const std::string &Folder : Folders) {
    if (!sys::fs::is_directory(Folder))
      return createStringError("the index '" + Folder + "' is not a folder");
    copy_if(filesBelow(Folder), std::back_inserter(Paths),
            [](StringRef Path) { return Path.ends_with(Extension); });
  }
  if (Paths.empty())
    return createStringError("there is no shard in '" + join(Folders, "', '") +
                             "'; write them with 'firstuse index'");
  return Paths;
}

Expected<Summaries> readShards(ArrayRef<std::string> Folders,
                               const Project &Build, Configuration &Config,
                               unsigned Parallel) {
  Expected<std::vector<std::string>> Paths = findShards(Folders);
  if (!Paths)
    return Paths.takeError();
  Blobs Storage;
  Storage.keepInMemory();
  Records Stored(Build, Config, Storage);
  JobKeys Keys(Build, Stored);
  std::set<unsigned> Seen;
  unsigned Count = 0;
  for (const std::string &Path : *Paths) {
    Expected<Shard> Share = readShard(Path, Keys, Stored, Storage);
    if (!Share)
      return createStringError("the shard '" + Path + "' " +
                               toString(Share.takeError()));
    if (Count != 0 && Count != Share->Count)
      return createStringError("the shard '" + Path + "' is one of " +
                               Twine(Share->Count) + ", but '" +
                               Paths->front() + "' is one of " + Twine(Count));
    Count = Share->Count;
    Seen.insert(Share->Number);
  }

  std::vector<std::string> Lost;
  for (unsigned Number = 1; Number <= Count; ++Number)
    if (!Seen.count(Number))
      Lost.push_back(formatv("{0}/{1}", Number, Count));
  if (!Lost.empty())
    return createStringError("the index lacks shard " + join(Lost, ", "));
  Summaries Known(Build);
  Stored.load(Known, Parallel);
  if (std::vector<FileIndex> Missing = Known.missing(); !Missing.empty())
    return createStringError("no shard has '" +
                             Build.Jobs[Missing.front()].File +
                             "'; they were made from different checkouts");
  return Known;
}

} // namespace firstuse
