//===- LoaderCache.cpp - Where the system keeps its libraries -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/LoaderCache.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace firstuse::binary {

LoaderCache::LoaderCache(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  // Up to glibc 2.31, a table in an older format comes first.
  constexpr StringLiteral Magic = "glibc-ld.so.cache1.1";
  StringRef Bytes = (*Buffer)->getBuffer();
  Bytes = Bytes.substr(Bytes.find(Magic));
  DataExtractor Table(Bytes, sys::IsLittleEndianHost, /*AddressSize=*/0);
  auto Word = [&](std::uint64_t Offset) { return Table.getU32(&Offset); };
  auto Text = [&](std::uint64_t Offset) { return Table.getCStrRef(&Offset); };

  // An entry has flags, a name, a path, an unused word and 64 bits that mark a
  // variant for some processors.
  constexpr std::uint64_t HeaderSize = 48, EntrySize = 24;
  std::uint64_t End = std::min<std::uint64_t>(
      HeaderSize + EntrySize * Word(Magic.size()), Bytes.size());
  for (std::uint64_t At = HeaderSize; At < End; At += EntrySize)
    if (!Word(At + 16) && !Word(At + 20))
      Paths[Text(Word(At + 4))].emplace_back(Text(Word(At + 8)));
}

std::vector<std::string> LoaderCache::pathsOf(StringRef Name) const {
  std::vector<std::string> Found = Paths.lookup(Name);
  for (StringRef Folder : {"/lib64/", "/usr/lib64/", "/lib/", "/usr/lib/"})
    Found.push_back((Folder + Name).str());
  return Found;
}

} // namespace firstuse::binary
