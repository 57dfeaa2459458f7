//===- Interface.h - How a client sees a symbol -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_INTERFACE_H
#define FIRSTUSE_CHECKS_EXTRACT_INTERFACE_H

#include "checks/extract/Extraction.h"

namespace firstuse {

/// Fills in how a client can call it. Function::Inline must be set.
void describeInterface(Extraction &Unit, const clang::FunctionDecl &Definition,
                       Function &Body);
/// Fills in Static::Declarations.
void describeInterface(Extraction &Unit, const clang::VarDecl &Definition,
                       Static &Facts);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_INTERFACE_H
