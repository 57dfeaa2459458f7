//===- DlopenWalker.cpp - From a function to load terms -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/DlopenWalker.h"
#include "checks/extract/FlowLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {

DlopenWalker::DlopenWalker(DlopenContext &Shared,
                           const DeclaratorDecl &Definition)
    : Shared(Shared), Unit(Shared.Unit), Definition(Definition),
      IsLoading(Shared.Loading.contains(Definition.getCanonicalDecl())) {}

DlopenRoutine DlopenWalker::walk() {
  if (const auto *Variable = dyn_cast<VarDecl>(&Definition)) {

    write(Variable, value(Variable->getInit()));
  } else {
    const auto &Function = cast<FunctionDecl>(Definition);

    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        write(Member->getAnyMember(), value(Member->getInit()));
    walk(Function.getBody());
  }
  finish();
  return std::move(Made);
}

void DlopenWalker::finish() {
  if (AtExit) {
    merge(*AtExit, Current);
    Current = std::move(*AtExit);
  }
  Made.Outputs = {make(Kind::Choice, Returned)};
  for (auto [Variable, Value] : Current) {
    if (Value == Absent)
      continue;
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable)) {
      unsigned Position = Parameter->getFunctionScopeIndex() + 1;
      if (Made.Outputs.size() <= Position)
        Made.Outputs.resize(Position + 1, Absent);
      Made.Outputs[Position] = Value;
    } else if (isa<FieldDecl>(Variable) ||
               !Variable->getParentFunctionOrMethod()) {
      Made.Stores.push_back({Unit.Symbols.storage(*Variable), Value});
    }
  }
  if (Made.Outputs.size() == 1 && Made.Outputs[0] == Absent)
    Made.Outputs.clear();
}

TermIndex DlopenWalker::add(DlopenTerm Term) {
  Made.Terms.push_back(std::move(Term));
  return Made.Terms.size() - 1;
}

TermIndex DlopenWalker::make(Kind Form, ArrayRef<TermIndex> Parts) {
  if (llvm::all_of(Parts, [](TermIndex Part) { return Part == Absent; }))
    return Absent;
  if ((Form == Kind::Choice || Form == Kind::Join) && Parts.size() == 1)
    return Parts[0];
  return add({Form, Parts.vec()});
}

TermIndex DlopenWalker::text(StringRef Value, SourceLocation Where) {
  WantsConditions |=
      Value.contains(".so") || Value.ends_with_insensitive(".dll");
  // A literal in a library's macro counts as written where the walk began.
  std::optional<Point> Written = Unit.Files.point(Where);
  if (!Written)
    Written = Unit.Files.point(Definition.getLocation());
  return add({Kind::Text, {}, 0, 0, Value.str(), Written.value_or(Point())});
}

TermIndex DlopenWalker::either(TermIndex A, TermIndex B) {
  return A == B ? A : make(Kind::Choice, {A, B});
}

bool DlopenWalker::isFollowed(QualType Type) {
  return IsLoading || Shared.carriesText(Type) ||
         Type.getNonReferenceType()->isVoidPointerType();
}

TermIndex DlopenWalker::initialValue(const ValueDecl &Variable) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  if (Parameter && cast<Decl>(Parameter->getDeclContext()) == &Definition) {
    // What a predicate makes of a handle says little about the handle.
    bool MayReturnIt =
        cast<FunctionDecl>(Definition).getReturnType()->isPointerType();
    if (!Shared.carriesText(Parameter->getType()) &&
        !(IsLoading && MayReturnIt && Parameter->getType()->isPointerType()))
      return Absent;
    return add({Kind::Parameter, {}, 0, Parameter->getFunctionScopeIndex()});
  }
  if (!isFollowed(Variable.getType()))
    return Absent;
  const auto *Global = dyn_cast<VarDecl>(&Variable);
  if (Global && !Parameter && Global->getAnyInitializer() &&
      Shared.carriesText(Global->getType()) &&
      (Global->getType().isConstant(Unit.Context) || Global->isStaticLocal() ||
       (Global->getType()->isArrayType() &&
        isa<InitListExpr>(Global->getAnyInitializer()))))
    return value(Global->getAnyInitializer());
  if (!isa<VarDecl, FieldDecl>(Variable) ||
      Unit.Files.isLibrary(Variable.getLocation()) ||
      Variable.getDeclContext() == dyn_cast<DeclContext>(&Definition))
    return Absent;

  // A predicate such as isOpen() tells its caller about a handle.
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  WantsConditions |= Function && Function->getReturnType()->isBooleanType() &&
                     Variable.getType()->isVoidPointerType();
  return add({Kind::Stored, {}, Unit.Symbols.storage(Variable)});
}

TermIndex DlopenWalker::valueOnEntry(const ValueDecl &Variable) {
  // An initializer may name its own variable.
  if (auto [Seen, IsNew] = Initial.try_emplace(&Variable, Absent); !IsNew)
    return Seen->second;
  llvm::SaveAndRestore Untouched(Current, Values());
  TermIndex Value = initialValue(Variable);
  return Initial[&Variable] = Value;
}

TermIndex DlopenWalker::read(const ValueDecl &Named) {
  const auto &Variable = *cast<ValueDecl>(Named.getCanonicalDecl());
  TermIndex Value =
      Current.count(&Variable) ? Current[&Variable] : valueOnEntry(Variable);
  // The callback of a search may have left its answer here.
  const auto *Local = dyn_cast<VarDecl>(&Variable);
  if (Search != Absent && (!Local || Local->hasGlobalStorage()) &&
      !Variable.getType().isConstant(Unit.Context))
    return either(Value, Search);
  return Value;
}

void DlopenWalker::write(const ValueDecl *Variable, TermIndex Value) {
  if (Variable && isFollowed(Variable->getType()))
    Current[cast<ValueDecl>(Variable->getCanonicalDecl())] = Value;
}

TermIndex DlopenWalker::guard() {
  if (!IsLoading)
    return Absent;
  SmallVector<TermIndex> All;
  for (TermIndex Test :
       llvm::concat<TermIndex>(Enclosing, LeftLoop, LeftFunction))
    if (Test != Absent)
      All.push_back(Test);
  return make(Kind::Choice, All);
}

TermIndex DlopenWalker::guarded(const Expr *Source) {
  TermIndex Value = value(Source), Failed = guard();
  if (Failed == Absent)
    return Value;
  TermIndex IfFalse = make(Kind::IfFalse, Failed);
  std::optional<llvm::APSInt> Fixed = constant(Source);
  if (!Fixed)
    return either(Value, IfFalse);
  // A flag that is set in a branch tells whether the branch was taken.
  TermIndex Skipped = make(
      Kind::IfFalse, negation(Enclosing.empty() ? Absent : Enclosing.back()));
  return Fixed->isZero() ? either(IfFalse, negation(Skipped))
                         : either(negation(IfFalse), Skipped);
}

void DlopenWalker::merge(Values &Into, const Values &Other) {
  for (auto &[Variable, Value] : Into)
    if (TermIndex Old =
            Other.count(Variable) ? Absent : valueOnEntry(*Variable);
        Old != Absent)
      Value = either(Value, Old);
  for (auto [Variable, Value] : Other) {
    bool IsInBoth = Into.count(Variable);
    TermIndex Old = IsInBoth ? Into[Variable] : valueOnEntry(*Variable);
    Into[Variable] = IsInBoth || Old != Absent ? either(Old, Value) : Value;
  }
}

std::optional<bool> DlopenWalker::outcomeOf(TermIndex Test) const {
  bool Outcome = false;
  for (; Test != Absent && Made.Terms[Test].Kind == Kind::Not;
       Outcome = !Outcome)
    Test = Made.Terms[Test].Parts[0];
  if (!llvm::is_contained(EmptyStrings, Test))
    return std::nullopt;
  return Outcome;
}

static const Stmt *lastStatement(const Stmt *Code) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Code))
    Code = Block->body_empty() ? nullptr : Block->body_back();
  return Code;
}

TermIndex DlopenWalker::walkBranches(const Expr *Test, const Stmt *Then,
                                     const Stmt *Else) {
  auto Walk = [&](const Stmt *Code) {
    if (const auto *Source = dyn_cast_or_null<Expr>(Code))
      return value(Source);
    walk(Code);
    return Absent;
  };
  TermIndex Holds = value(Test);
  Values Before = Current;
  if (!IsLoading)
    Holds = Absent;
  else if (std::optional<bool> Outcome = constantOutcome(Test, Unit.Context))
    return Walk(*Outcome ? Then : Else);
  else if (std::optional<bool> Outcome = outcomeOf(Holds))
    return Walk(*Outcome ? Then : Else);

  std::optional<Values> After;
  SmallVector<TermIndex> Results;
  for (bool Outcome : {true, false}) {
    const Stmt *Code = Outcome ? Then : Else, *Last = lastStatement(Code);
    TermIndex Taken = Outcome ? negation(Holds) : Holds;
    Current = Before;
    Enclosing.push_back(Taken);
    Results.push_back(Walk(Code));
    Enclosing.pop_back();
    if (isa_and_nonnull<ReturnStmt, GotoStmt>(Last) ||
        (IsLoading && neverReturns(Last)))
      LeftFunction.push_back(negation(Taken));
    else if (isa_and_nonnull<BreakStmt, ContinueStmt>(Last))
      LeftLoop.push_back(negation(Taken));
    if (isa_and_nonnull<ReturnStmt>(Last))
      continue;
    if (After)
      merge(*After, Current);
    else
      After = Current;
  }
  Current = After ? std::move(*After) : std::move(Before);
  if (!isa_and_nonnull<Expr>(Then) || !isa_and_nonnull<Expr>(Else))
    return Absent;
  if (Holds != Absent)
    Results.push_back(make(Kind::IfFalse, either(Holds, negation(Holds))));
  return make(Kind::Choice, Results);
}

static bool mayLeave(const Stmt *Code) {
  return Code && (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Code) ||
                  llvm::any_of(Code->children(), mayLeave));
}

void DlopenWalker::walkLoop(const Stmt &Loop) {
  llvm::SaveAndRestore Outer(LeftLoop);
  const Expr *Test = nullptr;
  const Stmt *Body = nullptr;
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop)) {
    walk(Range->getInit());
    TermIndex Elements = value(Range->getRangeInit());
    write(Range->getLoopVariable(), Elements);
    Body = Range->getBody();
  } else if (const auto *For = dyn_cast<ForStmt>(&Loop)) {
    walk(For->getInit());
    walk(For->getConditionVariableDeclStmt());
    Test = For->getCond();
    Body = For->getBody();
  } else {
    const auto &While = cast<WhileStmt>(Loop);
    walk(While.getConditionVariableDeclStmt());
    Test = While.getCond();
    Body = While.getBody();
  }
  TermIndex Holds = value(Test);
  Enclosing.push_back(IsLoading ? negation(Holds) : Absent);
  llvm::SaveAndRestore Around(EndlessAt, std::optional<size_t>());
  const auto *Compound = dyn_cast_or_null<BinaryOperator>(
      Test ? Test->IgnoreParenImpCasts() : nullptr);
  if (IsLoading &&
      (isa<CXXForRangeStmt>(Loop) ||
       (Compound && Compound->isRelationalOp())) &&
      !mayLeave(Body))
    EndlessAt = Enclosing.size();
  walk(Body);
  Enclosing.pop_back();
}

void DlopenWalker::walk(const Stmt *Code) {
  if (!Code)
    return;
  if (const auto *Source = dyn_cast<Expr>(Code)) {
    value(Source);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Code)) {
    for (const Decl *Next : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Next);
          Variable && Variable->getInit())
        write(Variable, value(Variable->getInit()));
  } else if (const auto *If = dyn_cast<IfStmt>(Code)) {
    walk(If->getInit());
    walk(If->getConditionVariableDeclStmt());
    walkBranches(If->getCond(), If->getThen(), If->getElse());
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Code)) {
    const Expr *Result = Return->getRetValue();
    TermIndex Value = Result ? guarded(Result) : Absent;
    if (Result && isFollowed(Result->getType()))
      Returned.push_back(Value);
    if (AtExit)
      merge(*AtExit, Current);
    else
      AtExit = Current;
  } else if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(Code)) {
    walkLoop(*Code);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Code)) {
    llvm::SaveAndRestore Outer(LeftLoop);
    walk(Switch->getInit());
    walk(Switch->getConditionVariableDeclStmt());
    value(Switch->getCond());
    // Any case may be the last one to run.
    Values After = Current;
    for (const Stmt *Next : Switch->getBody()->children()) {
      walk(Next);
      merge(After, Current);
    }
    Current = std::move(After);
  } else {
    for (const Stmt *Child : Code->children())
      walk(Child);
  }
}

} // namespace firstuse
