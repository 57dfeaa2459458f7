//===- Shards.cpp - One database, many machines ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Shards.h"
#include "checks/model/Serialize.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace firstuse {
namespace {

constexpr StringLiteral Extension = ".firstuse-shard";

struct ShardFile {
  struct Entry {
    std::uint64_t Key = 0;
    Record Made;

    auto fields() { return std::tie(Key, Made); }
  };

  Shard Share;
  /// A digest of the keys of all jobs, in whichever share.
  std::uint64_t Database = 0;
  std::vector<Entry> Entries;
  Pack Definitions;

  auto fields() { return std::tie(Share, Database, Entries, Definitions); }
};

/// Shards name jobs by key, since their order depends on the checkout's path.
struct JobKeys {
  JobKeys(const Project &Build, const Records &Format) {
    for (FileIndex File : seq<FileIndex>(Build.Jobs.size()))
      Jobs[Format.keyOf(File)].push_back(File);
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
                                 const Project &Build, const Records &Format,
                                 std::map<FileIndex, Record> Made,
                                 const Pool &Definitions) {
  ShardFile File{Share, JobKeys(Build, Format).Database, {}};
  SetVector<Digest> Needed;
  for (auto &[Job, Each] : Made) {
    Needed.insert(Each.Facts.Entries.begin(), Each.Facts.Entries.end());
    Each.Packs.clear();
    File.Entries.push_back({Format.keyOf(Job), std::move(Each)});
  }
  File.Definitions = Definitions.pack(Needed.getArrayRef());
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createFileError(Folder, Code);
  std::string Path = formatv("{0}/{1}-of-{2}{3}", Folder, Share.Number,
                             Share.Count, Extension);
  if (Error Failure = Format.write(Path, toBytes(File)))
    return Failure;
  return Path;
}

/// The error continues a sentence about the shard.
static Expected<Shard> readShard(StringRef Path, const JobKeys &Keys,
                                 Records &Format, Summaries &Into) {
  Expected<std::string> Bytes = Format.read(Path);
  if (!Bytes)
    return Bytes.takeError();
  std::optional<ShardFile> File =
      expectedToOptional(fromBytes<ShardFile>(*Bytes));
  if (!File)
    return createStringError("is truncated or corrupt");
  if (File->Database != Keys.Database)
    return createStringError(
        "was made from other compile commands or other CheckOptions");
  Into.Definitions->add(std::move(File->Definitions));
  for (const ShardFile::Entry &Each : File->Entries) {
    auto Jobs = Keys.Jobs.find(Each.Key);
    if (Jobs == Keys.Jobs.end())
      return createStringError("is truncated or corrupt");
    Expected<Summary> Facts = Format.use(Each.Made, *Into.Definitions);
    if (!Facts)
      return createStringError("is stale: " + toString(Facts.takeError()));
    auto Shared = std::make_shared<const Summary>(std::move(*Facts));
    for (FileIndex Job : Jobs->second)
      Into.ByJob[Job] = Shared;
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
                               const Project &Build, Records &Format) {
  Expected<std::vector<std::string>> Paths = findShards(Folders);
  if (!Paths)
    return Paths.takeError();
  JobKeys Keys(Build, Format);
  Summaries Known(Build);
  std::set<unsigned> Seen;
  unsigned Count = 0;
  for (const std::string &Path : *Paths) {
    Expected<Shard> Share = readShard(Path, Keys, Format, Known);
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
  if (std::vector<FileIndex> Missing = Known.missing(); !Missing.empty())
    return createStringError("no shard has '" +
                             Build.Jobs[Missing.front()].File +
                             "'; they were made from different checkouts");
  return Known;
}

} // namespace firstuse
