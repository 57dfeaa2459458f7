//===- ParseAgain.h - Exact parses, in workers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_PARSEAGAIN_H
#define FIRSTUSE_REFACTOR_APPLY_PARSEAGAIN_H

#include "refactor/parse/Parse.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace firstuse {

namespace accessor {
class MacroLog;
} // namespace accessor

/// Runs in a worker. The bytes that it returns go to the parent.
using Inspection = llvm::function_ref<std::string(
    FileIndex, clang::ASTContext &, const accessor::MacroLog &)>;

/// What \p Inspect returns for each of the jobs. Fails if one does not parse.
llvm::Expected<std::map<FileIndex, std::string>>
parseAgain(const Project &Build, const Overlay &Edited,
           const std::set<FileIndex> &Jobs, unsigned Parallel,
           Inspection Inspect);

enum class MissingHeaders : std::uint8_t { PassOver, Fail };

/// Clang's errors on each of the jobs, without their places.
std::vector<std::vector<std::string>>
findErrors(llvm::ArrayRef<CompileJob> Jobs, const Overlay &Edited,
           unsigned Parallel,
           MissingHeaders Missing = MissingHeaders::PassOver);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_PARSEAGAIN_H
