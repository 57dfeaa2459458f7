//===- Log.cpp - Writing an event -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/Log.h"
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace firstuse::trace {

/// Room for a whole stack of the longest paths. Most is never touched.
constexpr std::size_t Capacity = 2 << 20;

// Copied at the start, since a program may overwrite its environment.
static char LogPath[PATH_MAX], ProgramPath[PATH_MAX];

bool findLog() {
  const char *Path = std::getenv(LogVariable);
  if (!Path || std::strlen(Path) >= sizeof(LogPath))
    return false;
  std::snprintf(LogPath, sizeof(LogPath), "%s", Path);
  return readlink("/proc/self/exe", ProgramPath, sizeof(ProgramPath) - 1) > 0;
}

const char *programPath() { return ProgramPath; }

const link_map *binaryAt(const void *Address) {
  // Unlike dladdr, this does not wait for a thread that is loading a library.
  dl_find_object Found;
  return _dl_find_object(const_cast<void *>(Address), &Found) == 0
             ? Found.dlfo_link_map
             : nullptr;
}

EventWriter::EventWriter(EventKind Kind) {
  void *Memory = mmap(nullptr, Capacity, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Buffer = Memory == MAP_FAILED ? nullptr : static_cast<char *>(Memory);
  const char Letter[] = {static_cast<char>(Kind), 0};
  addField(Letter);
  addField(ProgramPath);
}

EventWriter::~EventWriter() {
  if (!Buffer)
    return;
  append("", 1);
  int Log = open(LogPath, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (Log >= 0) {
    // The program must not notice a failure; the tool does, by a cut event.
    [[maybe_unused]] ssize_t Written = write(Log, Buffer, Size);
    close(Log);
  }
  munmap(Buffer, Capacity);
}

void EventWriter::append(const char *Text, std::size_t Length) {
  if (!Buffer || Length > Capacity - Size)
    return;
  std::memcpy(Buffer + Size, Text, Length);
  Size += Length;
}

void EventWriter::addField(const char *Text) {
  if (!*Text)
    Text = NoValue;
  append(Text, std::strlen(Text) + 1);
}

void EventWriter::addPath(const link_map &Binary) {
  if (!*Binary.l_name)
    return addField(ProgramPath);
  if (*Binary.l_name != '/' && Buffer && getcwd(Buffer + Size, PATH_MAX)) {
    Size += std::strlen(Buffer + Size);
    append("/", 1);
  }
  addField(Binary.l_name);
}

void EventWriter::addAddress(const void *Address) {
  auto Offset = reinterpret_cast<std::uintptr_t>(Address);
  if (const link_map *Binary = binaryAt(Address)) {
    addPath(*Binary);
    Offset -= Binary->l_addr;
  } else {
    addField(NoValue);
  }
  char Digits[2 * sizeof(Offset) + 1];
  std::snprintf(Digits, sizeof(Digits), "%zx", Offset);
  addField(Digits);
}

} // namespace firstuse::trace
