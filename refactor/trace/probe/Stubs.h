//===- Stubs.h - Code that notes a call and passes it on --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROBE_STUBS_H
#define FIRSTUSE_REFACTOR_TRACE_PROBE_STUBS_H

#include "refactor/trace/probe/Exports.h"

namespace firstuse::trace {

/// Stands in for one function of a runtime, whatever its signature. Its address
/// is that of the function to everyone who looks the function up.
struct Stub {
  unsigned char Code[16];
  void (*Entry)();
  void *Target;
  const char *Name;
};

/// Puts a stub in place of each function that may be a device call. Returns
/// false if it cannot.
bool installStubs(Exports &Runtime);

/// Null if no stub starts there.
const Stub *stubAt(const void *Address);

/// Runs before each call through a stub. \p Stack points at the return address.
extern "C" void firstuseNoteCall(const Stub *Called, void *const *Stack);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROBE_STUBS_H
