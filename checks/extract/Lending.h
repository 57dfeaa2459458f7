//===- Lending.h - Statics whose address code takes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// This goes by the syntax alone, so it also holds where we lose the pointer.

#ifndef FIRSTUSE_CHECKS_EXTRACT_LENDING_H
#define FIRSTUSE_CHECKS_EXTRACT_LENDING_H

#include "checks/extract/Extraction.h"

namespace firstuse {

/// Adds the statics to which \p Code makes a mutable pointer or reference,
/// other than to return it.
void findLentStatics(Extraction &Unit, const clang::Stmt *Code,
                     llvm::SmallVectorImpl<Digest> &Into);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_LENDING_H
