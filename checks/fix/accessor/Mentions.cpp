//===- Mentions.cpp - Where the AST names things --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Mentions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace firstuse::accessor {
namespace {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): CRTP.
class Walker : public RecursiveASTVisitor<Walker> {
  using Base = RecursiveASTVisitor<Walker>;
  using Operand = Ancestor::Operand;

public:
  explicit Walker(MentionListener &Listener) : Listener(Listener) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  // Without it, the instantiations of generic lambdas are left out.
  bool shouldVisitImplicitCode() const { return true; }

  bool dataTraverseStmtPre(Stmt *Node) {
    // The argument is written elsewhere, and is visited there.
    if (isa<SubstNonTypeTemplateParmExpr, CXXDefaultArgExpr,
            CXXDefaultInitExpr>(Node))
      return false;
    Path.push_back({Node});
    return true;
  }
  bool dataTraverseStmtPost(Stmt *) { return leave(); }

  bool TraverseDecl(Decl *Node) {
    Path.push_back({nullptr, Node});
    return Base::TraverseDecl(Node) && leave();
  }
  // Clang's own traversal asserts on an instance of a member variable template.
  bool
  TraverseVarTemplateSpecializationDecl(VarTemplateSpecializationDecl *Node) {
    return Node->getSpecializationKind() == TSK_ImplicitInstantiation
               ? TraverseVarDecl(Node)
               : Base::TraverseVarTemplateSpecializationDecl(Node);
  }
  // The parameters after the first differ between versions of Clang.
  template <typename... Rest> bool TraverseTypeLoc(TypeLoc Type, Rest... More) {
    Path.push_back({nullptr, nullptr, operandOf(Type)});
    return Base::TraverseTypeLoc(Type, More...) && leave();
  }
  template <typename... Rest> bool TraverseType(QualType, Rest...) {
    return true;
  }
  bool TraverseTemplateArgument(const TemplateArgument &) { return true; }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) {
    Path.push_back({nullptr, nullptr, Operand::Constant});
    return Base::TraverseTemplateArgumentLoc(Argument) && leave();
  }
  bool TraverseAttr(Attr *Attribute) {
    Path.push_back({nullptr, nullptr,
                    isa<AlignedAttr>(Attribute) ? Operand::Constant
                                                : Operand::Unevaluated});
    return Base::TraverseAttr(Attribute) && leave();
  }

  bool VisitNamedDecl(NamedDecl *Named) {
    Listener.declared(*Named);
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) {
    return named(Name, Name->getLocation(), Name->getDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Call) {
    Listener.called(*Call->getConstructor(), Path);
    return true;
  }
  bool VisitMemberExpr(MemberExpr *Name) {
    return named(Name, Name->getMemberLoc(), Name->getMemberDecl());
  }
  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *Name) {
    return named(Name, Name->getLocation(), nullptr);
  }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *Name) {
    return named(Name, Name->getMemberLoc(), nullptr);
  }
  bool VisitOverloadExpr(OverloadExpr *Name) {
    for (const NamedDecl *Found : Name->decls()) {
      Found = Found->getUnderlyingDecl();
      if (const auto *Template = dyn_cast<VarTemplateDecl>(Found))
        Found = Template->getTemplatedDecl();
      named(Name, Name->getNameLoc(), Found);
    }
    return true;
  }

private:
  static Operand operandOf(TypeLoc Type) {
    if (!Type || Type.getAs<VariableArrayTypeLoc>())
      return Operand::None;
    if (Type.getAs<DecltypeTypeLoc>())
      return Operand::Decltype;
    if (Type.getAs<TypeOfExprTypeLoc>())
      return Operand::Unevaluated;
    return Type.getAs<ArrayTypeLoc>() || Type.getAs<FunctionTypeLoc>()
               ? Operand::Constant
               : Operand::None;
  }

  bool named(const Expr *Node, SourceLocation Name, const NamedDecl *Target) {
    if (Path.back().Statement == Node)
      Listener.named(Name,
                     isa_and_nonnull<UnresolvedUsingValueDecl>(Target) ? nullptr
                                                                       : Target,
                     Path);
    return true;
  }

  bool leave() {
    Path.pop_back();
    return true;
  }

  MentionListener &Listener;
  /// The first stands for the translation unit.
  SmallVector<Ancestor, 64> Path{Ancestor()};
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

void findMentions(ASTContext &Context, MentionListener &Listener) {
  // Not TraverseAST: clang-tidy narrows the traversal scope.
  Walker Walk(Listener);
  for (Decl *TopLevel : Context.getTranslationUnitDecl()->decls())
    Walk.TraverseDecl(TopLevel);
}

} // namespace firstuse::accessor
