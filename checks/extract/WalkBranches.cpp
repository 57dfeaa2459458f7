//===- WalkBranches.cpp - Code that runs on a condition -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A branch that is never taken is left out. One that depends on a parameter is
// guarded by it, so that a call with a constant argument leaves it out too.
//
//===----------------------------------------------------------------------===//

#include "checks/extract/BodyWalker.h"
#include "checks/extract/Branches.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {

void BodyWalker::walkBlock(const CompoundStmt &Block, const Expr *Selector) {
  llvm::SaveAndRestore Outer(Steps.When);
  bool Reachable = !Selector;
  for (const Stmt *Next : Block.body()) {
    if (hasLabel(Next)) {
      Steps.When = Outer.get();
      Reachable = Reachable || enterCase(*Next, Selector);
    }
    if (!Reachable)
      continue;
    walk(Next);
    Reachable = !leavesBlock(Next, Unit.Context);
    if (const auto *If = dyn_cast<IfStmt>(Next);
        If && leavesBlock(If->getThen(), Unit.Context))
      guardBy(If->getCond(), false);
  }
}

bool BodyWalker::enterCase(const Stmt &Labelled, const Expr *Selector) {
  const auto *Case = dyn_cast<CaseStmt>(&Labelled);
  if (!Selector || !Case || Case->caseStmtIsGNURange() ||
      hasLabel(Case->getSubStmt()))
    return true;
  std::optional<std::uint32_t> Own = constantOf(Case->getLHS(), Unit.Context);
  if (std::optional<std::uint32_t> Chosen = constantOf(Selector, Unit.Context))
    return !Own || Own == Chosen;
  guardBy(*Selector, Own, /*Equals=*/true);
  return true;
}

void BodyWalker::walkSwitch(const SwitchStmt &Switch) {
  walk(Switch.getInit());
  walk(Switch.getConditionVariableDeclStmt());
  walk(Switch.getCond());
  if (const auto *Cases = dyn_cast_or_null<CompoundStmt>(Switch.getBody()))
    walkBlock(*Cases, Switch.getCond());
  else
    walk(Switch.getBody());
}

void BodyWalker::walkIf(const IfStmt &If) {
  if (If.isConsteval())
    return walk(If.isNegatedConsteval() ? If.getThen() : If.getElse());
  walk(If.getInit());
  walk(If.getConditionVariableDeclStmt());
  walk(If.getCond());
  branch(If.getCond(), true, If.getThen(), [&] { walk(If.getThen()); });
  branch(If.getCond(), false, If.getElse(), [&] { walk(If.getElse()); });
}

void BodyWalker::branch(const Expr *Test, bool Outcome, const Stmt *Code,
                        llvm::function_ref<void()> Walk) {
  if (!Code)
    return;
  if (hasLabel(Code))
    return Walk();
  std::optional<bool> Constant = constantOutcome(Test, Unit.Context);
  if (Constant == !Outcome)
    return;
  llvm::SaveAndRestore Outer(Steps.When);
  if (!Constant && (endsInFailure(Code) || meansDeviceError(Test, Outcome)))
    Steps.When.Failing = true;
  guardBy(Test, Outcome);
  Walk();
}

void BodyWalker::guardBy(const Expr *Test, bool Outcome) {
  if (!Test)
    return;
  Test = Test->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Test);
      Not && Not->getOpcode() == UO_LNot)
    return guardBy(Not->getSubExpr(), !Outcome);
  const auto *Binary = dyn_cast<BinaryOperator>(Test);
  if (!Binary)
    return guardBy(*Test, 0, /*Equals=*/!Outcome);

  const Expr *Left = Binary->getLHS(), *Right = Binary->getRHS();
  BinaryOperatorKind Is = Binary->getOpcode();
  if (Is == (Outcome ? BO_LAnd : BO_LOr)) {
    guardBy(Left, Outcome);
    return guardBy(Right, Outcome);
  }
  if (!Binary->isComparisonOp() || Is == BO_Cmp)
    return;
  if (!Outcome)
    Is = BinaryOperator::negateComparisonOp(Is);
  if (Is == BO_LE || Is == BO_GE)
    return;
  guardBy(*Left, constantOf(Right, Unit.Context), Is == BO_EQ);
  guardBy(*Right, constantOf(Left, Unit.Context), Is == BO_EQ);
}

void BodyWalker::guardBy(const Expr &Subject,
                         std::optional<std::uint32_t> Constant, bool Equals) {
  if (Steps.When.Only.Parameter == Absent && Constant)
    Steps.When.Only = {switchNamedBy(*Subject.IgnoreParenImpCasts()), *Constant,
                       Equals};
}

std::uint32_t BodyWalker::switchNamedBy(const Expr &Value) {
  const auto *Name = dyn_cast<DeclRefExpr>(Value.IgnoreParens());
  if (!Name || !Name->getDecl()->getType()->isIntegralOrEnumerationType())
    return Absent;
  // Of such variables, only parameters have a local.
  auto Found = Locals.find(Name->getDecl());
  if (Found == Locals.end())
    return Absent;
  Steps.addSwitch(Found->second);
  return Found->second;
}

} // namespace firstuse
