//===- StaticTls.cpp - Room for thread-local storage ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/StaticTls.h"
#include "refactor/trace/probe/Log.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace firstuse::trace {

/// How much of the surplus an earlier start has added.
constexpr const char *ReservedVariable = "FIRSTUSE_TRACE_TLS";
constexpr const char *Tunable = "glibc.rtld.optional_static_tls=";
/// That tunable's default. The C and C++ libraries fit in it.
constexpr unsigned long UsualSurplus = 512;

static unsigned long Needed;

/// The kernel has the words as they were, though the loader may have been run
/// by name and has then dropped its own.
static void startAgain() {
  std::FILE *Line = std::fopen("/proc/self/cmdline", "re");
  if (!Line)
    return;
  char **Words = nullptr;
  for (std::size_t Count = 0, Size = 0;; ++Count) {
    void *Longer =
        std::realloc(static_cast<void *>(Words), (Count + 1) * sizeof(char *));
    if (!Longer)
      break;
    Words = static_cast<char **>(Longer);
    Words[Count] = nullptr;
    if (getdelim(&Words[Count], &Size, 0, Line) >= 0)
      continue;
    Words[Count] = nullptr;
    execv(programPath(), Words);
    break;
  }
  std::free(static_cast<void *>(Words));
  std::fclose(Line);
}

static unsigned long tlsSizeOf(const link_map &Library) {
  // A library's first segment starts with its header.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *Header = reinterpret_cast<const ElfW(Ehdr) *>(Library.l_addr);
  if (!*Library.l_name || !std::strchr(Library.l_name, '/') || !Header ||
      std::memcmp(Header->e_ident, ELFMAG, SELFMAG) != 0)
    return 0;
  const auto *Segments = reinterpret_cast<const ElfW(Phdr) *>(
      reinterpret_cast<const char *>(Header) + Header->e_phoff);
  for (unsigned I = 0; I < Header->e_phnum; ++I)
    if (Segments[I].p_type == PT_TLS)
      return Segments[I].p_memsz + Segments[I].p_align;
  return 0;
}

static unsigned long numberIn(const char *Text, unsigned long Default) {
  return Text ? std::strtoul(Text, nullptr, 0) : Default;
}

void reserveStaticTls(const link_map &Library) {
  Needed += tlsSizeOf(Library);
  unsigned long Reserved = numberIn(std::getenv(ReservedVariable), 0);
  if (Needed <= Reserved + UsualSurplus)
    return;
  const char *Others = std::getenv("GLIBC_TUNABLES"), *Last = nullptr;
  for (const char *At = Others; At && (At = std::strstr(At, Tunable));)
    Last = At += std::strlen(Tunable);
  char *Tunables = nullptr, Total[32];
  std::snprintf(Total, sizeof(Total), "%lu", Needed);
  if (asprintf(&Tunables, "%s%s%s%lu", Others ? Others : "", Others ? ":" : "",
               Tunable, numberIn(Last, UsualSurplus) + Needed - Reserved) > 0 &&
      setenv("GLIBC_TUNABLES", Tunables, 1) == 0 &&
      setenv(ReservedVariable, Total, 1) == 0)
    startAgain();
}

} // namespace firstuse::trace
