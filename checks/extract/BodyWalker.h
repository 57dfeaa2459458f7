//===- BodyWalker.h - From code to steps ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Evaluates a body the way a code generator would, keeping only what a Step can
// say. The work is spread over the files Walk*.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_BODYWALKER_H
#define FIRSTUSE_CHECKS_EXTRACT_BODYWALKER_H

#include "checks/extract/StepBuilder.h"
#include "clang/AST/ExprCXX.h"

namespace clang {
class IfStmt;
class SwitchStmt;
} // namespace clang

namespace firstuse {

class BodyWalker {
public:
  BodyWalker(Extraction &Unit, Function &Body)
      : Unit(Unit), Body(Body), Steps(Unit, Body) {}

  void walkFunction(const clang::FunctionDecl &Definition);
  void walkInitializer(const clang::VarDecl &Variable);
  /// \p Type is that of the static, or of the temporary that it keeps alive.
  void walkDestruction(const clang::VarDecl &Variable, clang::QualType Type);

private:
  // Statements.
  void walk(const clang::Stmt *Node);

  void walkDeclaration(const clang::VarDecl &Variable);
  void walkMemberInitializers(const clang::CXXConstructorDecl &Constructor);
  void destroyMembers(const clang::CXXDestructorDecl &Destructor);
  // Branches.
  /// \p Selector is the condition of the switch whose body this is.
  void walkBlock(const clang::CompoundStmt &Block,
                 const clang::Expr *Selector = nullptr);
  /// Starts code that only its label leads to. False if nothing jumps there.
  bool enterCase(const clang::Stmt &Labelled, const clang::Expr *Selector);
  void walkSwitch(const clang::SwitchStmt &Switch);
  void walkIf(const clang::IfStmt &If);
  /// Runs \p Walk as code that is reached only if \p Test is \p Outcome.
  void branch(const clang::Expr *Test, bool Outcome, const clang::Stmt *Code,
              llvm::function_ref<void()> Walk);
  /// Makes the steps from here on depend on \p Test, if it is a parameter.
  void guardBy(const clang::Expr *Test, bool Outcome);
  void guardBy(const clang::Expr &Subject,
               std::optional<std::uint32_t> Constant, bool Equals);
  std::uint32_t switchNamedBy(const clang::Expr &Value);

  // Expressions.
  /// The value of a prvalue, or the address of a glvalue.
  Sources value(const clang::Expr *Node);
  /// The same, for what initializes an object and so is no temporary.
  Sources initialValue(const clang::Expr *Node);
  Place place(const clang::Expr *Node);
  Place variablePlace(const clang::ValueDecl &Named,
                      clang::SourceLocation Where);
  Place staticPlace(const clang::VarDecl &Variable,
                    clang::SourceLocation Where);
  Place fieldPlace(const Sources &Object, const clang::FieldDecl &Field,
                   clang::SourceLocation Where);
  Place memberPlace(const clang::MemberExpr &Member);
  Place castPlace(const clang::CastExpr &Cast);
  /// The object that \p Stored refers to if it is a reference, else itself.
  Place referent(const Place &Stored);
  Sources load(const Place &Object);
  Sources thisValue();
  Sources castValue(const clang::CastExpr &Cast);
  Sources unaryValue(const clang::UnaryOperator &Operator);
  Sources binaryValue(const clang::BinaryOperator &Operator);
  Place assign(const clang::BinaryOperator &Assignment);
  Sources choose(const clang::AbstractConditionalOperator &Choice);
  Sources listValue(const clang::Expr &List,
                    llvm::ArrayRef<const clang::Expr *> Elements);
  void capture(const clang::LambdaExpr &Lambda);

  // Calls.
  Sources call(const clang::CallExpr &Call);
  Sources callPointer(const clang::CallExpr &Call);
  Sources invoke(const clang::Expr &Call, const clang::FunctionDecl &Callee,
                 const std::optional<Place> &Object,
                 llvm::ArrayRef<const clang::Expr *> Arguments, bool Virtually);
  llvm::SmallVector<Sources, 4>
  operands(Sources Object, llvm::ArrayRef<const clang::Expr *> Arguments);
  Sources construct(const clang::CXXConstructExpr &Construct,
                    const Sources &Storage);
  void copyFields(const Place &From);
  Sources allocate(const clang::CXXNewExpr &New);
  void deallocate(const clang::CXXDeleteExpr &Delete);
  void destroy(const Place &Object, bool Virtually);

  Extraction &Unit;
  Function &Body;
  StepBuilder Steps;
  llvm::DenseMap<const clang::ValueDecl *, std::uint32_t> Locals;
  /// In a lambda: the fields that stand for variables, and for `this`.
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
  const clang::FunctionDecl *Walked = nullptr;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_BODYWALKER_H
