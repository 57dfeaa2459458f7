//===- Sharing.h - What decides a static's copies ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SHARING_H
#define FIRSTUSE_CHECKS_EXTRACT_SHARING_H

#include "checks/extract/Extraction.h"

namespace firstuse {

Sharing describeSharing(Extraction &Unit, const clang::VarDecl &Definition);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SHARING_H
