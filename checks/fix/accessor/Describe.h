//===- Describe.h - What a rewrite must know of a declaration ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_DESCRIBE_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_DESCRIBE_H

#include "checks/fix/accessor/FileUses.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class DeclContext;
class FunctionDecl;
class IdentifierInfo;
class VarDecl;
} // namespace clang

namespace firstuse::accessor {

class Places;

/// The declaration that \p Var is instantiated from or specializes, or else its
/// own first one.
const clang::VarDecl *originOf(const clang::VarDecl *Var);

/// The named namespaces and classes that \p Context is or is in.
std::vector<std::string> scopeNames(const clang::DeclContext *Context);

/// The identifiers that a declaration expands to.
using Words = llvm::ArrayRef<const clang::IdentifierInfo *>;

/// Adds the traits and objections of a declaration, instantiated or written.
void describeType(const clang::VarDecl &Var, Places &Where,
                  VariableUses &Record);

/// Adds a declaration as it is written. Returns the last token of its name
/// there, in the expansion that makes it.
clang::SourceLocation describeDeclaration(const clang::VarDecl &Var,
                                          Words Spelled, const MacroLog &Macros,
                                          Places &Where, VariableUses &Record);

/// Whether the definition would mean the same as a local in \p Function.
bool canMoveInto(const clang::VarDecl &Var, Words Spelled,
                 const clang::FunctionDecl &Function);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_DESCRIBE_H
