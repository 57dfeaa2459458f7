//===- WalkExpressions.cpp - Steps for values and places ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/BodyWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace firstuse {

/// Skips the nodes that only stand for another expression.
static const Expr *unwrap(const Expr *Node) {
  while (Node) {
    const Expr *Inner = Node->IgnoreParens();
    if (const auto *Cleanups = dyn_cast<ExprWithCleanups>(Inner))
      Inner = Cleanups->getSubExpr();
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Inner))
      Inner = Argument->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(Inner))
      Inner = Member->getExpr();
    else if (const auto *Given = dyn_cast<SubstNonTypeTemplateParmExpr>(Inner))
      Inner = Given->getReplacement();
    else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Inner))
      Inner = Opaque->getSourceExpr();
    else if (const auto *Rewritten =
                 dyn_cast<CXXRewrittenBinaryOperator>(Inner))
      Inner = Rewritten->getSemanticForm();
    else if (const auto *List = dyn_cast<InitListExpr>(Inner);
             List && List->isSemanticForm() && List->isTransparent())
      Inner = List->getInit(0);
    if (Inner == Node)
      break;
    Node = Inner;
  }
  return Node;
}

static bool isUnevaluated(const Expr &Node) {
  if (const auto *TypeId = dyn_cast<CXXTypeidExpr>(&Node))
    return !TypeId->isPotentiallyEvaluated();
  return isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr,
             ConceptSpecializationExpr>(Node) ||
         Node.isInstantiationDependent() || Node.containsErrors();
}

static Place pointee(Sources Pointer, const Expr &Object) {
  return {std::move(Pointer), Object.getType(), Object.getExprLoc()};
}

Sources BodyWalker::initialValue(const Expr *Node) {
  Node = unwrap(Node);
  if (const auto *Temporary = dyn_cast_or_null<CXXBindTemporaryExpr>(Node))
    return initialValue(Temporary->getSubExpr());
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(Node);
      Cast && Cast->isPRValue() && Cast->getType()->isRecordType() &&
      Cast->getSubExpr()->isPRValue())
    return initialValue(Cast->getSubExpr());
  if (const auto *Kept = dyn_cast_or_null<MaterializeTemporaryExpr>(Node);
      Kept && Kept->getStorageDuration() == SD_Static) {
    Sources Address = Steps.objectOf(Kept->getType());
    append(Address, Steps.hold(initialValue(Kept->getSubExpr())));
    return Address;
  }
  return value(Node);
}

Sources BodyWalker::value(const Expr *Node) {
  Node = unwrap(Node);
  if (!Node || isUnevaluated(*Node))
    return {};
  if (Node->isGLValue()) {
    Place Object = place(Node);
    // Whoever gets the address of a variable may store something in it.
    if (Object.Local != Absent && !Node->getType().isConstQualified() &&
        !isa<MaterializeTemporaryExpr>(Node))
      Steps.copy(Object.Local, Steps.contents({{}, Object.Type, {}}));
    return Steps.address(Object);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return castValue(*Cast);
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    return call(*Call);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node))
    return construct(*Construct, Steps.objectOf(Construct->getType()));
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return unaryValue(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return binaryValue(*Binary);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Node))
    return choose(*Choice);
  if (isa<CXXThisExpr>(Node))
    return thisValue();
  if (const auto *New = dyn_cast<CXXNewExpr>(Node))
    return allocate(*New);
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Node))
    return value(List->getSubExpr());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Node))
    return listValue(*List, SmallVector<const Expr *>(List->getInitExprs()));
  if (const auto *List = dyn_cast<InitListExpr>(Node)) {
    SmallVector<const Expr *> Elements(List->inits());
    if (List->hasArrayFiller())
      Elements.push_back(List->getArrayFiller());
    return listValue(*List, Elements);
  }
  if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Node)) {
    Sources Value = value(Temporary->getSubExpr());
    // What carries values has as a rule passed them on when it ends.
    if (!Unit.Types.of(Node->getType()))
      destroy(pointee(Steps.objectOf(Node->getType()), *Node), false);
    return Value;
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
    const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl());
    return Function ? Steps.functionValue(*Function) : Sources();
  }
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node)) {
    SmallVector<Sources, 4> Forwarded{{localSource(ThisLocal)}};
    for (const ParmVarDecl *Parameter : Walked->parameters())
      Forwarded.push_back({localSource(Locals.lookup(Parameter))});
    if (!Unit.Symbols.isLibrary(*Inherited->getConstructor()))
      Steps.add(Step::Kind::Call, Node->getExprLoc(), Forwarded,
                Unit.Symbols.function(*Inherited->getConstructor()));
    return {};
  }
  if (const auto *Atomic = dyn_cast<AtomicExpr>(Node))
    Steps.touch(value(Atomic->getPtr()), Atomic->getNumSubExprs() > 2,
                Node->getExprLoc());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
    capture(*Lambda);
  else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
    deallocate(*Delete);
  else if (!isa<ConstantExpr>(Node))
    for (const Stmt *Child : Node->children())
      walk(Child);
  return {};
}

Sources BodyWalker::thisValue() {
  Sources This{localSource(ThisLocal)};
  if (!CapturedThis || !CapturedThis->getType()->isPointerType())
    return This;
  return Steps.contents(fieldPlace(This, *CapturedThis, {}));
}

Sources BodyWalker::load(const Place &Object) {
  Steps.touch(Object.Address, /*Writes=*/false, Object.Where);
  return Steps.contents(Object);
}

Sources BodyWalker::castValue(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  if (Cast.getCastKind() == CK_ToVoid) {
    walk(Operand);
    return {};
  }
  if (Cast.getCastKind() == CK_LValueToRValue ||
      Cast.getCastKind() == CK_LValueToRValueBitCast) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Operand->IgnoreParens());
        Name && !Unit.Types.of(Name->getDecl()->getType()) &&
        (Name->isNonOdrUse() || Locals.contains(Name->getDecl())))
      return {};
    return load(place(Operand));
  }
  Sources Value = value(Operand);
  if (Cast.getCastKind() == CK_Dynamic)
    Steps.touch(Value, /*Writes=*/false, Cast.getExprLoc());
  return Unit.Types.of(Cast.getType()) ? Value : Sources();
}

Sources BodyWalker::unaryValue(const UnaryOperator &Operator) {
  if (Operator.isIncrementDecrementOp()) {
    Place Object = place(Operator.getSubExpr());
    Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
    return load(Object);
  }
  Sources Value = value(Operator.getSubExpr());
  return Unit.Types.of(Operator.getType()) ? Value : Sources();
}

Place BodyWalker::assign(const BinaryOperator &Assignment) {
  Sources Value = value(Assignment.getRHS());
  Place Object = place(Assignment.getLHS());
  if (Assignment.isCompoundAssignmentOp())
    Steps.touch(Object.Address, /*Writes=*/false, Object.Where);
  Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
  Steps.store(Object, Value);
  return Object;
}

Sources BodyWalker::binaryValue(const BinaryOperator &Operator) {
  if (Operator.isAssignmentOp())
    return Steps.contents(assign(Operator));
  const Expr *Left = Operator.getLHS(), *Right = Operator.getRHS();
  if (Operator.isCommaOp()) {
    walk(Left);
    return value(Right);
  }
  Sources Value = value(Left);
  if (Operator.isLogicalOp())
    branch(Left, Operator.getOpcode() == BO_LAnd, Right, [&] { walk(Right); });
  else
    append(Value, value(Right));
  return Unit.Types.of(Operator.getType()) ? Value : Sources();
}

Sources BodyWalker::choose(const AbstractConditionalOperator &Choice) {
  walk(Choice.getCond());
  Sources Value;
  for (bool Outcome : {true, false}) {
    const Expr *Arm = Outcome ? Choice.getTrueExpr() : Choice.getFalseExpr();
    branch(Choice.getCond(), Outcome, Arm, [&] {
      Sources Chosen = initialValue(Arm);
      // An address needs a step of its own to come under the guard.
      if (!Chosen.empty() && Steps.When.Only.Parameter != Absent)
        Chosen = Steps.resultOf(
            Steps.add(Step::Kind::Copy, Arm->getExprLoc(), Chosen));
      append(Value, Chosen);
    });
  }
  return Value;
}

Sources BodyWalker::listValue(const Expr &List,
                              ArrayRef<const Expr *> Elements) {
  const RecordDecl *Record = List.getType()->getAsRecordDecl();
  Shape Whole = Unit.Types.of(List.getType());
  if (!Record || Whole) {
    Sources Value;
    for (const Expr *Element : Elements)
      append(Value, initialValue(Element));
    return Record ? Steps.hold(Value) : Value;
  }

  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      if (Elements.empty())
        break;
      Steps.store({{}, Base.getType(), {}}, initialValue(Elements.front()));
      Elements = Elements.drop_front();
    }
  const auto *Braces = dyn_cast<InitListExpr>(&List);
  const FieldDecl *Active =
      Braces ? Braces->getInitializedFieldInUnion() : nullptr;
  for (const FieldDecl *Field : Record->fields()) {
    if (Elements.empty() || Field->isUnnamedBitField() ||
        (Active && Field != Active))
      continue;
    Steps.store({{}, Field->getType(), {}, Absent, Field},
                initialValue(Elements.front()));
    Elements = Elements.drop_front();
  }
  return {};
}

void BodyWalker::capture(const LambdaExpr &Lambda) {
  for (auto [Field, Init] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    Steps.store({{}, Field->getType(), {}, Absent, Field}, initialValue(Init));
}

Place BodyWalker::place(const Expr *Node) {
  const Expr &Written = *Node;
  Node = unwrap(Node);
  if (!Node || isUnevaluated(*Node))
    return pointee({}, Written);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
    return variablePlace(*Name->getDecl(), Name->getLocation());
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return memberPlace(*Member);

  if (!Node->isGLValue() || isa<MaterializeTemporaryExpr>(Node)) {
    const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node);
    Sources Value = value(Temporary ? Temporary->getSubExpr() : Node);
    Place Object = pointee(Steps.objectOf(Node->getType()), *Node);
    if (Unit.Types.of(Object.Type)) {
      Object.Local = Steps.newLocal();
      Steps.copy(Object.Local, Value);
    }
    return Object;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return castPlace(*Cast);
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    return pointee(call(*Call), *Node);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Node))
    return pointee(choose(*Choice), *Node);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node)) {
    walk(Element->getIdx());
    const auto *Decay = dyn_cast<ImplicitCastExpr>(Element->getBase());
    if (!Decay || Decay->getCastKind() != CK_ArrayToPointerDecay)
      return pointee(value(Element->getBase()), *Node);
    Place Array = place(Decay->getSubExpr());
    Array.Type = Node->getType();
    return Array;
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node)) {
    if (Unary->getOpcode() == UO_Deref)
      return pointee(value(Unary->getSubExpr()), *Node);
    Place Object = place(Unary->getSubExpr());
    if (Unary->isIncrementDecrementOp()) {
      Steps.touch(Object.Address, /*Writes=*/false, Object.Where);
      Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
    }
    return Object;
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
    if (Binary->isAssignmentOp())
      return assign(*Binary);
    Sources Left = value(Binary->getLHS());
    if (Binary->isCommaOp())
      return place(Binary->getRHS());
    walk(Binary->getRHS());
    return pointee(Left, *Node);
  }
  // The name of an entry point stands for it, from here to dlsym and the call.
  if (const auto *Text = dyn_cast<StringLiteral>(Node);
      Text && Text->isOrdinary() && isValidAsciiIdentifier(Text->getString()) &&
      Unit.Known.isDeviceApi(Text->getString()))
    return pointee({{Source::Kind::Function, 0,
                     Unit.Symbols.deviceEntryPoint(Text->getString())}},
                   *Node);
  for (const Stmt *Child : Node->children())
    walk(Child);
  return pointee({}, *Node);
}

Place BodyWalker::castPlace(const CastExpr &Cast) {
  Place Object = place(Cast.getSubExpr());
  if (Cast.getCastKind() == CK_Dynamic)
    Steps.touch(Object.Address, /*Writes=*/false, Cast.getExprLoc());
  // A library's class keeps its shape when its methods are in a base.
  if (Cast.getCastKind() == CK_NoOp ||
      (Object.Type->isRecordType() && Unit.Types.of(Object.Type)))
    return Object;
  return {Steps.address(Object), Cast.getType(), Object.Where};
}

Place BodyWalker::referent(const Place &Stored) {
  if (!Stored.Type->isReferenceType())
    return Stored;
  return {load(Stored), Stored.Type->getPointeeType(), Stored.Where};
}

Place BodyWalker::variablePlace(const ValueDecl &Named, SourceLocation Where) {
  QualType Type = Named.getType();
  if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
    return {Steps.functionValue(*Function), Type, Where};
  if (const FieldDecl *Field = Captures.lookup(&Named))
    return referent(fieldPlace({localSource(ThisLocal)}, *Field, Where));
  if (const auto *Part = dyn_cast<BindingDecl>(&Named);
      Part && Part->getBinding())
    return place(Part->getBinding());
  if (const auto *Variable = dyn_cast<VarDecl>(&Named);
      Variable && Variable->hasGlobalStorage())
    return referent(staticPlace(*Variable, Where));

  auto Found = Locals.find(&Named);
  if (Found == Locals.end())
    return {Steps.objectOf(Type), Type.getNonReferenceType(), Where};
  // A switch that may be changed no longer says what the caller passed.
  if (Type->isIntegralOrEnumerationType())
    Steps.copy(Found->second, {{Source::Kind::Constant, 0, AnyNumber}});
  return referent({Steps.objectOf(Type), Type, Where, Found->second});
}

Place BodyWalker::staticPlace(const VarDecl &Variable, SourceLocation Where) {
  QualType Type = Variable.getType();
  if (Variable.hasAttr<CUDASharedAttr>() ||
      (Unit.Symbols.isLibrary(Variable) && Type.isConstant(Unit.Context)))
    return {{}, Type, Where};
  SymbolIndex Symbol = Unit.Symbols.storage(Variable);
  if (Variable.getTLSKind() == VarDecl::TLS_Dynamic &&
      !Variable.isStaticLocal())
    Steps.add(Step::Kind::Initialize, Where, {}, Symbol);
  Sources Address = Steps.objectOf(Type);
  Address.push_back({Source::Kind::Address, 0, Symbol});
  return {Address, Type, Where, Absent, &Variable};
}

Place BodyWalker::fieldPlace(const Sources &Object, const FieldDecl &Field,
                             SourceLocation Where) {
  Sources Address = Steps.objectOf(Field.getType());
  for (Source From : Object)
    if (From.Is != Source::Kind::Object)
      Address.push_back(From);
  return {Address, Field.getType(), Where, Absent, &Field};
}

Place BodyWalker::memberPlace(const MemberExpr &Member) {
  const Expr *Base = Member.getBase();
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field) {
    walk(Base);
    return variablePlace(*Member.getMemberDecl(), Member.getMemberLoc());
  }
  Sources Object = Member.isArrow() ? value(Base) : Steps.address(place(Base));
  // Messages point at the object, where they name a static.
  SourceLocation Where = Base->IgnoreParenImpCasts()->getExprLoc();
  if (Base->isImplicitCXXThis())
    Where = Member.getMemberLoc();
  // The fields of every pair would make a poor slot.
  if (Unit.Types.of(Member.isArrow() ? Base->getType()->getPointeeType()
                                     : Base->getType()))
    return referent({Object, Field->getType(), Where});
  return referent(fieldPlace(Object, *Field, Where));
}

} // namespace firstuse
