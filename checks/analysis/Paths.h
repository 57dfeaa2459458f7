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

/// Such as "'x'", or "'x' in 'f'" for a local static.
std::string describeSymbol(const Program &Whole, SymbolId Id);

/// Such as "the initializer of 'x'" or "the atexit handler 'f'".
std::string describeRoot(const Program &Whole, const Root &Start);

/// A note for each step of the way.
std::vector<Note> describePath(const Program &Whole, const Conflict &Fault);

/// Sets the root and the level of \p Report, and adds those notes.
void addPath(Finding &Report, const Program &Whole, const Conflict &Fault);

/// Such as "calls cudaFree" or "launches the kernel 'scale'".
std::string describeDeviceCall(const Program &Whole, SymbolId Callee);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_PATHS_H
