//===- Events.h - What happened in a traced run -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_EVENTS_H
#define FIRSTUSE_REFACTOR_TRACE_EVENTS_H

#include "refactor/trace/Protocol.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace firstuse::trace {

struct Address {
  /// Empty if no binary was mapped there.
  llvm::StringRef Binary;
  std::uint64_t Offset = 0;
};

/// Protocol.h says what the fields mean. They point into the log.
struct Event {
  EventKind Kind;
  llvm::StringRef Program, Subject, Detail;
  std::vector<Address> Addresses;
};

llvm::Expected<std::vector<Event>> parseEvents(llvm::StringRef Log);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_EVENTS_H
