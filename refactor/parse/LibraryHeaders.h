//===- LibraryHeaders.h - Which libraries to precompile ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_LIBRARYHEADERS_H
#define FIRSTUSE_REFACTOR_PARSE_LIBRARYHEADERS_H

#include "refactor/parse/SharedHeader.h"

namespace firstuse {

/// One recipe for each set of flags that enough of \p Jobs have. It holds what
/// a sample of those includes.
std::vector<Recipe> planLibraryHeaders(const Project &Build,
                                       llvm::ArrayRef<FileIndex> Jobs,
                                       unsigned Parallel);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_LIBRARYHEADERS_H
