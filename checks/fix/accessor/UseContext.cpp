//===- UseContext.cpp - What surrounds the use of a variable --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/UseContext.h"
#include "checks/fix/accessor/Places.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace firstuse::accessor {

const FunctionDecl *enclosingFunction(ArrayRef<Ancestor> Path) {
  for (const Ancestor &Next : llvm::reverse(Path))
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Next.Declaration))
      return Function;
  return nullptr;
}

/// Drops the nodes that the source does not show, such as conversions.
static ArrayRef<Ancestor> dropImplicit(ArrayRef<Ancestor> Path) {
  while (!Path.empty()) {
    const Stmt *Last = Path.back().Statement;
    const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Last);
    if (Construction
            ? Construction->getParenOrBraceRange().isValid()
            : !isa_and_nonnull<ImplicitCastExpr, FullExpr, CXXBindTemporaryExpr,
                               MaterializeTemporaryExpr>(Last))
      break;
    Path = Path.drop_back();
  }
  return Path;
}

/// The "decltype(auto)" that takes its type from the node below \p Parents.
static AutoTypeLoc placeholderOf(ArrayRef<Ancestor> Parents) {
  while (!Parents.empty() &&
         isa_and_nonnull<CXXConstructExpr, InitListExpr, ParenListExpr,
                         FullExpr, CXXBindTemporaryExpr, ImplicitCastExpr>(
             Parents.back().Statement))
    Parents = Parents.drop_back();
  if (Parents.empty())
    return {};
  TypeLoc Written;
  const auto *Initialized =
      dyn_cast_or_null<VarDecl>(Parents.back().Declaration);
  if (Initialized && Initialized->getTypeSourceInfo())
    Written = Initialized->getTypeSourceInfo()->getTypeLoc();
  else if (isa_and_nonnull<ReturnStmt>(Parents.back().Statement))
    if (const FunctionDecl *Function = enclosingFunction(Parents))
      if (FunctionTypeLoc Type = Function->getFunctionTypeLoc())
        Written = Type.getReturnLoc();
  AutoTypeLoc Auto = Written ? Written.getAs<AutoTypeLoc>() : AutoTypeLoc();
  return Auto && Auto.getTypePtr()->isDecltypeAuto() ? Auto : AutoTypeLoc();
}

static bool isUnevaluated(const Ancestor &Node) {
  if (const auto *TypeId = dyn_cast_or_null<CXXTypeidExpr>(Node.Statement))
    return !TypeId->isPotentiallyEvaluated();
  return Node.Role == Ancestor::Operand::Decltype ||
         Node.Role == Ancestor::Operand::Unevaluated ||
         isa_and_nonnull<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
                         RequiresExpr>(Node.Statement);
}

/// What needs the expression below \p Node to be a constant, if anything.
static StringRef constantNeededBy(const Ancestor &Node) {
  if (Node.Role == Ancestor::Operand::Constant ||
      isa_and_nonnull<ConstantExpr>(Node.Statement) ||
      isa_and_nonnull<StaticAssertDecl, EnumConstantDecl>(Node.Declaration))
    return "a constant expression";
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Node.Declaration))
    return Function->isConstexpr() && !Function->isDefaulted() &&
                   !isLambdaCallOperator(Function)
               ? "a constexpr function"
               : "";
  const auto *Initialized = dyn_cast_or_null<VarDecl>(Node.Declaration);
  if (!Initialized || isa<ParmVarDecl>(Initialized) || !Initialized->getInit())
    return "";
  if (Initialized->isConstexpr() || Initialized->hasAttr<ConstInitAttr>())
    return "a constant expression";
  if (!Initialized->hasConstantInitialization())
    return "";
  // A local may as well be initialized at run time, unless it is a number,
  // which a constant expression may use.
  return Initialized->isFileVarDecl() ||
                 Initialized->getType()->isIntegralOrEnumerationType()
             ? "a constant initializer"
             : "";
}

static bool isDeviceFunction(const Ancestor &Node) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Node.Declaration);
  const auto *Device = Function ? Function->getAttr<CUDADeviceAttr>() : nullptr;
  return (Device && !Device->isImplicit()) ||
         (Function && Function->hasAttr<CUDAGlobalAttr>());
}

static bool hasOwnAlignment(const Expr &Name) {
  const Decl *Named = Name.getReferencedDeclOfCallee();
  return !Named || Named->getMostRecentDecl()->hasAttr<AlignedAttr>();
}

/// Whether the value is loaded at once, perhaps by way of std::min or the like.
static bool isCopied(ArrayRef<Ancestor> Parents) {
  for (const Ancestor &Node : llvm::reverse(Parents)) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Node.Statement);
    if (Cast && Cast->getCastKind() == CK_LValueToRValue)
      return true;
    const auto *Call = dyn_cast_or_null<CallExpr>(Node.Statement);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    bool Picks = Callee && Callee->isInStdNamespace() &&
                 Callee->getIdentifier() &&
                 llvm::is_contained({"min", "max", "clamp"}, Callee->getName());
    if (!Cast && !Picks &&
        !isa_and_nonnull<ParenExpr, ConditionalOperator>(Node.Statement))
      return false;
  }
  return false;
}

void describeUse(ArrayRef<Ancestor> Path, Places &Where, Use &Found,
                 VariableUses &Used) {
  const auto *Name = cast<Expr>(Path.back().Statement);
  auto Object = [&](Obstacle Kind, StringRef Detail = "") {
    Used.Objections.push_back(
        {Kind, Where.shown(Name->getExprLoc()), Detail.str()});
  };
  ArrayRef<Ancestor> Parents = dropImplicit(Path.drop_back());
  const FunctionDecl *Function = enclosingFunction(Path);
  Found.IsCopied = isCopied(Path.drop_back());
  Found.IsDependent = Name->isTypeDependent();
  Found.InDecltype = Parents.back().Role == Ancestor::Operand::Decltype;
  if (AutoTypeLoc Auto = placeholderOf(Parents)) {
    Found.Placeholder = Where.site(Auto.getBeginLoc());
    // Each declaration of a function would have to change.
    if (Auto.getBeginLoc().isMacroID() || Name->getExprLoc().isMacroID() ||
        (Parents.back().Statement && Function && Function->getPreviousDecl()))
      Object(Obstacle::DeclaredTypeUse, "decltype(auto)");
  }

  bool IsEvaluated = true, InBody = false;
  for (const Ancestor &Node : llvm::reverse(Parents)) {
    Found.InNoexcept |= isa_and_nonnull<CXXNoexceptExpr>(Node.Statement);
    const auto *Trait =
        dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(Node.Statement);
    if (Trait && IsEvaluated && Trait->getKind() != UETT_SizeOf &&
        hasOwnAlignment(*Name))
      Object(Obstacle::DeclaredTypeUse, "alignof");
    IsEvaluated &= InBody || !isUnevaluated(Node);
    if (IsEvaluated && !InBody && !constantNeededBy(Node).empty())
      Object(Obstacle::ConstantUse, constantNeededBy(Node));
    // A constant context outside a body or a default argument does not apply
    // inside it.
    InBody |= isa_and_nonnull<FunctionDecl, FieldDecl>(Node.Declaration);
    if (isa_and_nonnull<ParmVarDecl>(Node.Declaration) && IsEvaluated)
      return;
  }
  if (IsEvaluated && llvm::any_of(Parents, isDeviceFunction))
    Object(Obstacle::DeviceUse);
  Found.IsEvaluated = IsEvaluated;
  Found.IsCertain =
      IsEvaluated && (!Function || !Function->isDependentContext());
}

} // namespace firstuse::accessor
