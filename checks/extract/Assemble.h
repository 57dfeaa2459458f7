//===- Assemble.h - From definitions to a summary ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_ASSEMBLE_H
#define FIRSTUSE_CHECKS_EXTRACT_ASSEMBLE_H

#include "checks/model/Pool.h"

namespace firstuse {

/// Puts a file's definitions in an order that does not depend on how they were
/// found. The first \p Ordered statics stay as they are. \p Precompiled, if it
/// is not null, supplies the definitions that \p Made lacks.
Summary assemble(FileFacts Own, Pack Made, size_t Ordered,
                 const Summary *Precompiled);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_ASSEMBLE_H
