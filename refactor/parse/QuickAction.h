//===- QuickAction.h - A parse with shortcuts -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_QUICKACTION_H
#define FIRSTUSE_REFACTOR_PARSE_QUICKACTION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <memory>

namespace clang {
class ASTContext;
class FrontendAction;
} // namespace clang

namespace firstuse {

struct Catalogue;
struct Contents;
struct SharedHeader;

/// Leaves out the instances of standard templates that a summary would not look
/// into, and hands over the AST if it has no errors. \p Shared is the header
/// that the command line loads, or null.
std::unique_ptr<clang::FrontendAction> makeQuickAction(
    const SharedHeader *Shared, const Catalogue &Known,
    llvm::function_ref<void(clang::ASTContext &, const Contents &)> Handle);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_QUICKACTION_H
