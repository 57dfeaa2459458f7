//===- WalkCalls.cpp - Steps for calls and lifetimes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/BodyWalker.h"
#include "checks/extract/Branches.h"
#include "checks/extract/LibraryCall.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace firstuse {

static QualType resultType(const Expr &Call, const ASTContext &Context) {
  return Call.isGLValue() ? Context.getLValueReferenceType(Call.getType())
                          : Call.getType();
}

Sources BodyWalker::call(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return callPointer(Call);
  if (Callee->isConsteval() || Call.isUnevaluatedBuiltinCall(Unit.Context))
    return {};
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParenImpCasts());
  const Expr *Object = Member ? Member->getBase() : nullptr;
  if (Method && isa<CXXOperatorCallExpr>(Call) &&
      !Method->isExplicitObjectMemberFunction()) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  if (!Object || !Method || !Method->isImplicitObjectMemberFunction()) {
    walk(Object);
    return invoke(Call, *Callee, std::nullopt, Arguments, false);
  }

  Place Self = Member && Member->isArrow()
                   ? Place{value(Object), Object->getType()->getPointeeType(),
                           Object->getExprLoc()}
                   : place(Object);
  if (Method->getParent()->isLambda() && isa<CXXConversionDecl>(Method)) {
    Sources Bodies;
    const CXXRecordDecl &Closure = *Method->getParent();
    if (!Closure.isGenericLambda())
      return Steps.functionValue(*Closure.getLambdaCallOperator());
    for (const FunctionDecl *Instance :
         Closure.getDependentLambdaCallOperator()->specializations())
      append(Bodies, Steps.functionValue(*Instance));
    return Bodies;
  }
  bool Virtually = Method->isVirtual() && !(Member && Member->hasQualifier());
  // While an object is built or destroyed, it is of the class that does so.
  if (Virtually &&
      isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(Walked) &&
      isa<CXXThisExpr>(Object->IgnoreParenImpCasts())) {
    if (const CXXMethodDecl *Own = Method->getCorrespondingMethodInClass(
            cast<CXXMethodDecl>(Walked)->getParent()))
      return invoke(Call, *Own, Self, Arguments, false);
  }
  if (Virtually)
    if (const CXXMethodDecl *Known =
            Method->getDevirtualizedMethod(Object, false))
      return invoke(Call, *Known, Self, Arguments, false);
  return invoke(Call, *Method, Self, Arguments, Virtually);
}

Sources BodyWalker::callPointer(const CallExpr &Call) {
  const Expr *Callee = Call.getCallee()->IgnoreParens();
  if (isa<CXXPseudoDestructorExpr>(Callee))
    return {};
  // For a pointer to a member, this is both the object and the function.
  Sources Target;
  if (const auto *Bound = dyn_cast<BinaryOperator>(Callee);
      Bound && Bound->isPtrMemOp()) {
    Target = value(Bound->getLHS());
    append(Target, value(Bound->getRHS()));
  } else {
    Target = value(Callee);
  }
  auto Operands = operands(Target, {Call.getArgs(), Call.getNumArgs()});
  Step &Added =
      Steps.add(Step::Kind::IndirectCall, Call.getExprLoc(), Operands);
  return Unit.Types.of(resultType(Call, Unit.Context)) ? Steps.resultOf(Added)
                                                       : Sources();
}

SmallVector<Sources, 4> BodyWalker::operands(Sources Object,
                                             ArrayRef<const Expr *> Arguments) {
  SmallVector<Sources, 4> Operands{std::move(Object)};
  for (const Expr *Argument : Arguments) {
    Operands.push_back(value(Argument));
    if (!Argument->isPRValue() ||
        !Argument->getType()->isIntegralOrEnumerationType())
      continue;
    const auto *Load = dyn_cast<ImplicitCastExpr>(Argument->IgnoreParens());
    std::uint32_t Switch = Load && Load->getCastKind() == CK_LValueToRValue
                               ? switchNamedBy(*Load->getSubExpr())
                               : Absent;
    if (Switch != Absent)
      Operands.back() = {localSource(Switch)};
    else if (std::optional<std::uint32_t> Known =
                 constantOf(Argument, Unit.Context))
      Operands.back() = {{Source::Kind::Constant, 0, *Known}};
  }
  return Operands;
}

Sources BodyWalker::invoke(const Expr &Call, const FunctionDecl &Callee,
                           const std::optional<Place> &Object,
                           ArrayRef<const Expr *> Arguments, bool Virtually) {
  SourceLocation Where = Call.getExprLoc();
  QualType Result = resultType(Call, Unit.Context);
  bool IsLibrary = Unit.Symbols.isLibrary(Callee);
  if (IsLibrary && !Object && Arguments.size() == 1 &&
      Unit.Known.Identities.contains(Unit.Symbols.catalogueName(Callee)))
    return value(Arguments.front());

  if (Callee.isTrivial() && !Unit.Types.of(Object ? Object->Type : Result)) {
    for (const Expr *Copied : Arguments)
      copyFields(place(Copied));
    if (!Object || isa<CXXConstructorDecl>(Callee))
      return {};
    Steps.touch(Object->Address, /*Writes=*/true, Object->Where);
    return Object->Address;
  }

  if (IsLibrary && (!Virtually || Unit.Symbols.isStandard(Callee))) {
    LibraryCall Model(Unit, Steps, Callee, Where);
    if (Object && !isa<CXXConstructorDecl>(Callee))
      Model.setObject(*Object);
    for (const Expr *Argument : Arguments) {
      if (Argument->isGLValue())
        Model.addByReference(place(Argument));
      else
        Model.addByValue(Argument->getType(), value(Argument));
    }
    return Model.finish(Result);
  }

  auto Operands =
      operands(Object ? Steps.address(*Object) : Sources(), Arguments);
  // We don't follow what goes through an ellipsis, so it is read here.
  while (Operands.size() > Callee.getNumParams() + 1)
    Steps.touch(Operands.pop_back_val(), /*Writes=*/false, Where);
  Step &Added =
      Virtually
          ? Steps.add(Step::Kind::VirtualCall, Where, Operands,
                      Unit.Symbols.virtualSlot(cast<CXXMethodDecl>(Callee)))
          : Steps.add(Step::Kind::Call, Where, Operands,
                      Unit.Symbols.function(Callee));
  return Unit.Types.of(Result) ? Steps.resultOf(Added) : Sources();
}

/// A copy shares its fields' slots with the original. But what a static has in
/// them may only be known through its address, so we fetch that now.
void BodyWalker::copyFields(const Place &From) {
  Steps.touch(From.Address, /*Writes=*/false, From.Where);
  const RecordDecl *Record = From.Type->getAsRecordDecl();
  if (!Record || From.Address.empty() || Unit.Symbols.isLibrary(*Record))
    return;
  for (const FieldDecl *Field : Record->fields()) {
    if (!Unit.Types.of(Field->getType()).Callable)
      continue;
    Place Part = fieldPlace(From.Address, *Field, From.Where);
    Steps.store(Part, Steps.contents(Part));
  }
}

Sources BodyWalker::construct(const CXXConstructExpr &Construct,
                              const Sources &Storage) {
  ArrayRef<const Expr *> Arguments(Construct.getArgs(), Construct.getNumArgs());
  if (Construct.isElidable())
    return initialValue(Arguments.front()->IgnoreImplicit());
  return invoke(Construct, *Construct.getConstructor(),
                Place{Storage, Construct.getType(), Construct.getExprLoc()},
                Arguments, /*Virtually=*/false);
}

Sources BodyWalker::allocate(const CXXNewExpr &New) {
  if (std::optional<const Expr *> Size = New.getArraySize())
    walk(*Size);
  Sources Address = Steps.objectOf(New.getAllocatedType());
  const FunctionDecl *Allocator = New.getOperatorNew();
  for (const Expr *Placement : New.placement_arguments()) {
    Sources Given = value(Placement);
    if (Allocator && Allocator->isReservedGlobalPlacementOperator())
      append(Address, Given);
  }
  if (isa_and_nonnull<CXXMethodDecl>(Allocator) &&
      !Unit.Symbols.isLibrary(*Allocator))
    Steps.add(Step::Kind::Call, New.getExprLoc(), {},
              Unit.Symbols.function(*Allocator));
  Steps.touch(Address, /*Writes=*/true, New.getExprLoc());
  const CXXConstructExpr *Construct = New.getConstructExpr();
  Sources Value = Construct ? construct(*Construct, Address)
                            : initialValue(New.getInitializer());
  append(Address, Steps.hold(Value));
  return Address;
}

void BodyWalker::deallocate(const CXXDeleteExpr &Delete) {
  Place Object{value(Delete.getArgument()), Delete.getDestroyedType(),
               Delete.getExprLoc()};
  destroy(Object, /*Virtually=*/true);
  Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
  if (const FunctionDecl *Deallocator = Delete.getOperatorDelete();
      isa_and_nonnull<CXXMethodDecl>(Deallocator) &&
      !Unit.Symbols.isLibrary(*Deallocator))
    Steps.add(Step::Kind::Call, Object.Where, {},
              Unit.Symbols.function(*Deallocator));
}

void BodyWalker::destroy(const Place &Object, bool Virtually) {
  const CXXDestructorDecl *Destructor = destructorOf(Object.Type);
  if (!Destructor)
    return;
  Virtually = Virtually && Destructor->isVirtual() &&
              !Destructor->getParent()->isEffectivelyFinal() &&
              !Unit.Symbols.isStandard(*Destructor);
  if (Virtually) {
    Steps.add(Step::Kind::VirtualCall, Object.Where, Object.Address,
              Unit.Symbols.virtualSlot(*Destructor));
  } else if (!Unit.Symbols.isLibrary(*Destructor)) {
    Steps.add(Step::Kind::Call, Object.Where, Object.Address,
              Unit.Symbols.function(*Destructor));
  } else {
    Place Element = Object;
    Element.Type = Unit.Context.getBaseElementType(Object.Type);
    LibraryCall Model(Unit, Steps, *Destructor, Object.Where);
    Model.setObject(Element);
    Model.finish(Unit.Context.VoidTy);
  }
}

} // namespace firstuse
