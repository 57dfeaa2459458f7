//===- Exports.cpp - Redirecting a library's functions --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/Exports.h"
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <sys/mman.h>

namespace firstuse::trace {

template <typename T> static T *pointerTo(ElfW(Addr) Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}

/// The table ends with the chain that starts last.
static std::size_t countByGnuHash(const std::uint32_t *Header) {
  std::uint32_t BucketCount = Header[0], FirstHashed = Header[1];
  const std::uint32_t *Buckets =
      Header + 4 + Header[2] * (sizeof(ElfW(Addr)) / sizeof(std::uint32_t));
  const std::uint32_t *Chains = Buckets + BucketCount;
  std::uint32_t Last = BucketCount ? *std::max_element(Buckets, Chains) : 0;
  if (Last < FirstHashed)
    return FirstHashed;
  while (!(Chains[Last - FirstHashed] & 1))
    ++Last;
  return Last + 1;
}

Exports::Exports(const link_map &Library) : Library(Library) {
  // The loader adds the base to these addresses, if the section is writable.
  auto Absolute = [&](const ElfW(Dyn) & Entry) {
    return Entry.d_un.d_ptr +
           (Entry.d_un.d_ptr < Library.l_addr ? Library.l_addr : 0);
  };
  const ElfW(Dyn) *NameEntry = nullptr;
  for (ElfW(Dyn) *Entry = Library.l_ld; Entry && Entry->d_tag; ++Entry) {
    if (Entry->d_tag == DT_SYMTAB)
      TableEntry = Entry;
    else if (Entry->d_tag == DT_SONAME)
      NameEntry = Entry;
    else if (Entry->d_tag == DT_STRTAB)
      Strings = pointerTo<char>(Absolute(*Entry));
    else if (Entry->d_tag == DT_HASH)
      Count = pointerTo<std::uint32_t>(Absolute(*Entry))[1];
    else if (Entry->d_tag == DT_GNU_HASH)
      Count = countByGnuHash(pointerTo<std::uint32_t>(Absolute(*Entry)));
  }
  if (Strings && NameEntry)
    LoaderName = Strings + NameEntry->d_un.d_val;
}

bool Exports::detach() {
  if (!TableEntry || !Strings || TableEntry->d_un.d_ptr < Library.l_addr)
    return false;
  std::size_t Size = Count * sizeof(ElfW(Sym));
  void *Copy = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Copy == MAP_FAILED)
    return false;
  std::memcpy(Copy, pointerTo<void>(TableEntry->d_un.d_ptr), Size);
  Symbols = static_cast<ElfW(Sym) *>(Copy);
  TableEntry->d_un.d_ptr = reinterpret_cast<ElfW(Addr)>(Copy);
  return true;
}

const char *Exports::functionName(std::size_t Index) const {
  const ElfW(Sym) &Symbol = Symbols[Index];
  return Symbol.st_shndx != SHN_UNDEF &&
                 ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC
             ? Strings + Symbol.st_name
             : nullptr;
}

void *Exports::address(std::size_t Index) const {
  return pointerTo<void>(Library.l_addr + Symbols[Index].st_value);
}

void Exports::redirect(std::size_t Index, const void *To) {
  Symbols[Index].st_value = reinterpret_cast<ElfW(Addr)>(To) - Library.l_addr;
}

} // namespace firstuse::trace
