//===- Phase.cpp - Whether a thread is loading or exiting -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stack tells: it holds a call of dlopen or of exit, or main has yet to
// start. Handlers for exit are wrapped only so that they can be named, since
// the stack shows neither their object nor a function that ends in a jump.
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/probe/Phase.h"
#include "refactor/trace/probe/Log.h"
#include <atomic>
#include <cstring>
#include <iterator>
#include <unwind.h>

namespace firstuse::trace {
namespace {

using Registrar = int(void (*)(void *), void *, void *);

struct Landmarks {
  const void *Exit, *Open, *OpenInNamespace, *StartMain;
  Registrar *AtExit, *AtThreadExit;
};

struct Walk {
  Stack &Into;
  bool Whole;
  const link_map *Probe;
};

} // namespace

static Landmarks CLibrary;
static std::atomic<bool> MainStarted;
static std::atomic<std::uint64_t> Epoch, RecentCalls[1024];

// Our own malloc would not be safe across the program's fork.
static Handler Handlers[1 << 18];
static std::atomic<std::size_t> HandlerCount;
static std::atomic<const Handler *> Running;

void notePhaseMayChange() { ++Epoch; }

void noteMainStarts() {
  MainStarted = true;
  notePhaseMayChange();
}

bool isNewCall(void *const *Stack) {
  constexpr std::uint64_t Multiplier = 0x9E3779B97F4A7C15;
  std::uint64_t Hash = Epoch.load(std::memory_order_relaxed);
  for (const void *Part :
       {static_cast<const void *>(Stack), static_cast<const void *>(*Stack)})
    Hash = (Hash * Multiplier) ^ reinterpret_cast<std::uintptr_t>(Part);
  std::atomic<std::uint64_t> &Slot =
      RecentCalls[(Hash * Multiplier >> 32) % std::size(RecentCalls)];
  if (Slot.load(std::memory_order_relaxed) == Hash)
    return false;
  Slot.store(Hash, std::memory_order_relaxed);
  return true;
}

static void runHandler(void *Registered) {
  const auto *Own = static_cast<const Handler *>(Registered);
  const Handler *Outer = Running.exchange(Own);
  notePhaseMayChange();
  Own->Function(Own->Object);
  Running = Outer;
}

template <Registrar *Landmarks::*Real>
static int registerHandler(void (*Function)(void *), void *Object,
                           void *Library) {
  std::size_t Index = HandlerCount++;
  if (Index >= std::size(Handlers))
    return (CLibrary.*Real)(Function, Object, Library);
  Handlers[Index] = {Function, Object};
  return (CLibrary.*Real)(runHandler, &Handlers[Index], Library);
}

template <Registrar *Landmarks::*Real>
static void takeOver(Exports &Library, std::size_t Index) {
  CLibrary.*Real = reinterpret_cast<Registrar *>(Library.address(Index));
  Library.redirect(Index, reinterpret_cast<void *>(registerHandler<Real>));
}

void watchCLibrary(Exports &Library) {
  for (std::size_t I = 0; I < Library.size(); ++I) {
    auto Is = [Name = Library.functionName(I)](const char *Wanted) {
      return Name && std::strcmp(Name, Wanted) == 0;
    };
    if (Is("exit"))
      CLibrary.Exit = Library.address(I);
    else if (Is("dlopen"))
      CLibrary.Open = Library.address(I);
    else if (Is("dlmopen"))
      CLibrary.OpenInNamespace = Library.address(I);
    else if (Is("__libc_start_main"))
      CLibrary.StartMain = Library.address(I);
    else if (Is("__cxa_atexit"))
      takeOver<&Landmarks::AtExit>(Library, I);
    else if (Is("__cxa_thread_atexit_impl"))
      takeOver<&Landmarks::AtThreadExit>(Library, I);
  }
}

// NOLINTBEGIN(performance-no-int-to-ptr): the unwinder gives integers.
static _Unwind_Reason_Code visitFrame(_Unwind_Context *Frame, void *Argument) {
  auto &[Into, Whole, Probe] = *static_cast<Walk *>(Argument);
  const void *Function =
      reinterpret_cast<void *>(_Unwind_GetRegionStart(Frame));
  const void *Call = reinterpret_cast<void *>(_Unwind_GetIP(Frame) - 1);
  const link_map *Binary = binaryAt(Call);
  if (!Binary || Function == CLibrary.StartMain)
    return _URC_END_OF_STACK;
  if (!Whole) {
    if (Function == CLibrary.Exit) {
      Into.During = Stack::Phase::Exit;
      return _URC_END_OF_STACK;
    }
    if (Function == CLibrary.Open || Function == CLibrary.OpenInNamespace) {
      Into.During = Stack::Phase::Load;
      return _URC_END_OF_STACK;
    }
    if (Function == reinterpret_cast<void *>(runHandler) && !Into.InHandler)
      Into.InHandler = Running;
  }
  if (Binary != Probe && !Into.InHandler && Into.Size < Stack::Capacity)
    Into.Calls[Into.Size++] = Call;
  return _URC_NO_REASON;
}
// NOLINTEND(performance-no-int-to-ptr)

Stack::Stack(bool Whole) : During(MainStarted ? Phase::Main : Phase::Load) {
  Walk State{*this, Whole, binaryAt(&CLibrary)};
  _Unwind_Backtrace(visitFrame, &State);
}

} // namespace firstuse::trace
