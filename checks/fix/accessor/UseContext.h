//===- UseContext.h - What surrounds the use of a variable ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_USECONTEXT_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_USECONTEXT_H

#include "checks/fix/accessor/FileUses.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace firstuse::accessor {

class Places;

/// A node on the way from the root of the AST to an expression.
struct Ancestor {
  /// How a type, a template argument or an attribute evaluates the expression
  /// in it.
  enum class Operand : std::uint8_t { None, Decltype, Unevaluated, Constant };

  const clang::Stmt *Statement = nullptr;
  const clang::Decl *Declaration = nullptr;
  Operand Role = Operand::None;
};

/// \p Path leads to the expression that names the variable. Fills in \p Found,
/// and adds to the objections of \p Used.
void describeUse(llvm::ArrayRef<Ancestor> Path, Places &Where, Use &Found,
                 VariableUses &Used);

/// Null outside functions.
const clang::FunctionDecl *enclosingFunction(llvm::ArrayRef<Ancestor> Path);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_USECONTEXT_H
