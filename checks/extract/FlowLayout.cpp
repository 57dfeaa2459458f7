//===- FlowLayout.cpp - Clang's CFG as a body's blocks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/FlowLayout.h"
#include "checks/extract/ErrorReports.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace firstuse {

std::optional<std::uint32_t> constantOf(const Expr &Value,
                                        const ASTContext &Context) {
  if (Value.isValueDependent() || Value.containsErrors())
    return std::nullopt;
  if (!Value.getType()->isIntegralOrEnumerationType()) {
    const Expr *Bare = Value.IgnoreParenCasts();
    const auto *Zero = dyn_cast<IntegerLiteral>(Bare);
    if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(Bare) ||
        (Zero && Zero->getValue().isZero()))
      return 0;
    return std::nullopt;
  }
  Expr::EvalResult Result;
  if (!Value.EvaluateAsInt(Result, Context))
    return std::nullopt;
  std::optional<std::int64_t> Number = Result.Val.getInt().tryExtValue();
  if (!Number || !llvm::isInt<31>(*Number))
    return std::nullopt;
  return static_cast<std::uint32_t>(*Number);
}

std::optional<bool> constantOutcome(const Expr *Test,
                                    const ASTContext &Context) {
  bool Outcome = false;
  if (!Test || Test->isValueDependent() || Test->containsErrors() ||
      !Test->EvaluateAsBooleanCondition(Outcome, Context))
    return std::nullopt;
  return Outcome;
}

bool neverReturns(const Stmt *Node) {
  const auto *Value = dyn_cast_or_null<Expr>(Node);
  if (!Value)
    return false;
  const auto *Call = dyn_cast<CallExpr>(Value->IgnoreUnlessSpelledInSource());
  return isa<CXXThrowExpr>(Value->IgnoreImplicit()) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
}

namespace {

/// A condition that holds if, or only if, Subject compares so with Constant.
struct Comparison {
  const Expr *Subject;
  std::uint32_t Constant = 0;
  Relation IfTrue = Relation::NotEqual, IfFalse = Relation::Equal;

  Comparison negated() const { return {Subject, Constant, IfFalse, IfTrue}; }
};

} // namespace

/// Skips the conversions that keep zero apart from other numbers.
static const Expr *stripConversions(const Expr *Node) {
  for (;;) {
    Node = Node->IgnoreParens();
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Node);
    if (const auto *Full = dyn_cast<ExprWithCleanups>(Node))
      Node = Full->getSubExpr();
    else if (const auto *Swapped = dyn_cast<CXXRewrittenBinaryOperator>(Node))
      Node = Swapped->getSemanticForm();
    else if (Cast && Cast->getCastKind() != CK_LValueToRValue)
      Node = Cast->getSubExpr();
    else
      return Node;
  }
}

static Comparison comparisonOf(const Expr &Written, const ASTContext &Context) {
  const Expr *Test = stripConversions(&Written);
  if (const auto *Not = dyn_cast<UnaryOperator>(Test);
      Not && Not->getOpcode() == UO_LNot)
    return comparisonOf(*Not->getSubExpr(), Context).negated();
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Test))
    if (const CXXMethodDecl *Method = Call->getMethodDecl();
        Method && Method->getParent()->isInStdNamespace() &&
        Method->getDeclName().getAsString() == "empty")
      return Comparison{stripConversions(Call->getImplicitObjectArgument())}
          .negated();

  const Expr *Left = nullptr, *Right = nullptr;
  BinaryOperatorKind Operator = BO_Comma;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Test)) {
    std::tie(Left, Right) = std::pair(Binary->getLHS(), Binary->getRHS());
    Operator = Binary->getOpcode();
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Test);
             Call && Call->isComparisonOp() &&
             Call->getArg(1)->getType()->isNullPtrType()) {
    std::tie(Left, Right) = std::pair(Call->getArg(0), Call->getArg(1));
    Operator = BinaryOperator::getOverloadedOpcode(Call->getOperator());
  }
  if (!BinaryOperator::isEqualityOp(Operator) &&
      !BinaryOperator::isRelationalOp(Operator))
    return {Test};
  std::optional<std::uint32_t> Constant = constantOf(*Right, Context);
  if (!Constant) {
    Constant = constantOf(*Left, Context);
    Left = Right;
    if (BinaryOperator::isRelationalOp(Operator))
      Operator = BinaryOperator::reverseComparisonOp(Operator);
  }
  if (!Constant)
    return {Test};
  Comparison Differs{stripConversions(Left), *Constant};
  QualType Type = Differs.Subject->getType();
  if (BinaryOperator::isEqualityOp(Operator)) {
    if (*Constant == 1 && Type->isBooleanType())
      Differs = Comparison{Differs.Subject}.negated();
    return Operator == BO_NE ? Differs : Differs.negated();
  }
  // A negative number that is made unsigned compares the other way.
  if (Type->isSignedIntegerOrEnumerationType() &&
      !Left->getType()->isSignedIntegerOrEnumerationType())
    return {Test};
  Comparison Less{Differs.Subject,
                  *Constant + (Operator == BO_LE || Operator == BO_GT),
                  Relation::Less, Relation::NotLess};
  return Operator == BO_LT || Operator == BO_LE ? Less : Less.negated();
}

/// Such as cudaSuccess or HIPBLAS_STATUS_SUCCESS.
static bool isSuccessCode(const Expr *Operand, const Catalogue &Known) {
  const auto *Name = dyn_cast<DeclRefExpr>(Operand->IgnoreParenImpCasts());
  return Name && isa<EnumConstantDecl>(Name->getDecl()) &&
         Known.SuccessCodes.contains(Name->getDecl()->getName());
}

FlowLayout::FlowLayout(const Decl &Owner, const Stmt &Code,
                       const Catalogue &Known, std::vector<Block> &Blocks)
    : Context(Owner.getASTContext()), Known(Known) {
  CFG::BuildOptions Options;
  Options.AddImplicitDtors = Options.AddInitializers = true;
  Options.AddCXXDefaultInitExprInCtors = true;
  Options.setAllAlwaysAdd();
  Graph = CFG::buildCFG(&Owner, const_cast<Stmt *>(&Code),
                        &Owner.getASTContext(), Options);
  if (!Graph)
    return;
  number();
  for (const CFGBlock *Each : *Graph) {
    std::uint32_t Number = Numbers[Each->getBlockID()];
    for (const CFGElement &Element : llvm::reverse(*Each)) {
      if (auto Statement = Element.getAs<CFGStmt>()) {
        Homes[Statement->getStmt()] = Number;
        if (Number != Absent && !isOperand(*Statement->getStmt()))
          markOperands(*Statement->getStmt());
      } else if (auto Member = Element.getAs<CFGInitializer>()) {
        Operands.insert(Member->getInitializer()->getInit());
        markOperands(*Member->getInitializer()->getInit());
      }
    }
  }
  Blocks.resize(Order.size());
  for (auto [From, Into] : llvm::zip(Order, Blocks))
    addEdges(*From, Into);
  for (const CFGBlock *Each : Order)
    if (const CFGBlock *Failed = findErrorReport(*Each, Known);
        Failed && Numbers[Failed->getBlockID()] != Absent)
      Blocks[Numbers[Failed->getBlockID()]].ReportsError = true;
  // Any step may throw, so a handler is taken to follow the entry.
  for (const CFGBlock *Handler : Handlers)
    Blocks.front().Successors.push_back(
        {Numbers[Handler->getBlockID()], Relation::Any, 0, /*OnError=*/true});
}

void FlowLayout::number() {
  for (const CFGBlock *Each : *Graph)
    if (isa_and_nonnull<CXXCatchStmt>(Each->getLabel()))
      Handlers.push_back(Each);
  Numbers.assign(Graph->getNumBlockIDs(), Absent);
  llvm::BitVector Seen(Numbers.size());
  // A block comes up twice: to be entered, and to be left.
  SmallVector<std::pair<const CFGBlock *, bool>> Pending;
  auto Visit = [&](const CFGBlock *Start) {
    for (Pending.emplace_back(Start, false); !Pending.empty();) {
      auto [Here, Leaves] = Pending.pop_back_val();
      if (Leaves)
        Order.push_back(Here);
      if (Seen[Here->getBlockID()])
        continue;
      Seen.set(Here->getBlockID());
      Pending.emplace_back(Here, true);
      for (const CFGBlock *Next : Here->succs())
        if (Next && !isa_and_nonnull<CXXTryStmt>(Next->getTerminatorStmt()))
          Pending.emplace_back(Next, false);
    }
  };
  Visit(&Graph->getExit());
  Visit(&Graph->getEntry());
  Order.pop_back();
  llvm::for_each(Handlers, Visit);
  Order.push_back(&Graph->getEntry());
  std::reverse(Order.begin(), Order.end());
  for (auto [Number, Each] : llvm::enumerate(Order))
    Numbers[Each->getBlockID()] = Number;
}

void FlowLayout::markOperands(const Stmt &Node) {
  if (!isa<Expr, DeclStmt, ReturnStmt>(Node))
    return;
  auto Mark = [&](const Stmt *Child) {
    if (isa_and_nonnull<Expr>(Child) && Operands.insert(Child).second)
      markOperands(*Child);
  };
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Node))
    Mark(Default->getExpr());
  llvm::for_each(Node.children(), Mark);
}

Block::Edge FlowLayout::caseEdge(const CFGBlock &To) const {
  const auto *Case = dyn_cast_or_null<CaseStmt>(To.getLabel());
  if (Case && !Case->caseStmtIsGNURange())
    if (std::optional<std::uint32_t> Own = constantOf(*Case->getLHS(), Context))
      return {0, Relation::Equal, *Own};
  return {};
}

void FlowLayout::addEdges(const CFGBlock &From, Block &Into) {
  Into.Aborts = From.hasNoReturnElement();
  Into.Quits = quits(From, Context, Known);
  const Stmt *Terminator = From.getTerminatorStmt();
  const auto *Switch = dyn_cast_or_null<SwitchStmt>(Terminator);
  const Expr *Condition = From.getLastCondition();
  std::optional<Comparison> Test;
  if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(Terminator)) {
    // The body runs only if the container is not empty.
    if (Loop->getRangeInit()->getType()->isRecordType())
      Test = {stripConversions(Loop->getRangeInit()), 0, Relation::NotEqual,
              Relation::Any};
  } else if (Condition && (Switch || From.succ_size() == 2)) {
    Test = Switch ? Comparison{stripConversions(Condition)}
                  : comparisonOf(*Condition, Context);
  }
  if (Test)
    Testers[Test->Subject] = Numbers[From.getBlockID()];
  const auto *If = dyn_cast_or_null<IfStmt>(Terminator);
  const auto *And = dyn_cast_or_null<BinaryOperator>(Terminator);
  const auto *Status = dyn_cast_or_null<BinaryOperator>(
      Condition ? Condition->IgnoreParenImpCasts() : nullptr);
  for (auto [Index, Next] : llvm::enumerate(From.succs())) {
    if (!Next || Numbers[Next->getBlockID()] == Absent ||
        (If && If->isConsteval() && If->isNegatedConsteval() == (Index == 1)))
      continue;
    Block::Edge Edge;
    // A switch's last edge is the one for every other value.
    if (Switch && Index + 1 < From.succ_size())
      Edge = caseEdge(*Next);
    else if (Test && !Switch)
      Edge = {0, Index == 0 ? Test->IfTrue : Test->IfFalse, Test->Constant};
    Edge.To = Numbers[Next->getBlockID()];
    Edge.OnError = (If || (And && And->getOpcode() == BO_LAnd && Index == 0)) &&
                   Status &&
                   Status->getOpcode() == (Index == 0 ? BO_NE : BO_EQ) &&
                   (Index == 0 || If->getElse()) &&
                   (isSuccessCode(Status->getLHS(), Known) ||
                    isSuccessCode(Status->getRHS(), Known));
    Into.Successors.push_back(Edge);
  }
}

std::optional<std::uint32_t> FlowLayout::blockOf(const Expr &Node) const {
  const Expr *Inner = Node.IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Inner))
    Inner = Full->getSubExpr()->IgnoreParens();
  auto Found = Homes.find(Inner);
  return Found == Homes.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<std::uint32_t> FlowLayout::testerOf(const Expr &Subject) const {
  auto Found = Testers.find(&Subject);
  return Found == Testers.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace firstuse
