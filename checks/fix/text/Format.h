//===- Format.h - Fit edits to a project's .clang-format --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_FORMAT_H
#define FIRSTUSE_CHECKS_FIX_TEXT_FORMAT_H

#include "checks/fix/text/Edit.h"

namespace firstuse {

/// An initializer of this many lines keeps them as they are.
constexpr size_t LargeInitializer = 12;

/// Adds to the edits of one file what clang-format would change in them. A line
/// that it would have changed even without the edits was formatted by hand, so
/// it is left alone. Does nothing if the file has no .clang-format.
std::vector<Edit> formatEdits(llvm::StringRef Text, std::vector<Edit> Edits);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_FORMAT_H
