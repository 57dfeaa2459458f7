//===- Branches.h - What can be told about a branch -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_BRANCHES_H
#define FIRSTUSE_CHECKS_EXTRACT_BRANCHES_H

#include <cstdint>
#include <optional>

namespace clang {
class ASTContext;
class Expr;
class Stmt;
} // namespace clang

namespace firstuse {

/// The outcome of a condition, if it is the same in every run.
std::optional<bool> constantOutcome(const clang::Expr *Test,
                                    const clang::ASTContext &Context);
/// An integer as Source::Kind::Constant holds it, if it is constant and fits.
std::optional<std::uint32_t> constantOf(const clang::Expr *Value,
                                        const clang::ASTContext &Context);
/// Whether the code ends in a throw, or in a call that does not return.
bool endsInFailure(const clang::Stmt *Code);
/// Whether control never gets to the statement that follows.
bool leavesBlock(const clang::Stmt *Code, const clang::ASTContext &Context);
/// Whether control can jump into the code from outside.
bool hasLabel(const clang::Stmt *Code);
/// Whether this outcome of the test says that a device call has failed.
bool meansDeviceError(const clang::Expr *Test, bool Outcome);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_BRANCHES_H
