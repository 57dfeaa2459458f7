//===- Lending.cpp - Statics whose address code takes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Lending.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace firstuse {

/// Whether the value is a way to change an object.
static bool isMutableHandle(const Expr &Value) {
  QualType Type = Value.getType();
  if (!Value.isGLValue() && !Type->isPointerType())
    return false;
  QualType Target = Value.isGLValue() ? Type : Type->getPointeeType();
  return !Target.isConstQualified();
}

/// The operand that an expression gives a part of, or another name for.
static const Expr *wholeOf(const Expr &Part) {
  if (const auto *Member = dyn_cast<MemberExpr>(&Part))
    return Member->getBase();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Part))
    return Element->getBase();
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Part))
    return Call->getCallee();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Part))
    return isa_and_nonnull<CXXMethodDecl>(Call->getDirectCallee())
               ? Call->getArg(0)
               : nullptr;
  if (const auto *Assignment = dyn_cast<BinaryOperator>(&Part))
    return Assignment->isAssignmentOp() ? Assignment->getLHS() : nullptr;
  return isa<CastExpr, ParenExpr, UnaryOperator, FullExpr>(Part)
             ? cast<Expr>(*Part.child_begin())
             : nullptr;
}

/// Whether it calls a standard function that keeps its arguments nowhere but in
/// a scalar result.
static bool onlyLooks(const Expr &Value, Extraction &Unit) {
  const auto *Call = dyn_cast<CallExpr>(&Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Unit.Symbols.isStandard(*Callee) ||
      !Value.getType()->isScalarType())
    return false;
  StringRef Name = Unit.Symbols.catalogueName(*Callee);
  return !Unit.Known.Mutators.contains(Name) &&
         !Unit.Libraries.calleesOf(*Callee).CallsPointer &&
         (!isa<CXXMethodDecl>(Callee) || Name.starts_with("std::ranges::"));
}

void findLentStatics(Extraction &Unit, const Stmt *Code,
                     llvm::SmallVectorImpl<Digest> &Into) {
  // Each node comes with whether what holds it may keep its value.
  SmallVector<std::pair<const Stmt *, bool>, 32> Pending{{Code, true}};
  while (!Pending.empty()) {
    auto [Node, IsKept] = Pending.pop_back_val();
    if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
      continue;
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Node)) {
      QualType Each = Loop->getLoopVariable()->getType();
      Pending.emplace_back(Loop->getRangeInit(),
                           Each->isReferenceType() &&
                               !Each->getPointeeType().isConstQualified());
      Pending.append({{Loop->getInit(), false}, {Loop->getBody(), false}});
      continue;
    }
    const auto *Value = dyn_cast<Expr>(Node);
    // In a generic lambda, the arguments of a constructor have no type yet.
    if (!Value || Value->getType().isNull()) {
      for (const Stmt *Child : Node->children())
        Pending.emplace_back(Child, isa<DeclStmt, Expr>(Node));
      continue;
    }
    const auto *Cast = dyn_cast<CastExpr>(Value);
    if (!Value->hasPlaceholderType(BuiltinType::BoundMember))
      IsKept &= isMutableHandle(*Value) &&
                !(Cast && Cast->getCastKind() == CK_LValueToRValue);
    if (const auto *Name = dyn_cast<DeclRefExpr>(Value); Name && IsKept)
      if (const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
          Var && Var->hasGlobalStorage() && !Unit.Symbols.isLibrary(*Var))
        if (Digest Own = Unit.Symbols.storage(*Var);
            !llvm::is_contained(Into, Own))
          Into.push_back(Own);
    const Expr *Whole = wholeOf(*Value);
    bool Looks = onlyLooks(*Value, Unit);
    for (const Stmt *Child : Value->children())
      Pending.emplace_back(Child, IsKept || (Child != Whole && !Looks));
  }
}

} // namespace firstuse
