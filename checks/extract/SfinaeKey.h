//===- SfinaeKey.h - A static that SFINAE names -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SFINAEKEY_H
#define FIRSTUSE_CHECKS_EXTRACT_SFINAEKEY_H

#include "checks/extract/Extraction.h"

namespace firstuse {

/// Empty unless the static is mutable, and is one object only because the
/// linker merges the symbols of several files.
std::vector<SfinaeKey> findSfinaeKeys(Extraction &Unit,
                                      const clang::VarDecl &Definition);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SFINAEKEY_H
