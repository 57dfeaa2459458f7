//===- StaticTls.h - Room for thread-local storage --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With an auditor, glibc lays out static TLS before it loads the libraries.
// What they need must then fit in a surplus of a few hundred bytes, which only
// the environment can enlarge.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROBE_STATICTLS_H
#define FIRSTUSE_REFACTOR_TRACE_PROBE_STATICTLS_H

#include <link.h>

namespace firstuse::trace {

/// Call it for each library that the program starts with. It may start the
/// program again, before any of its code has run.
void reserveStaticTls(const link_map &Library);

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROBE_STATICTLS_H
