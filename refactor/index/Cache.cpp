//===- Cache.cpp - Summaries from earlier runs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Cache.h"
#include "checks/model/Serialize.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"

using namespace llvm;

namespace firstuse {

Expected<Cache> Cache::open(StringRef Folder, Records &Format) {
  bool IsNew = !sys::fs::exists(Folder);
  std::error_code Code = sys::fs::create_directories(Folder);
  if (!Code && !sys::fs::is_directory(Folder))
    Code = std::make_error_code(std::errc::not_a_directory);
  if (Code)
    return createStringError("cannot use '" + Folder +
                             "' as the cache: " + Code.message());
  // The build folder may be in the work tree.
  if (IsNew)
    consumeError(
        writeWhole((Folder + "/.gitignore").str(), [](raw_ostream &OS) {
          OS << "*\n";
          return Error::success();
        }));

  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = std::uint64_t(4) << 30;
  pruneCache(Folder, Policy);
  return Cache(realPath(Folder), Format);
}

std::string Cache::pathOf(StringRef Kind, std::uint64_t Key) const {
  // pruneCache removes only files with this prefix.
  return (Folder + "/llvmcache-" + Kind + "-" + utohexstr(Key)).str();
}

template <typename T>
std::optional<T> Cache::read(const std::string &Path) const {
  std::optional<std::string> Bytes = expectedToOptional(Format->read(Path));
  return Bytes ? expectedToOptional(fromBytes<T>(*Bytes)) : std::nullopt;
}

std::optional<Record> Cache::load(FileIndex File, Pool &Into) {
  std::optional<Record> Stored =
      read<Record>(pathOf("record", Format->keyOf(File)));
  if (!Stored)
    return std::nullopt;
  for (Digest Name : Stored->Packs) {
    if (!TriedPacks.insert(Name).second)
      continue;
    Pack Definitions = read<Pack>(pathOf("pack", Name)).value_or(Pack());
    auto Note = [&](const auto &Items) {
      for (const auto &Item : Items)
        PackOf.try_emplace(Item.Id, Name);
    };
    std::apply([&](const auto &...Lists) { (Note(Lists), ...); },
               Definitions.fields());
    Into.add(std::move(Definitions));
  }
  return Stored;
}

Error Cache::store(FileIndex File, Record Made, const Pool &From) {
  std::vector<Digest> New;
  copy_if(Made.Facts.Entries, std::back_inserter(New),
          [&](Digest Id) { return !PackOf.contains(Id); });
  if (!New.empty()) {
    std::string Bytes = toBytes(From.pack(New));
    Digest Name = digestOf(Bytes);
    if (Error Failure = Format->write(pathOf("pack", Name), Bytes))
      return Failure;
    for (Digest Id : New)
      PackOf[Id] = Name;
  }
  SetVector<Digest> Packs;
  for (Digest Id : Made.Facts.Entries)
    Packs.insert(PackOf.at(Id));
  Made.Packs.assign(Packs.begin(), Packs.end());
  return Format->write(pathOf("record", Format->keyOf(File)), toBytes(Made));
}

} // namespace firstuse
