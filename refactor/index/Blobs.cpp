//===- Blobs.cpp - Bytes that outlive a run -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A sealed value is four lines of text (the format, the tool, a checksum and a
// size), and then its compressed payload.
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Blobs.h"
#include "Config.h"
#include "refactor/parse/Inputs.h"
#include "refactor/project/Files.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse {

static_assert(LLVM_ENABLE_ZSTD, "firstuse needs an LLVM with zstd");

constexpr StringLiteral Magic = "firstuse summaries ", FormatVersion = "3";

/// Any change to the program may change what it extracts.
static std::string identifyTool() {
  std::string Executable = sys::fs::getMainExecutable(
      "firstuse", reinterpret_cast<void *>(&identifyTool));
  return FIRSTUSE_VERSION " " LLVM_VERSION_STRING " " +
         utohexstr(stateOf(Executable));
}

static const std::string &header() {
  static const std::string Text =
      (Magic + FormatVersion + "\n" + identifyTool() + "\n").str();
  return Text;
}

std::string seal(StringRef Payload) {
  SmallVector<std::uint8_t, 0> Compressed;
  compression::zstd::compress(arrayRefFromStringRef(Payload), Compressed,
                              compression::zstd::BestSpeedCompression);
  std::string Body =
      (Twine(Payload.size()) + "\n" + toStringRef(Compressed)).str();
  return header() + utohexstr(xxh3_64bits(Body)) + "\n" + Body;
}

Expected<std::string> unseal(StringRef Text) {
  if (Text.consume_front(header())) {
    auto [Checksum, Body] = Text.split('\n');
    auto [Digits, Compressed] = Body.split('\n');
    if (size_t Size = 0;
        Checksum == utohexstr(xxh3_64bits(Body)) && to_integer(Digits, Size)) {
      std::string Payload(Size, '\0');
      if (!errorToBool(compression::zstd::decompress(
              arrayRefFromStringRef(Compressed),
              reinterpret_cast<std::uint8_t *>(Payload.data()), Size)))
        return Payload;
    }
  } else if (Text.starts_with(Magic) && Text.count('\n') >= 2) {
    return createStringError("was written by another build of firstuse");
  }
  return createStringError("is truncated or corrupt");
}

Error Blobs::open(StringRef Path) {
  bool IsNew = !sys::fs::exists(Path);
  std::error_code Code = sys::fs::create_directories(Path);
  if (!Code && !sys::fs::is_directory(Path))
    Code = std::make_error_code(std::errc::not_a_directory);
  if (Code)
    return createStringError("cannot use '" + Path +
                             "' as the cache: " + Code.message());
  // The build folder may be in the work tree.
  if (IsNew)
    consumeError(writeWhole((Path + "/.gitignore").str(), [](raw_ostream &OS) {
      OS << "*\n";
      return Error::success();
    }));

  CachePruningPolicy Policy;
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = std::uint64_t(4) << 30;
  pruneCache(Path, Policy);
  Folder = realPath(Path);
  return Error::success();
}

std::string Blobs::pathOf(StringRef Name) const {
  // pruneCache removes only files with this prefix.
  return (Folder + "/llvmcache-" + Name).str();
}

std::string Blobs::sealed(const std::string &Name) const {
  if (auto Found = InMemory.find(Name); Found != InMemory.end())
    return Found->second;
  if (!hasFolder())
    return "";
  auto File = MemoryBuffer::getFile(pathOf(Name), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File ? (*File)->getBuffer().str() : "";
}

void Blobs::write(const std::string &Name, std::string Sealed) {
  if (hasFolder() && Fault.empty())
    Fault = toString(writeWhole(pathOf(Name), [&](raw_ostream &OS) {
      OS << Sealed;
      return Error::success();
    }));
  if (Keeps)
    InMemory[Name] = std::move(Sealed);
}

} // namespace firstuse
