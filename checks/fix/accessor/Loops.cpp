//===- Loops.cpp - The loops that repeat a use ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Loops.h"
#include "checks/fix/accessor/Mentions.h"
#include "checks/fix/accessor/Places.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace firstuse::accessor {

/// A loop with no more turns than this is not worth a refusal.
constexpr unsigned FewTurns = 16;
/// How many light functions may lie between a loop and a use.
constexpr unsigned MaxCalls = 4;

/// The position of the innermost function, or 0.
static size_t functionIn(ArrayRef<Ancestor> Path) {
  size_t At = Path.size() - 1;
  while (At > 0 && !isa_and_nonnull<FunctionDecl>(Path[At].Declaration))
    --At;
  return At;
}

/// Whether the node is a loop, and the path goes on into a part that repeats.
static bool repeats(ArrayRef<Ancestor> Path, size_t At) {
  const Stmt *Node = Path[At].Statement, *Part = Path[At + 1].Statement;
  if (const auto *Range = dyn_cast_or_null<CXXForRangeStmt>(Node))
    return Part == Range->getBody();
  const auto *For = dyn_cast_or_null<ForStmt>(Node);
  return isLoop(Node) && !(For && Part == For->getInit());
}

static bool isShort(const Stmt &Loop, const ASTContext &Context) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop)) {
    const Expr *Source = Range->getRangeInit()->IgnoreImplicit();
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Source))
      Source = List->getSubExpr();
    const auto *Array = Source->getType().isNull()
                            ? nullptr
                            : Context.getAsConstantArrayType(Source->getType());
    return Array && Array->getZExtSize() <= FewTurns;
  }
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const auto *Test =
      dyn_cast_or_null<BinaryOperator>(For ? For->getCond() : nullptr);
  if (!Test || (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_LE) ||
      Test->isValueDependent())
    return false;
  auto Bound = Test->getRHS()->getIntegerConstantExpr(Context);
  return Bound && *Bound > 0 && *Bound <= FewTurns;
}

/// The call that the node at the end of the path is an argument of, or null.
static const CallExpr *receiverOf(ArrayRef<Ancestor> Path) {
  for (const Ancestor &Node : llvm::reverse(Path.drop_back()))
    if (!isa_and_nonnull<ImplicitCastExpr, MaterializeTemporaryExpr,
                         CXXBindTemporaryExpr, CXXConstructExpr, ParenExpr>(
            Node.Statement))
      return dyn_cast_or_null<CallExpr>(Node.Statement);
  return nullptr;
}

/// Whether it is a standard function over a range.
static bool isAlgorithm(const CallExpr *Call) {
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return false;
  // A function is taken by value. What comes by reference is an element.
  if (Callee->param_empty() ||
      Callee->parameters().back()->getType()->isLValueReferenceType())
    return false;
  std::string Name = Callee->getQualifiedNameAsString();
  if (StringRef(Name).starts_with("std::ranges::"))
    return !StringRef(Name).contains("view");
  auto IsRange = [&](unsigned First) {
    return Call->getNumArgs() > First + 2 &&
           Callee->getASTContext().hasSameUnqualifiedType(
               Call->getArg(First)->getType(),
               Call->getArg(First + 1)->getType());
  };
  return Callee->isInStdNamespace() && (IsRange(0) || IsRange(1));
}

/// The path to the lambda whose call operator the path ends in, or none.
static ArrayRef<Ancestor> lambdaAround(ArrayRef<Ancestor> Path) {
  Path = Path.take_front(functionIn(Path));
  while (!Path.empty() && Path.back().Declaration)
    Path = Path.drop_back();
  return !Path.empty() && isa_and_nonnull<LambdaExpr>(Path.back().Statement)
             ? Path
             : ArrayRef<Ancestor>();
}

/// Whether a jump from outside the statement may land in it.
static bool hasTarget(const Stmt *Node) {
  return Node && !isa<Expr>(Node) &&
         (isa<LabelStmt>(Node) || llvm::any_of(Node->children(), hasTarget));
}

Work LoopSurvey::workAround(ArrayRef<Ancestor> Path, const Stmt *Code) {
  WorkEstimate::StmtSet Via;
  for (const Ancestor &Node : Path)
    if (Node.Statement)
      Via.insert(Node.Statement);
  if (!isLoop(Code))
    return Estimate.of(Code, Via);
  if (const auto *While = dyn_cast<WhileStmt>(Code))
    return std::max(Estimate.of(While->getCond(), Via),
                    Estimate.of(While->getBody(), Via));
  const auto *Do = dyn_cast<DoStmt>(Code);
  return Estimate.of(
      Do ? Do->getBody() : llvm::to_vector(Code->children()).back(), Via);
}

bool LoopSurvey::isInTightLoop(ArrayRef<Ancestor> Path) {
  for (size_t At = Path.size() - 1, Top = functionIn(Path); At-- > Top;) {
    if (!repeats(Path, At))
      continue;
    if (workAround(Path, Path[At].Statement) != Work::Light)
      return false;
    if (!isShort(*Path[At].Statement, Context))
      return true;
  }
  return false;
}

const FunctionDecl *LoopSurvey::lightFunction(ArrayRef<Ancestor> Path) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Path[functionIn(Path)].Declaration);
  if (!Function || Function->isMain() || Function->isDependentContext() ||
      workAround(Path, Function->getBody()) != Work::Light)
    return nullptr;
  Estimate.setLight(*Function);
  return Function->getCanonicalDecl();
}

/// A place ahead of the outermost loop on the path, or else of its last node.
Repetition LoopSurvey::aheadOf(ArrayRef<Ancestor> Path) {
  size_t Top = functionIn(Path), At = Top;
  while (At + 1 < Path.size() && !repeats(Path, At))
    ++At;
  Repetition Found;
  for (; Top > 0 && At > Top + 1; --At) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(Path[At - 1].Statement);
    if (!Block || Block->getLBracLoc().isMacroID() ||
        isa_and_nonnull<SwitchStmt>(Path[At - 2].Statement))
      continue;
    // A goto must not jump past the reference.
    bool IsBody = At == Top + 2;
    if (hasTarget(Block) && !IsBody)
      continue;
    const Stmt *Next =
        hasTarget(Block) ? Block->body_front() : Path[At].Statement;
    Found.Before = Where.shown(Where.SM.getExpansionLoc(Next->getBeginLoc()));
    Found.Function = Where.shown(Path[Top].Declaration->getLocation());
    break;
  }
  return Found;
}

Repetition LoopSurvey::aheadOfLambda(ArrayRef<Ancestor> Path) {
  SourceLocation Open = Path.back().Statement->getBeginLoc();
  Repetition Found = Open.isMacroID() ? Repetition() : aheadOf(Path);
  Found.Captures = Where.shown(Open);
  return Found;
}

void LoopSurvey::add(ArrayRef<Ancestor> Path) {
  Pending &Use = Uses.emplace_back();
  size_t Top = functionIn(Path), Loop = Path.size() - 1;
  if (Top == 0)
    return;
  while (Loop > Top)
    if (repeats(Path, --Loop))
      break;
  ArrayRef<Ancestor> Lambda = lambdaAround(Path);
  const CallExpr *Receiver = Lambda.empty() ? nullptr : receiverOf(Lambda);
  if (Loop > Top) {
    if (workAround(Path, Path[Loop].Statement) != Work::Heavy) {
      Use.Found = aheadOf(Path);
      Use.Found->IsTight = isInTightLoop(Path);
    }
  } else if (isAlgorithm(Receiver)) {
    Work Turn = workAround(Path, Path[Top].Declaration->getBody());
    if (Turn != Work::Heavy) {
      Use.Found = aheadOfLambda(Lambda);
      Use.Found->IsTight = Turn == Work::Light;
    }
  } else {
    Use.Function = lightFunction(Path);
    // One that captures nothing may have to convert to a function pointer.
    if (Receiver &&
        cast<LambdaExpr>(Lambda.back().Statement)->capture_size() > 0)
      Use.IfCalled = aheadOfLambda(Lambda);
    Use.IfCalled.IsTight = true;
  }
}

/// Goes one call further from each of some functions.
class LoopSurvey::CallerSearch : public MentionListener {
public:
  using Functions = llvm::SmallPtrSet<const FunctionDecl *, 2>;

  explicit CallerSearch(LoopSurvey &Survey) : Survey(Survey) {}

  /// With each function to look for, those with a use that it leads to.
  llvm::DenseMap<const FunctionDecl *, Functions> Wanted, Callers;
  Functions Hot;

private:
  void declared(const NamedDecl &) override {}
  void named(SourceLocation, const NamedDecl *Target,
             ArrayRef<Ancestor> Path) override {
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(Target);
    if (const CallExpr *Call = Callee ? receiverOf(Path) : nullptr) {
      if (Call->getDirectCallee() == Callee)
        called(*Callee, Path);
      else if (const Functions *Users = usersBehind(*Callee);
               Users && isAlgorithm(Call))
        Hot.insert(Users->begin(), Users->end());
    }
  }
  void called(const FunctionDecl &Callee, ArrayRef<Ancestor> Path) override {
    const Functions *Users = usersBehind(Callee);
    if (!Users)
      return;
    if (Survey.isInTightLoop(Path))
      Hot.insert(Users->begin(), Users->end());
    else if (const FunctionDecl *Caller = Survey.lightFunction(Path))
      Callers[Caller].insert(Users->begin(), Users->end());
  }
  const Functions *usersBehind(const FunctionDecl &Callee) const {
    auto Found = Wanted.find(Callee.getCanonicalDecl());
    return Found == Wanted.end() ? nullptr : &Found->second;
  }

  LoopSurvey &Survey;
};

std::vector<std::optional<Repetition>> LoopSurvey::finish() {
  CallerSearch Search(*this);
  for (const Pending &Use : Uses)
    if (Use.Function)
      Search.Wanted[Use.Function].insert(Use.Function);
  for (unsigned Depth = 0; Depth < MaxCalls && !Search.Wanted.empty();
       ++Depth) {
    findMentions(Context, Search);
    Search.Wanted = std::move(Search.Callers);
    Search.Callers.clear();
  }
  std::vector<std::optional<Repetition>> All;
  All.reserve(Uses.size());
  for (const Pending &Use : Uses)
    All.push_back(Search.Hot.contains(Use.Function) ? Use.IfCalled : Use.Found);
  return All;
}

} // namespace firstuse::accessor
