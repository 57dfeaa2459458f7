//===- ErrorReports.cpp - Errors that do not unwind -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/ErrorReports.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace firstuse {

/// The enumerator or integer constant that the value is, if \p Names has it.
static const ValueDecl *constantAmong(const NameSet &Names, const Expr *Value) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Value ? Value->IgnoreParenCasts() : nullptr);
  if (!Name || !Name->getDecl()->getIdentifier())
    return nullptr;
  const ValueDecl *Named = Name->getDecl();
  const auto *Variable = dyn_cast<VarDecl>(Named);
  bool IsConstant = isa<EnumConstantDecl>(Named) ||
                    (Variable && Variable->hasGlobalStorage() &&
                     Variable->getType().isConstQualified() &&
                     Variable->getType()->isIntegralOrEnumerationType());
  return IsConstant && Names.contains(Named->getName()) ? Named : nullptr;
}

/// The severity that a call or a temporary logs with, if that is an error's.
static const ValueDecl *severityOf(const Stmt &Node, const Catalogue &Known) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  // One with a result may only ask whether the severity is on.
  if (!isa<CXXConstructExpr>(Node) && !(Call && Call->getType()->isVoidType()))
    return nullptr;
  for (const Stmt *Argument : Node.children())
    if (const ValueDecl *Severity = constantAmong(
            Known.ErrorSeverities, dyn_cast_or_null<Expr>(Argument)))
      return Severity;
  return nullptr;
}

static bool mentions(const Stmt *Code, const ValueDecl &Wanted) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Code))
    return Name->getDecl() == &Wanted;
  return Code && llvm::any_of(Code->children(), [&](const Stmt *Child) {
           return mentions(Child, Wanted);
         });
}

const CFGBlock *findErrorReport(const CFGBlock &Block, const Catalogue &Known) {
  for (const CFGElement &Element : Block) {
    std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>();
    if (!Statement)
      continue;
    if (const auto *Return = dyn_cast<ReturnStmt>(Statement->getStmt());
        Return && constantAmong(Known.ErrorCodes, Return->getRetValue()))
      return &Block;
    const ValueDecl *Severity = severityOf(*Statement->getStmt(), Known);
    if (!Severity)
      continue;
    // A test of the log's level is no test for an error.
    const CFGBlock *Test = nullptr;
    if (Block.pred_size() == 1)
      Test = *Block.pred_begin();
    return Test && mentions(Test->getTerminatorCondition(), *Severity) ? Test
                                                                       : &Block;
  }
  return nullptr;
}

} // namespace firstuse
