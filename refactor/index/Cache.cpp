//===- Cache.cpp - Summaries from earlier runs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Cache.h"
#include "checks/model/Serialize.h"
#include "refactor/project/Files.h"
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

std::string Cache::pathOf(FileIndex File) const {
  // pruneCache removes only files with this prefix.
  return Folder + "/llvmcache-" + utohexstr(Format->keyOf(File));
}

std::optional<Record> Cache::load(FileIndex File) const {
  std::optional<std::string> Bytes =
      expectedToOptional(Format->read(pathOf(File)));
  return Bytes ? expectedToOptional(fromBytes<Record>(*Bytes)) : std::nullopt;
}

Error Cache::store(FileIndex File, const Record &Made) const {
  return Format->write(pathOf(File), toBytes(Made));
}

} // namespace firstuse
