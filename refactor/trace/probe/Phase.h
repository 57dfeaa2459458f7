//===- Phase.h - Whether a thread is loading or exiting ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROBE_PHASE_H
#define FIRSTUSE_REFACTOR_TRACE_PROBE_PHASE_H

#include "refactor/trace/probe/Exports.h"
#include <cstdint>

namespace firstuse::trace {

/// Learns where the C library's exit and dlopen are, and takes over the
/// functions that register handlers for exit.
void watchCLibrary(Exports &Library);

void noteMainStarts();
/// Says that code may now run in another phase than it did.
void notePhaseMayChange();
/// Whether a call from this instruction, at this depth of this stack, is the
/// first since the phase could last have changed.
bool isNewCall(void *const *Stack);

/// What was registered to run at exit.
struct Handler {
  void (*Function)(void *);
  void *Object;
};

/// The calls that led here, up to the start of their phase.
struct Stack {
  enum class Phase : std::uint8_t { Load, Main, Exit };
  static constexpr std::size_t Capacity = 200;

  /// With \p Whole, it goes on past the start of the phase.
  explicit Stack(bool Whole = false);

  /// Within each call, from the innermost outwards. None is the probe's.
  const void *Calls[Capacity];
  std::size_t Size = 0;
  Phase During = Phase::Main;
  /// Set if the outermost call is in a handler that we saw registered.
  const Handler *InHandler = nullptr;
};

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROBE_PHASE_H
