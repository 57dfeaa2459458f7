//===- Paths.h - The words for a way through code ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_PATHS_H
#define FIRSTUSE_CHECKS_ANALYSIS_PATHS_H

#include "checks/analysis/Order.h"
#include "llvm/ADT/Twine.h"

namespace firstuse {

inline std::string quote(llvm::StringRef Name) {
  return ("'" + Name + "'").str();
}

/// Such as "the initializer of 'x'" or "the atexit handler 'f'".
std::string describeRoot(const Program &Whole, const Root &Start);

/// Sets the root of \p Report, and adds a note for each step of the way.
void addPath(Finding &Report, const Program &Whole, const Conflict &Fault);

/// Such as "calls cudaFree" or "launches the kernel 'scale'".
std::string describeDeviceCall(const Program &Whole, SymbolId Callee);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_PATHS_H
