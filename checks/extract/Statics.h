//===- Statics.h - The facts about one static -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_STATICS_H
#define FIRSTUSE_CHECKS_EXTRACT_STATICS_H

#include "checks/extract/Extraction.h"

namespace firstuse {

/// Adds the definition of a variable with static or thread storage to the
/// summary, with its initializer and destructor. Device variables are left out.
void addStatic(Extraction &Unit, const clang::VarDecl &Definition);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_STATICS_H
