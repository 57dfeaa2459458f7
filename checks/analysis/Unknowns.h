//===- Unknowns.h - What runs unseen at load and at exit --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_UNKNOWNS_H
#define FIRSTUSE_CHECKS_ANALYSIS_UNKNOWNS_H

#include "checks/analysis/ProgramEffects.h"

namespace firstuse {

/// Each function once, with the way from the first root that calls it. Those
/// of the standard library are left out.
std::vector<UnknownCode>
findUnknownCode(ProgramEffects &Effects,
                llvm::function_ref<bool(const Root &)> IsWanted);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_UNKNOWNS_H
