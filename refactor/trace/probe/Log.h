//===- Log.h - Writing an event ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROBE_LOG_H
#define FIRSTUSE_REFACTOR_TRACE_PROBE_LOG_H

#include "refactor/trace/Protocol.h"
#include <cstddef>
#include <link.h>

namespace firstuse::trace {

/// Returns false if the environment names no log.
bool findLog();
/// A real path, once the log is found.
const char *programPath();

/// Is appended to the log in one write, when it is destroyed. It takes no lock
/// and leaves no descriptor open.
class EventWriter {
public:
  explicit EventWriter(EventKind Kind);
  EventWriter(const EventWriter &) = delete;
  EventWriter &operator=(const EventWriter &) = delete;
  ~EventWriter();

  void addField(const char *Text);
  void addPath(const link_map &Binary);
  void addAddress(const void *Address);

private:
  void append(const char *Text, std::size_t Length);

  /// Null if there is no memory.
  char *Buffer;
  std::size_t Size = 0;
};

/// Null if no binary is mapped there.
const link_map *binaryAt(const void *Address);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROBE_LOG_H
