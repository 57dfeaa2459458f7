//===- Branches.cpp - What can be told about a branch ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Branches.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace firstuse {

std::optional<bool> constantOutcome(const Expr *Test,
                                    const ASTContext &Context) {
  if (!Test || Test->isValueDependent() || Test->containsErrors())
    return std::nullopt;
  if (bool Outcome = false; Test->EvaluateAsBooleanCondition(Outcome, Context))
    return Outcome;
  // The evaluator gives up on `unknown && false`.
  const auto *Logic = dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts());
  if (!Logic || !Logic->isLogicalOp())
    return std::nullopt;
  bool Decisive = Logic->getOpcode() == BO_LOr;
  if (constantOutcome(Logic->getRHS(), Context) == Decisive)
    return Decisive;
  return std::nullopt;
}

std::optional<std::uint32_t> constantOf(const Expr *Value,
                                        const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!Value || Value->isValueDependent() || Value->containsErrors() ||
      !Value->EvaluateAsInt(Result, Context))
    return std::nullopt;
  std::optional<std::int64_t> Number = Result.Val.getInt().tryExtValue();
  if (!Number || !llvm::isInt<31>(*Number))
    return std::nullopt;
  return static_cast<std::uint32_t>(*Number);
}

static bool neverReturns(const Stmt *Node) {
  if (!Node || isa<AbstractConditionalOperator, LambdaExpr, StmtExpr,
                   UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node))
    return false;
  if (const auto *Logic = dyn_cast<BinaryOperator>(Node);
      Logic && Logic->isLogicalOp())
    return false;
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    Callee = Call->getDirectCallee();
  else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Node))
    Callee = Temporary->getTemporary()->getDestructor();
  return isa<CXXThrowExpr>(Node) || (Callee && Callee->isNoReturn()) ||
         llvm::any_of(Node->children(), neverReturns);
}

bool endsInFailure(const Stmt *Code) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Code))
    return llvm::any_of(Block->body(), endsInFailure) &&
           llvm::none_of(Block->body(), llvm::IsaPred<ReturnStmt>);
  if (const auto *Once = dyn_cast_or_null<DoStmt>(Code))
    return endsInFailure(Once->getBody());
  return isa_and_nonnull<Expr>(Code) && neverReturns(Code);
}

bool leavesBlock(const Stmt *Code, const ASTContext &Context) {
  if (const auto *Case = dyn_cast_or_null<SwitchCase>(Code))
    return leavesBlock(Case->getSubStmt(), Context);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Code))
    return !Block->body_empty() && leavesBlock(Block->body_back(), Context);
  if (const auto *If = dyn_cast_or_null<IfStmt>(Code)) {
    if (!leavesBlock(If->getThen(), Context) &&
        !leavesBlock(If->getElse(), Context))
      return false;
    std::optional<bool> Outcome = constantOutcome(If->getCond(), Context);
    return Outcome &&
           leavesBlock(*Outcome ? If->getThen() : If->getElse(), Context);
  }
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt>(Code);
}

bool hasLabel(const Stmt *Code) {
  if (!Code || isa<Expr>(Code))
    return false;
  return isa<LabelStmt, SwitchCase>(Code) ||
         (!isa<SwitchStmt>(Code) && llvm::any_of(Code->children(), hasLabel));
}

static bool isSuccessCode(const Expr *Operand) {
  const auto *Name = dyn_cast<DeclRefExpr>(Operand->IgnoreParenImpCasts());
  if (!Name || !isa<EnumConstantDecl>(Name->getDecl()))
    return false;
  std::string Lower = Name->getDecl()->getName().lower();
  StringRef Code = Lower;
  return Code.ends_with("success") &&
         (Code.starts_with("cu") || Code.starts_with("hip") ||
          Code.starts_with("roc") || Code.starts_with("nccl"));
}

bool meansDeviceError(const Expr *Test, bool Outcome) {
  const auto *Comparison =
      Test ? dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts()) : nullptr;
  return Comparison && Comparison->getOpcode() == (Outcome ? BO_NE : BO_EQ) &&
         (isSuccessCode(Comparison->getLHS()) ||
          isSuccessCode(Comparison->getRHS()));
}

} // namespace firstuse
