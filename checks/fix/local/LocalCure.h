//===- LocalCure.h - Cures that each file plans alone -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some cures need no survey of a variable's uses. Every parse that reads the
// finding's file proposes the edits that it can see; the fix is their union,
// and one refusal refuses it.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_LOCALCURE_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_LOCALCURE_H

#include "checks/fix/text/Edit.h"
#include "checks/model/Finding.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace firstuse {

struct Proposal {
  std::vector<Edit> Edits;
  std::optional<Refusal> Refused;
  /// Other files may hold more that must change with it.
  bool NeedsOtherFiles = false;
  /// Code outside the database may rely on what it takes away.
  bool ChangesApi = false;
  /// The names that must mean the same in every configuration.
  std::vector<std::string> Relies;

  auto fields() {
    return std::tie(Edits, Refused, NeedsOtherFiles, ChangesApi, Relies);
  }
};

/// Empty if the parse does not hold what the finding is about.
Proposal propose(clang::ASTContext &Context, const Finding &Fault);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_LOCALCURE_H
