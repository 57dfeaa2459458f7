//===- Modelling.h - The model of a library ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_MODELLING_H
#define FIRSTUSE_CHECKS_ANALYSIS_MODELLING_H

#include "checks/analysis/ProgramEffects.h"

namespace firstuse {

/// What each function does that the libraries of a build define for others.
/// Sorted by name.
ModelledFunctions modelFunctions(ProgramEffects &Effects);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_MODELLING_H
