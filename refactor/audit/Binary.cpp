//===- Binary.cpp - Opening a program or library --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Binary.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse::binary {

// Far above what a debug build of a large library needs.
constexpr std::uint64_t MostGibibytes = 32, MostSymbols = 30'000'000;

char ForeignFile::ID;

Code::Code(StringRef Name, bool IsExported)
    : NameHash(xxh3_64bits(Name)), IsExported(IsExported) {}

StringRef Binary::fileName() const { return sys::path::filename(Path); }

bool Binary::defines(StringRef Function) const {
  return std::binary_search(Functions.begin(), Functions.end(), Code(Function));
}

Error checkSymbolCount(std::uint64_t Count) {
  if (Count <= MostSymbols)
    return Error::success();
  return createStringError("it has " + Twine(Count) +
                           " symbols, and the limit is " + Twine(MostSymbols));
}

static Error checkKind(StringRef Bytes) {
  auto Foreign = [](StringRef What) {
    return make_error<ForeignFile>("it is " + What +
                                   ", not an ELF or PE program or library");
  };
  switch (identify_magic(Bytes)) {
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
  case file_magic::pecoff_executable:
    return Error::success();
  case file_magic::elf_relocatable:
  case file_magic::bitcode:
    return Foreign("an object file");
  case file_magic::archive:
    return Foreign("a static library");
  case file_magic::macho_executable:
  case file_magic::macho_bundle:
  case file_magic::macho_dynamically_linked_shared_lib:
  case file_magic::macho_object:
  case file_magic::macho_universal_binary:
    return Foreign("a Mach-O file");
  default:
    break;
  }
  constexpr size_t ElfHeader = 64, PeHeaders = 256;
  if ((Bytes.starts_with("\177ELF") && Bytes.size() < ElfHeader) ||
      (Bytes.starts_with("MZ\x90") && Bytes.size() < PeHeaders))
    return createStringError("it is truncated inside its header");
  if (Bytes.starts_with("PK\3\4"))
    return make_error<ForeignFile>(
        "it is a zip archive; unpack it, and give the folder");
  return Foreign(Bytes.empty() ? "empty" : "another kind of file");
}

static Expected<std::unique_ptr<MemoryBuffer>> open(StringRef Path) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return errorCodeToError(Code);
  // Opening a pipe would wait for its writer.
  if (!sys::fs::is_regular_file(Status))
    return make_error<ForeignFile>("it is not a regular file");
  if (Status.getSize() > MostGibibytes << 30)
    return createStringError("it is larger than the limit of " +
                             Twine(MostGibibytes) + " GiB");
  // With no terminator it is mapped, and only what we look at is read.
  return errorOrToExpected(MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false));
}

static Error readObject(Binary &Into) {
  Expected<std::unique_ptr<object::ObjectFile>> File =
      object::ObjectFile::createObjectFile(*Into.Buffers.front());
  if (!File)
    return File.takeError();
  Into.Platform = (*File)->getFileFormatName();
  if (const auto *Elf = dyn_cast<object::ELFObjectFileBase>(File->get()))
    return readElf(*Elf, Into);
  return readPe(*cast<object::COFFObjectFile>(File->get()), Into);
}

Expected<std::unique_ptr<Binary>> readBinary(StringRef Path) {
  auto Read = std::make_unique<Binary>();
  Read->Path = Read->DebugPath = Path;
  if (Error Failure = open(Path).moveInto(Read->Buffers.emplace_back()))
    return Failure;
  if (Error Failure = checkKind(Read->Buffers.front()->getBuffer()))
    return Failure;
  if (Error Failure = readObject(*Read)) {
    if (Failure.isA<ForeignFile>())
      return Failure;
    return createStringError("it is truncated or corrupt: " +
                             toString(std::move(Failure)));
  }
  sort(Read->Functions);
  return Read;
}

} // namespace firstuse::binary
