//===- WalkStatements.cpp - Steps for functions and statements ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/BodyWalker.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {

void BodyWalker::walkFunction(const FunctionDecl &Definition) {
  Walked = &Definition;
  for (const ParmVarDecl *Parameter : Definition.parameters())
    Locals[Parameter] = Steps.newLocal();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Method->getParent()->isLambda())
    Method->getParent()->getCaptureFields(Captures, CapturedThis);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    walkMemberInitializers(*Constructor);
  walk(Definition.getBody());
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    destroyMembers(*Destructor);
}

// The constructor is not given the address of its static: building an object is
// no use of it, and what the constructor writes there is no outside effect.
void BodyWalker::walkInitializer(const VarDecl &Variable) {
  Steps.store(
      {{}, Variable.getType(), Variable.getLocation(), Absent, &Variable},
      initialValue(Variable.getInit()));
}

void BodyWalker::walkDestruction(const VarDecl &Variable, QualType Type) {
  Sources Address = Steps.objectOf(Type);
  Address.push_back(localSource(ThisLocal));
  destroy({Address, Type, Variable.getLocation(), Absent, &Variable},
          /*Virtually=*/false);
}

void BodyWalker::walkMemberInitializers(const CXXConstructorDecl &Constructor) {
  Sources This{localSource(ThisLocal)};
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    const Expr *Given = Init->getInit();
    SourceLocation Where = Init->getSourceLocation();
    if (const FieldDecl *Field = Init->getAnyMember()) {
      Steps.store(fieldPlace(This, *Field, Where), initialValue(Given));
      continue;
    }
    const auto *Base = dyn_cast<CXXConstructExpr>(Given->IgnoreImplicit());
    Steps.store({This, Given->getType(), Where},
                Base ? construct(*Base, This) : initialValue(Given));
  }
}

void BodyWalker::destroyMembers(const CXXDestructorDecl &Destructor) {
  const CXXRecordDecl &Record = *Destructor.getParent();
  if (Record.isUnion())
    return;
  Sources This{localSource(ThisLocal)};
  // The object loses its class, even if no member has anything to release.
  if (Record.isPolymorphic() && !Record.field_empty())
    Steps.touch(This, /*Writes=*/true, Destructor.getLocation());
  for (const FieldDecl *Field : Record.fields())
    if (destructorOf(Field->getType()))
      destroy(fieldPlace(This, *Field, Field->getLocation()), false);
  for (const CXXBaseSpecifier &Base : Record.bases())
    destroy({This, Base.getType(), Base.getBaseTypeLoc()}, false);
}

void BodyWalker::walk(const Stmt *Node) {
  if (!Node)
    return;
  if (const auto *Expression = dyn_cast<Expr>(Node)) {
    if (Expression->isGLValue())
      place(Expression);
    else
      value(Expression);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
    walkBlock(*Block);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    walkIf(*If);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
    walkSwitch(*Switch);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        walkDeclaration(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    Sources Value = initialValue(Return->getRetValue());
    if (!Value.empty())
      Steps.add(Step::Kind::Copy, Return->getRetValue()->getExprLoc(), Value)
          .Result = ResultLocal;
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    walk(While->getConditionVariableDeclStmt());
    walk(While->getCond());
    branch(While->getCond(), true, While->getBody(),
           [&] { walk(While->getBody()); });
  } else if (const auto *Handler = dyn_cast<CXXCatchStmt>(Node)) {
    llvm::SaveAndRestore Failing(Steps.When.Failing, true);
    walk(Handler->getHandlerBlock());
  } else if (const auto *Parallel = dyn_cast<CapturedStmt>(Node)) {
    walk(Parallel->getCapturedStmt());
  } else {
    // Assembly can do anything, like a call of a function that we don't know.
    if (isa<AsmStmt>(Node))
      Steps.add(Step::Kind::IndirectCall, Node->getBeginLoc(), {});
    for (const Stmt *Child : Node->children())
      walk(Child);
  }
}

void BodyWalker::walkDeclaration(const VarDecl &Variable) {
  SourceLocation Where = Variable.getLocation();
  if (Variable.isStaticLocal()) {
    if (!Variable.isConstexpr())
      Steps.add(Step::Kind::Initialize, Where, {},
                Unit.Symbols.storage(Variable));
    return;
  }
  if (!Variable.hasLocalStorage())
    return;
  Place Object{Steps.objectOf(Variable.getType()), Variable.getType(), Where};
  if (Unit.Types.of(Variable.getType()))
    Object.Local = Locals[&Variable] = Steps.newLocal();
  Steps.store(Object, initialValue(Variable.getInit()));
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        walkDeclaration(*Holder);
  // A local shared pointer is seldom the last owner.
  if (!Variable.isNRVOVariable() &&
      !Unit.Types.of(Variable.getType()).SharedPointer)
    destroy(Object, /*Virtually=*/false);
  if (const auto *Cleanup = Variable.getAttr<CleanupAttr>())
    Steps.add(Step::Kind::Call, Where, {{}, Steps.address(Object)},
              Unit.Symbols.function(*Cleanup->getFunctionDecl()));
}

} // namespace firstuse
