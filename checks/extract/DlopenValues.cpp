//===- DlopenValues.cpp - The load terms of expressions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/DlopenWalker.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace firstuse {

/// RTLD_NOLOAD on Linux.
constexpr unsigned NoLoadFlag = 4;

/// Steps over what changes neither a string nor a truth value.
static const Expr *strip(const Expr *Source) {
  for (;;) {
    const Expr *Inner = Source->IgnoreParenCasts()->IgnoreImplicit();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Inner))
      Inner = Default->getExpr();
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Inner))
      Inner = Default->getExpr();
    else if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Inner))
      Inner = List->getSubExpr();
    else if (const auto *New = dyn_cast<CXXNewExpr>(Inner);
             New && New->getInitializer())
      Inner = New->getInitializer();
    else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Inner))
      Inner = Literal->getInitializer();
    else if (const auto *Swapped = dyn_cast<CXXRewrittenBinaryOperator>(Inner))
      Inner = Swapped->getSemanticForm();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
             Unary && Unary->getOpcode() != UO_LNot && !Unary->isArithmeticOp())
      Inner = Unary->getSubExpr();
    if (Inner == Source)
      return Source;
    Source = Inner;
  }
}

const ValueDecl *DlopenWalker::variableOf(const Expr *Target) {
  Target = strip(Target);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Target))
    return dyn_cast<VarDecl>(Name->getDecl());
  if (const auto *Access = dyn_cast<MemberExpr>(Target))
    return isa<FunctionDecl>(Access->getMemberDecl()) ? nullptr
                                                      : Access->getMemberDecl();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Target))
    return variableOf(Element->getBase());
  // Appending returns its object, so that it can be chained.
  if (const auto *Chained = dyn_cast<CXXOperatorCallExpr>(Target))
    return Chained->isLValue() ? variableOf(Chained->getArg(0)) : nullptr;
  const auto *Chained = dyn_cast<CXXMemberCallExpr>(Target);
  return Chained && Chained->isLValue()
             ? variableOf(Chained->getImplicitObjectArgument())
             : nullptr;
}

std::optional<llvm::APSInt> DlopenWalker::constant(const Expr *Source) const {
  if (Source->isValueDependent())
    return std::nullopt;
  if (Source->IgnoreParenImpCasts()->isNullPointerConstant(
          Unit.Context, Expr::NPC_NeverValueDependent))
    return llvm::APSInt::get(0);
  Expr::EvalResult Result;
  if (!Source->EvaluateAsInt(Result, Unit.Context))
    return std::nullopt;
  return Result.Val.getInt();
}

TermIndex DlopenWalker::flags(const Expr *Source) {
  if (std::optional<llvm::APSInt> Fixed = constant(Source))
    return Fixed->getLimitedValue() & NoLoadFlag ? add({Kind::NoLoad}) : Absent;
  Source = strip(Source);
  if (const auto *Union = dyn_cast<BinaryOperator>(Source);
      Union && Union->getOpcode() == BO_Or)
    return make(Kind::Join, {flags(Union->getLHS()), flags(Union->getRHS())});
  const auto *Variable = dyn_cast_or_null<VarDecl>(
      isa<DeclRefExpr>(Source) ? variableOf(Source) : nullptr);
  if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable))
    return cast<Decl>(Parameter->getDeclContext()) == &Definition
               ? add({Kind::Parameter,
                      {},
                      0,
                      Parameter->getFunctionScopeIndex()})
               : Absent;
  // An initializer may name its own variable.
  if (!Variable || !Variable->getInit() || !InFlags.insert(Variable).second)
    return Absent;
  TermIndex Given = flags(Variable->getInit());
  InFlags.erase(Variable);
  return Given;
}

TermIndex DlopenWalker::literal(const StringLiteral &Written) {
  std::string Value;
  for (unsigned I = 0; I < Written.getLength() && Written.getCodeUnit(I); ++I)
    Value += Written.getCodeUnit(I) < 0x80
                 ? static_cast<char>(Written.getCodeUnit(I))
                 : '?';
  // Most literals are messages, which would only swell the summary.
  StringRef File = Value;
  File = File.substr(File.find_last_of("/\\") + 1);
  if (File.find_first_of(" \t\n()\"") != StringRef::npos ||
      llvm::is_contained({"c", "cc", "cpp", "cxx", "cu", "h", "hpp"},
                         File.rsplit('.').second))
    return Absent;
  return text(Value, Written.getBeginLoc());
}

TermIndex DlopenWalker::field(const MemberExpr &Access) {
  TermIndex Object = value(Access.getBase());
  const ValueDecl &Member = *Access.getMemberDecl();
  const auto *Field = dyn_cast<FieldDecl>(&Member);
  if (Field && Field->getName() == "dlpi_name")
    return add({Kind::Search});
  if (!isFollowed(Member.getType()) || !isa<FieldDecl, VarDecl>(Member))
    return Absent;
  TermIndex Anywhere = read(Member);
  if (!Field || Object == Absent || Current.count(Field))
    return Anywhere;
  return add({Kind::Field, {Object, Anywhere}, 0, Field->getFieldIndex()});
}

TermIndex DlopenWalker::binding(const BindingDecl &Name) {
  const auto *Whole = cast_or_null<DecompositionDecl>(Name.getDecomposedDecl());
  TermIndex Object = Whole ? read(*Whole) : Absent;
  if (Object == Absent || !isFollowed(Name.getType()))
    return Absent;
  unsigned Position =
      llvm::find(Whole->bindings(), &Name) - Whole->bindings().begin();
  return add({Kind::Field, {Object, Absent}, 0, Position});
}

TermIndex DlopenWalker::element(const Expr *Whole, const Expr *Index) {
  TermIndex Elements = value(Whole);
  value(Index);
  if (Elements == Absent || Made.Terms[Elements].Kind != Kind::List)
    return Elements;
  std::optional<llvm::APSInt> Position = constant(Index);
  const std::vector<TermIndex> &Parts = Made.Terms[Elements].Parts;
  return Position && Position->getLimitedValue() < Parts.size()
             ? Parts[Position->getLimitedValue()]
             : Elements;
}

TermIndex DlopenWalker::aggregate(const InitListExpr &Braces) {
  SmallVector<TermIndex> Parts;
  for (const Expr *Next : Braces.inits())
    Parts.push_back(value(Next));
  if (Parts.size() == 1 &&
      (Braces.isStringLiteralInit() || Braces.getType()->isScalarType() ||
       Braces.isTransparent()))
    return Parts[0];
  const RecordDecl *Record = Braces.getType()->getAsRecordDecl();
  if (!Record) {
    const Type *Element = Braces.getType()->getPointeeOrArrayElementType();
    if (Element->isAnyCharacterType())
      return IsLoading && (Parts.empty() || constant(Braces.getInit(0)) == 0)
                 ? text("", Braces.getBeginLoc())
                 : Absent;
    // The null that ends a list of names is no name that we fail to know.
    if (Parts.size() > 1 && Element->isPointerType() &&
        constant(Braces.inits().back()) == 0)
      Parts.pop_back();
    return make(Kind::List, Parts);
  }
  // As for std::array, whose one field is the elements.
  if (Unit.Files.isLibrary(Record->getLocation()))
    return make(Kind::Choice, Parts);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    Parts.erase(Parts.begin(),
                Parts.begin() +
                    std::min<size_t>(Class->getNumBases(), Parts.size()));
  for (auto [Field, Value] : llvm::zip(Record->fields(), Parts))
    if (Value != Absent && isFollowed(Field->getType()))
      Made.Stores.push_back({Unit.Symbols.storage(*Field), Value});
  return make(Kind::Record, Parts);
}

TermIndex DlopenWalker::assign(const Expr *Target, const Expr *Source) {
  TermIndex Value = guarded(Source);
  const ValueDecl *Variable = variableOf(Target);
  if (!Variable || Target->getType()->isAnyCharacterType())
    return Value;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(strip(Target));
  if (isa<ArraySubscriptExpr>(strip(Target)) ||
      (Operator && Operator->getOperator() == OO_Subscript))
    write(Variable, make(Kind::List, {read(*Variable), Value}));
  else
    write(Variable, Value);
  return Value;
}

TermIndex DlopenWalker::comparison(bool IsEqual, const Expr *Left,
                                   const Expr *Right) {
  TermIndex Tested = value(Left), Other = value(Right);
  if (Tested == Absent) {
    Tested = Other;
    Right = Left;
  }
  if (!IsLoading || Tested == Absent)
    return Absent;
  std::optional<llvm::APSInt> Fixed = constant(Right);
  // Of numbers, only zero means "none": a count of one is no answer to a try.
  if (!Fixed || (!Fixed->isZero() &&
                 !Right->IgnoreParenImpCasts()->getType()->isBooleanType()))
    return Absent;
  return IsEqual == Fixed->isZero() ? negation(Tested) : Tested;
}

TermIndex DlopenWalker::operation(const BinaryOperator &Operator) {
  const Expr *Left = Operator.getLHS(), *Right = Operator.getRHS();
  switch (Operator.getOpcode()) {
  case BO_Assign:
    return assign(Left, Right);
  case BO_EQ:
  case BO_LE:
  case BO_NE:
  case BO_GT:
  case BO_LT:
    return comparison(Operator.getOpcode() == BO_EQ ||
                          Operator.getOpcode() == BO_LE,
                      Left, Right);
  case BO_LAnd:
  case BO_LOr: {
    TermIndex First = value(Left);
    Enclosing.push_back(Operator.getOpcode() == BO_LOr ? First
                                                       : negation(First));
    TermIndex Second = value(Right);
    Enclosing.pop_back();
    return IsLoading ? either(First, Second) : Absent;
  }
  default: {
    TermIndex First = value(Left), Second = value(Right);
    if (Operator.isCommaOp())
      return Second;
    // A step through an array of names, as opposed to one into a name.
    QualType Element = Operator.getType()->getPointeeType();
    return Element.isNull() || Element->isAnyCharacterType() ? Absent : First;
  }
  }
}

TermIndex DlopenWalker::value(const Expr *Source) {
  if (!Source)
    return Absent;
  bool IsText = Source->getType()->isPointerType() &&
                Source->getType()->getPointeeType()->isAnyCharacterType();
  Source = strip(Source);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Source)) {
    if (const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl()))
      return binding(*Binding);
    return isa<VarDecl>(Name->getDecl()) && isFollowed(Name->getType())
               ? read(*Name->getDecl())
               : Absent;
  }
  if (const auto *Call = dyn_cast<CallExpr>(Source))
    return call(*Call);
  if (const auto *Access = dyn_cast<MemberExpr>(Source))
    return field(*Access);
  if (const auto *Operator = dyn_cast<BinaryOperator>(Source))
    return operation(*Operator);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Source))
    return construct(*Construction);
  if (const auto *Written = dyn_cast<StringLiteral>(Source))
    return literal(*Written);
  if (const auto *Written = dyn_cast<CharacterLiteral>(Source))
    return Written->getValue() == '/' || Written->getValue() == '.' ||
                   Written->getValue() == '\\'
               ? text(std::string(1, static_cast<char>(Written->getValue())),
                      Written->getLocation())
               : Absent;
  if (const auto *Braces = dyn_cast<InitListExpr>(Source))
    return aggregate(*Braces);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Source))
    return element(Element->getBase(), Element->getIdx());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Source))
    return walkBranches(Choice->getCond(), Choice->getTrueExpr(),
                        Choice->getFalseExpr());
  if (const auto *Choice = dyn_cast<BinaryConditionalOperator>(Source)) {
    TermIndex First = value(Choice->getCommon());
    Enclosing.push_back(First);
    TermIndex Second = value(Choice->getFalseExpr());
    Enclosing.pop_back();
    return either(First, Second);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Source)) {
    TermIndex Operand = value(Unary->getSubExpr());
    return IsLoading && Unary->getOpcode() == UO_LNot ? negation(Operand)
                                                      : Absent;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Source)) {
    for (const LambdaCapture &Capture : Lambda->captures()) {
      const auto *Variable = dyn_cast_or_null<VarDecl>(
          Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr);
      if (!Variable || !isFollowed(Variable->getType()))
        continue;
      TermIndex Value = Variable->isInitCapture() ? value(Variable->getInit())
                                                  : read(*Variable);
      if (Value != Absent)
        Made.Stores.push_back({Unit.Symbols.storage(*Variable), Value});
    }
    return Absent;
  }
  if (IsText && isa<IntegerLiteral, CXXNullPtrLiteralExpr, GNUNullExpr>(Source))
    return IsLoading ? text("", Source->getBeginLoc()) : Absent;
  if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr,
           PredefinedExpr>(Source))
    for (const Stmt *Child : Source->children())
      walk(Child);
  return Absent;
}

} // namespace firstuse
