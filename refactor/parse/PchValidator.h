//===- PchValidator.h - When a shared header misleads -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With a shared header, a file starts as if it had included all of that first.
// This changes its meaning if:
//
//   - it sets a macro that a header would have read, and then includes that;
//   - it uses or tests a macro of a header that it has not included;
//   - it uses __COUNTER__, which a library that it may not include has
//   advanced;
//   - one of its include folders has a header that a library would have got.
//
// A declaration that clashes is an error, which Clang finds by itself.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PCHVALIDATOR_H
#define FIRSTUSE_REFACTOR_PARSE_PCHVALIDATOR_H

#include "checks/extract/Contents.h"
#include "llvm/ADT/Twine.h"

namespace clang {
class DiagnosticsEngine;
class Preprocessor;
} // namespace clang

namespace firstuse {

struct SharedHeader;

/// Ends a parse that must do without its shared header.
void objectToSharing(clang::DiagnosticsEngine &Errors, const llvm::Twine &Why);

/// Objects to each of those. The result is for Contents::Arrival.
decltype(Contents::Arrival) watchForChangedMeaning(clang::Preprocessor &PP,
                                                   const SharedHeader &Shared);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PCHVALIDATOR_H
