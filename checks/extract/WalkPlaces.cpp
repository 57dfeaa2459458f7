//===- WalkPlaces.cpp - The objects that glvalues name --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/BodyWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace firstuse {

static Place pointee(Sources Pointer, const Expr &Object) {
  return {std::move(Pointer), Object.getType(), Object.getExprLoc()};
}

Place BodyWalker::place(const Expr &Written) {
  const Expr &Node = unwrap(Written);
  if (isUnevaluated(Node))
    return pointee({}, Node);
  if (const auto *Kept = dyn_cast<MaterializeTemporaryExpr>(&Node))
    return temporary(*Kept->getSubExpr(),
                     Kept->getStorageDuration() < SD_Thread);
  if (!Node.isGLValue() && !isa<MemberExpr>(Node))
    return temporary(Node, /*IsDestroyed=*/true);
  Place Object = glvaluePlace(Node);
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Call ? Call->getDirectCallee() : nullptr);
  Object.IsElement |= isa<ArraySubscriptExpr>(Node) ||
                      (Method && Unit.Symbols.isLibrary(*Method));
  if (Unit.Types.of(Object.Type))
    noteTest(Node, [&] { return Steps.load(Object); });
  return Object;
}

Place BodyWalker::glvaluePlace(const Expr &Node) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    return variablePlace(*Name->getDecl(), Name->getLocation());
  if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    return memberPlace(*Member);
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return castPlace(*Cast);
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return pointee(call(*Call, {}), Node);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Node))
    return temporary(*Literal->getInitializer(), /*IsDestroyed=*/false);
  if (const auto *Constant = dyn_cast<ConstantExpr>(&Node))
    return place(*Constant->getSubExpr());
  if (isa<AbstractConditionalOperator>(Node)) {
    Sources Address;
    forEachArm(Node, [&](const Expr &Arm) { append(Address, value(Arm)); });
    return pointee(Address, Node);
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node)) {
    discard(*Element->getIdx());
    return pointee(value(*Element->getBase()), Node);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node)) {
    if (Unary->getOpcode() == UO_Deref)
      return pointee(value(*Unary->getSubExpr()), Node);
    return Unary->isIncrementDecrementOp() ? increment(*Unary)
                                           : place(*Unary->getSubExpr());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    if (Binary->isAssignmentOp())
      return assign(*Binary);
    if (Binary->isCommaOp()) {
      discard(*Binary->getLHS());
      return place(*Binary->getRHS());
    }
    Sources Object = value(*Binary->getLHS());
    discard(*Binary->getRHS());
    // We don't know which field a pointer to a member picks.
    if (Unit.Types.hasValues(Node.getType()))
      append(Object, {UnknownSource});
    return pointee(Object, Node);
  }
  // The name of an entry point stands for it, from here to dlsym and the call.
  if (const auto *Text = dyn_cast<StringLiteral>(&Node);
      Text && Text->isOrdinary() && isValidAsciiIdentifier(Text->getString()) &&
      Unit.Known.isDeviceApi(Text->getString()))
    return pointee({{SourceKind::Function,
                     Unit.Symbols.deviceEntryPoint(Text->getString())}},
                   Node);
  for (const Stmt *Child : Node.children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      discard(*Operand);
  return pointee({}, Node);
}

Place BodyWalker::castPlace(const CastExpr &Cast) {
  Place Object = place(*Cast.getSubExpr());
  if (Cast.getCastKind() == CK_Dynamic)
    Steps.touch(Object.Address, /*Writes=*/false, Cast.getExprLoc());
  // A library's class keeps its shape when its methods are in a base.
  if (Cast.getCastKind() == CK_NoOp ||
      (Object.Type->isRecordType() && Unit.Types.of(Object.Type)))
    return Object;
  return {Steps.address(Object), Cast.getType(), Object.Where};
}

Place BodyWalker::increment(const UnaryOperator &Operator) {
  Place Object = place(*Operator.getSubExpr());
  Steps.touch(Object.Address, /*Writes=*/false, Object.Where);
  Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
  if (Object.Local != Absent && !Object.Type->isPointerType())
    Steps.copy(Object.Local, {});
  return Object;
}

Place BodyWalker::assign(const BinaryOperator &Assignment) {
  if (isAggregateType(Assignment.getType())) { // Only in C.
    Place Object = place(*Assignment.getLHS());
    Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
    construct(Object, *Assignment.getRHS());
    return Object;
  }
  Sources Value = keptValue(*Assignment.getRHS());
  Place Object = place(*Assignment.getLHS());
  if (Assignment.isCompoundAssignmentOp()) {
    Body.Rounds |= Object.Type->isFloatingType();
    Steps.touch(Object.Address, /*Writes=*/false, Object.Where);
    Value.clear();
  }
  Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
  if (Object.IsElement)
    llvm::erase_if(
        Value, [](Source From) { return From.Kind == SourceKind::Constant; });
  if (!Assignment.isCompoundAssignmentOp() || !Object.Type->isPointerType())
    Steps.store(Object, Value);
  // A library reads what its own global points to, as with environ.
  if (const auto *Name = dyn_cast<DeclRefExpr>(&unwrap(*Assignment.getLHS()));
      Name && Object.Local == Absent && Object.Type->isObjectPointerType() &&
      Unit.Symbols.isLibrary(*Name->getDecl()) &&
      Name->getDecl()->getDeclContext()->isExternCContext())
    Steps.store({UnknownSource}, Value);
  // Volatile memory behind a pointer may be a device's, where a write is a
  // call.
  if (Object.Type.isVolatileQualified() &&
      isa<ArraySubscriptExpr, UnaryOperator>(unwrap(*Assignment.getLHS())) &&
      llvm::any_of(Object.Address,
                   [](Source From) { return From.Kind == SourceKind::Local; }))
    Steps.add(StepKind::IndirectCall, Object.Where, Sources{UnknownSource});
  if (const auto *Member = dyn_cast<MemberExpr>(&unwrap(*Assignment.getLHS()));
      Member && Object.Type->isFunctionPointerType() &&
      Unit.Known.SignalHandlers.contains(Member->getMemberDecl()->getName()))
    Steps.add(StepKind::OnSignal, Object.Where, Value);
  return Object;
}

Place BodyWalker::referent(const Place &Stored) {
  if (!Stored.Type->isReferenceType())
    return Stored;
  return {read(Stored), Stored.Type->getPointeeType(), Stored.Where};
}

Place BodyWalker::variablePlace(const ValueDecl &Entity, SourceLocation Where) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Entity))
    return {Steps.functionValue(*Function), Entity.getType(), Where};
  if (const FieldDecl *Field = Captures.lookup(&Entity))
    return referent(fieldPlace({localSource(ThisOperand)}, *Field, Where));
  if (const auto *Part = dyn_cast<BindingDecl>(&Entity);
      Part && Part->getBinding())
    return place(*Part->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&Entity);
  if (!Variable)
    return {{}, Entity.getType(), Where};
  Place Object = Variable->hasGlobalStorage() ? staticPlace(*Variable, Where)
                                              : localPlace(*Variable);
  Object.Where = Where;
  return referent(Object);
}

Place BodyWalker::localPlace(const VarDecl &Variable) {
  auto [Entry, IsNew] = Locals.try_emplace(&Variable);
  Place &Own = Entry->second;
  if (!IsNew)
    return Own;
  Own = {{}, Variable.getType(), Variable.getLocation()};
  if (!isAggregateType(Own.Type)) {
    Own.Local = Steps.newLocal();
    if (Variable.isExceptionVariable())
      Steps.copy(Own.Local, {UnknownSource});
  } else if (Variable.isExceptionVariable()) {
    Own.Address = {UnknownSource};
  } else if (Variable.isNRVOVariable()) {
    Own.Address = Steps.classOf(Own.Type);
    Own.Address.push_back(localSource(ResultOperand));
  } else {
    Own = Steps.newObject(Own.Type, Own.Where);
  }
  return Own;
}

Place BodyWalker::staticPlace(const VarDecl &Variable, SourceLocation Where) {
  QualType Type = Variable.getType();
  if (Variable.hasAttr<CUDASharedAttr>() ||
      (Unit.Symbols.isLibrary(Variable) && Type.isConstant(Unit.Context) &&
       (Unit.Symbols.isStandard(Variable) || !Unit.Types.hasValues(Type))))
    return {Steps.classOf(Type), Type, Where};
  Digest Symbol = Unit.Symbols.storage(Variable);
  if (isManaged(Variable)) {
    Steps.add(StepKind::Call, Where, {}, Symbol);
    return {{}, Type, Where};
  }
  if (Variable.getTLSKind() == VarDecl::TLS_Dynamic &&
      !Variable.isStaticLocal())
    Steps.add(StepKind::Initialize, Where, {}, Symbol);
  Sources Address{{SourceKind::Static, Symbol}};
  // Even if nothing comes of it, naming the static would call its accessor.
  if (Named.insert({Symbol, Steps.Block}).second)
    Steps.resultOf(Steps.add(StepKind::Copy, Where, Address));
  append(Address, Steps.classOf(Type));
  return {Address, Type, Where};
}

Place BodyWalker::fieldPlace(const Sources &Object, const FieldDecl &Field,
                             SourceLocation Where) {
  const auto *Parent = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Parent || !Unit.Types.of(typeOf(*Parent)))
    return Steps.field(Object, Field, Where);
  // The parts of a pair lie at its own address, as a container's elements do.
  Sources Address = Steps.classOf(Field.getType());
  append(Address, Object);
  return {Address, Field.getType(), Where};
}

Place BodyWalker::memberPlace(const MemberExpr &Member) {
  const Expr &Base = *Member.getBase();
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field) {
    discard(Base);
    return variablePlace(*Member.getMemberDecl(), Member.getMemberLoc());
  }
  Sources Object = value(Base);
  // Messages point at the object, where they name a static.
  return referent(fieldPlace(Object, *Field,
                             Base.isImplicitCXXThis()
                                 ? Member.getMemberLoc()
                                 : Base.IgnoreParenImpCasts()->getExprLoc()));
}

} // namespace firstuse
