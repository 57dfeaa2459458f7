//===- Protocol.h - What the probe tells the tool ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The probe runs inside each traced process, and appends its events to one
// file. An event is a row of fields that each end in a zero byte: the kind, the
// program, a subject, a detail, then a binary and a hexadecimal offset for each
// address, then an empty field. No other field is empty.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROTOCOL_H
#define FIRSTUSE_REFACTOR_TRACE_PROTOCOL_H

#include <cstdint>

namespace firstuse::trace {

/// The file to append to.
constexpr const char *LogVariable = "FIRSTUSE_TRACE_LOG";
/// Patterns for fnmatch, apart by slashes, for the file names of runtimes.
constexpr const char *RuntimesVariable = "FIRSTUSE_TRACE_RUNTIMES";

/// Stands for a field that has no value.
constexpr const char *NoValue = "-";

/// The addresses of an event are a stack, from its innermost call outwards.
enum class EventKind : std::uint8_t {
  /// The subject is a binary.
  Mapped = 'm',
  /// The subject is a runtime. The detail is an ID for this mapping, then those
  /// of the runtimes that the process has already, apart by spaces.
  RuntimeMapped = 'r',
  /// The subject is a runtime whose calls the probe cannot see.
  Unwatched = 'u',
  /// The subject is the function of a runtime that is called.
  CallAtLoad = 'l',
  CallAtExit = 'e',
  /// The same, but the stack follows the function and the object that were
  /// registered for exit.
  CallInHandler = 'h',
};

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROTOCOL_H
