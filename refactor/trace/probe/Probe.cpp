//===- Probe.cpp - What the loader calls in a traced process --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The probe is an auditing library: see rtld-audit(7). Unlike a preloaded one,
// it hears of each library whoever opens it, and it adds no symbol to the
// program. It has a C library of its own, and so its own errno; it uses no C++
// library.
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/Log.h"
#include "refactor/trace/probe/Phase.h"
#include "refactor/trace/probe/StaticTls.h"
#include "refactor/trace/probe/Stubs.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fnmatch.h>
#include <unistd.h>

namespace firstuse::trace {
namespace {

struct MappedRuntime {
  /// Null if the slot is free.
  std::atomic<const link_map *> Library;
  /// It outlasts a fork, so it has the number of the process that mapped it.
  char Id[24];
};

constexpr std::size_t MostRuntimes = 128;

} // namespace

// The loader's lock is held whenever these change.
static MappedRuntime Runtimes[MostRuntimes];
static unsigned RuntimeCount;
/// Each ends in a zero byte, and the last in two.
static char *Patterns;
static bool HasLoadedProgram;
static int (*RealDescribeAddress)(const void *, Dl_info *);

static bool readPatterns() {
  const char *Given = std::getenv(RuntimesVariable);
  if (!Given || asprintf(&Patterns, "%s/", Given) < 0)
    return false;
  std::replace(Patterns, Patterns + std::strlen(Patterns), '/', '\0');
  return true;
}

static bool isRuntimeName(const char *Path) {
  const char *Slash = std::strrchr(Path, '/');
  for (const char *Each = Patterns; *Each; Each += std::strlen(Each) + 1)
    if (fnmatch(Each, Slash ? Slash + 1 : Path, 0) == 0)
      return true;
  return false;
}

static MappedRuntime *slotOf(const link_map *Library) {
  for (MappedRuntime &Each : Runtimes)
    if (Each.Library == Library)
      return &Each;
  return nullptr;
}

static bool isInRuntime(const void *Address) {
  const link_map *Binary = binaryAt(Address);
  return Binary && slotOf(Binary);
}

static void logBinary(EventKind Kind, const link_map &Binary) {
  EventWriter Event(Kind);
  Event.addPath(Binary);
  Event.addField(NoValue);
}

static void addCalls(const Stack &Current, EventWriter &Event) {
  for (std::size_t I = 0; I < Current.Size; ++I)
    Event.addAddress(Current.Calls[I]);
}

static void noteRuntime(const link_map &Library, Exports &Symbols) {
  MappedRuntime *Slot = slotOf(nullptr);
  if (!Slot || !installStubs(Symbols))
    logBinary(EventKind::Unwatched, Library);
  if (!Slot)
    return;
  std::snprintf(Slot->Id, sizeof(Slot->Id), "%d.%u", getpid(), ++RuntimeCount);
  char Ids[MostRuntimes * sizeof(Slot->Id)];
  char *End = stpcpy(Ids, Slot->Id);
  for (const MappedRuntime &Other : Runtimes)
    if (Other.Library)
      End = stpcpy(stpcpy(End, " "), Other.Id);
  Slot->Library = &Library;

  EventWriter Event(EventKind::RuntimeMapped);
  Event.addPath(Library);
  Event.addField(Ids);
  if (HasLoadedProgram)
    addCalls(Stack(/*Whole=*/true), Event);
}

/// Libraries find a runtime's folder by asking dladdr about a function of it.
static int describeAddress(const void *Address, Dl_info *Info) {
  const Stub *Found = stubAt(Address);
  int Result = RealDescribeAddress(Found ? Found->Target : Address, Info);
  if (Found && Result) {
    Info->dli_sname = Found->Name;
    Info->dli_saddr = const_cast<void *>(Address);
  }
  return Result;
}

static void noteCLibrary(const link_map &Library, Exports &Symbols) {
  if (!Symbols.detach())
    return logBinary(EventKind::Unwatched, Library);
  watchCLibrary(Symbols);
  for (std::size_t I = 0; I < Symbols.size(); ++I) {
    const char *Name = Symbols.functionName(I);
    if (!Name || std::strcmp(Name, "dladdr") != 0)
      continue;
    RealDescribeAddress =
        reinterpret_cast<decltype(RealDescribeAddress)>(Symbols.address(I));
    Symbols.redirect(I, reinterpret_cast<void *>(describeAddress));
  }
}

void firstuseNoteCall(const Stub *Called, void *const *ReturnAddress) {
  // Unwinding takes microseconds, which a loop of launches would feel.
  if (!isNewCall(ReturnAddress))
    return;
  Stack Current;
  if (Current.During == Stack::Phase::Main)
    return;
  const Handler *Registered =
      Current.During == Stack::Phase::Exit ? Current.InHandler : nullptr;
  const void *Function =
      Registered ? reinterpret_cast<void *>(Registered->Function) : nullptr;
  // What runtimes ask of each other is their own affair.
  if (isInRuntime(Function) ||
      std::any_of(Current.Calls, Current.Calls + Current.Size, isInRuntime))
    return;

  EventWriter Event(Current.During == Stack::Phase::Load ? EventKind::CallAtLoad
                    : Registered ? EventKind::CallInHandler
                                 : EventKind::CallAtExit);
  Event.addField(Called->Name);
  Event.addField(NoValue);
  if (Registered) {
    Event.addAddress(Function);
    Event.addAddress(Registered->Object);
  }
  addCalls(Current, Event);
}

} // namespace firstuse::trace

using namespace firstuse::trace;

// NOLINTBEGIN(readability-identifier-naming): the loader chose these names.
#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned) {
  // With 0 the loader drops us quietly. It has all that we use in version 1.
  return findLog() && readPatterns() ? 1 : 0;
}

unsigned la_objopen(link_map *Library, Lmid_t Namespace, std::uintptr_t *) {
  if (!HasLoadedProgram && Namespace == LM_ID_BASE)
    reserveStaticTls(*Library);
  notePhaseMayChange();
  logBinary(EventKind::Mapped, *Library);
  Exports Symbols(*Library);
  if (isRuntimeName(Library->l_name) || isRuntimeName(Symbols.loaderName()))
    noteRuntime(*Library, Symbols);
  else if (Namespace == LM_ID_BASE &&
           std::strcmp(Symbols.loaderName(), "libc.so.6") == 0)
    noteCLibrary(*Library, Symbols);
  return 0;
}

void la_activity(std::uintptr_t *, unsigned Activity) {
  HasLoadedProgram |= Activity == LA_ACT_CONSISTENT;
  notePhaseMayChange();
}

void la_preinit(std::uintptr_t *) { noteMainStarts(); }

unsigned la_objclose(std::uintptr_t *Cookie) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): by default it is the link map.
  if (MappedRuntime *Slot = slotOf(reinterpret_cast<link_map *>(*Cookie)))
    Slot->Library = nullptr;
  return 0;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
