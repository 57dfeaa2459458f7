//===- LoopWork.cpp - How much a turn of a loop does ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/LoopWork.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace firstuse::accessor {

bool isLoop(const Stmt *Node) {
  const auto *Do = dyn_cast_or_null<DoStmt>(Node);
  if (!Do)
    return isa_and_nonnull<ForStmt, WhileStmt, CXXForRangeStmt>(Node);
  const Expr *Test = Do->getCond()->IgnoreParenImpCasts();
  if (const auto *Number = dyn_cast<IntegerLiteral>(Test))
    return !Number->getValue().isZero();
  const auto *Flag = dyn_cast<CXXBoolLiteralExpr>(Test);
  return !Flag || Flag->getValue();
}

static bool mayJump(const Stmt *Node, bool CountsReturn) {
  return Node && !isa<Expr>(Node) &&
         (isa<ContinueStmt, GotoStmt>(Node) ||
          (CountsReturn && isa<ReturnStmt>(Node)) ||
          (!isLoop(Node) &&
           llvm::any_of(Node->children(), [&](const Stmt *Child) {
             return mayJump(Child, CountsReturn);
           })));
}

void WorkEstimate::setLight(const FunctionDecl &Function) {
  Functions[Function.getCanonicalDecl()] = Work::Light;
}

Work WorkEstimate::ofCall(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual()))
    return Work::Medium;
  if (Callee->isTrivial() || Callee->isNoReturn())
    return Work::Light;
  if (Callee->isReplaceableGlobalAllocationFunction())
    return Work::Heavy;
  const ASTContext &Context = Callee->getASTContext();
  if (unsigned Builtin = Callee->getBuiltinID()) {
    if (Callee->hasAttr<FormatAttr>())
      return Work::Heavy;
    // A short copy is one instruction.
    if (Callee->getMemoryFunctionKind() == Builtin::BImemcpy)
      return Work::Light;
    return Context.BuiltinInfo.isPredefinedLibFunction(Builtin) &&
                   !Context.BuiltinInfo.isConst(Builtin)
               ? Work::Medium
               : Work::Light;
  }
  // A recursive call counts as a loop.
  Callee = Callee->getCanonicalDecl();
  if (auto [Entry, IsNew] = Functions.try_emplace(Callee, Work::Medium); !IsNew)
    return Entry->second;
  Work Found = Work::Medium;
  if (Callee->hasBody())
    Found = of(Callee->getBody(), {});
  else if (Context.getSourceManager().isInSystemHeader(Callee->getLocation()) &&
           !Callee->hasAttr<PureAttr>() && !Callee->hasAttr<ConstAttr>() &&
           !Callee->isInlined())
    Found = Work::Heavy;
  return Functions[Callee] = Found;
}

Work WorkEstimate::ofBlock(const Stmt &Block, const StmtSet &Via) {
  Work Most = Work::Light;
  bool MayLeave = isa<CompoundStmt>(Block) &&
                  llvm::none_of(Block.children(), [&](const Stmt *Child) {
                    return Via.contains(Child);
                  });
  for (const Stmt *Child : Block.children()) {
    Most = std::max(Most, of(Child, Via));
    MayLeave |= isa<CompoundStmt>(Block) && Via.contains(Child);
    if (MayLeave && mayJump(Child, /*CountsReturn=*/Via.contains(Child)))
      break;
  }
  return Most;
}

Work WorkEstimate::of(const Stmt *Code, const StmtSet &Via) {
  if (!Code ||
      isa<LambdaExpr, CXXThrowExpr, UnaryExprOrTypeTraitExpr, CXXCatchStmt>(
          Code))
    return Work::Light;
  auto Choose = [&](const Stmt *Test, const Stmt *Then, const Stmt *Else) {
    Work Arm = Via.contains(Then)   ? of(Then, Via)
               : Via.contains(Else) ? of(Else, Via)
                                    : std::min(of(Then, Via), of(Else, Via));
    return std::max(of(Test, Via), Arm);
  };
  if (const auto *If = dyn_cast<IfStmt>(Code))
    return Choose(If->getCond(), If->getThen(), If->getElse());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Code))
    return Choose(Choice->getCond(), Choice->getTrueExpr(),
                  Choice->getFalseExpr());
  if (const auto *Switch = dyn_cast<SwitchStmt>(Code))
    return of(Switch->getCond(), Via);
  if (const auto *Both = dyn_cast<BinaryOperator>(Code);
      Both && Both->isLogicalOp())
    return Choose(Both->getLHS(), Both->getRHS(), nullptr);
  // It may take no turn at all.
  if (isLoop(Code))
    return Work::Medium;
  Work Own = Work::Light;
  if (const auto *Call = dyn_cast<CallExpr>(Code))
    Own = ofCall(Call->getDirectCallee());
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Code))
    Own = ofCall(Construct->getConstructor());
  else if (isa<CXXBindTemporaryExpr>(Code)) // Such as a string.
    Own = Work::Medium;
  else if (const auto *New = dyn_cast<CXXNewExpr>(Code))
    Own = ofCall(New->getOperatorNew());
  return std::max(Own, ofBlock(*Code, Via));
}

} // namespace firstuse::accessor
