//===- WalkStatements.cpp - Blocks and statements -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Arguments.h"
#include "checks/extract/BodyWalker.h"
#include "checks/extract/Lending.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {

/// Half of the stack that musl gives a thread.
constexpr std::int64_t LargeFrame = 64 << 10;
/// The width of the smallest vector register.
constexpr std::uint64_t VectorBits = 128;

void BodyWalker::walkFunction(const FunctionDecl &Definition) {
  Walked = &Definition;
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    Place &Own = Locals[Parameter] = {{}, Parameter->getType(), {}};
    Own.Local = Steps.newLocal();
    // The caller builds an argument of class type, and passes its address.
    if (isAggregateType(Own.Type))
      Own.Address = {localSource(std::exchange(Own.Local, Absent))};
  }
  Body.Inputs = Body.Locals;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Method->getParent()->isLambda())
    Method->getParent()->getCaptureFields(Captures, CapturedThis);
  // What replaces it may do anything.
  if (Body.Weak)
    Steps.add(StepKind::IndirectCall, Definition.getLocation(),
              Sources{UnknownSource});
  if (const Stmt *Code = Definition.getBody())
    walkBlocks(Definition, *Code, [&](const Expr &Root) { discard(Root); });
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    destroyMembers(*Destructor);
  finish();
}

/// Whether it names `this` or a variable of the function around it.
static bool usesLocals(const Stmt *Node) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Node)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return !Name->isNonOdrUse() &&
           (Variable ? Variable->hasLocalStorage()
                     : isa<BindingDecl>(Name->getDecl()));
  }
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(Node))
    return llvm::any_of(Lambda->capture_inits(), usesLocals);
  return Node &&
         (isa<CXXThisExpr>(Node) || llvm::any_of(Node->children(), usesLocals));
}

void BodyWalker::walkInitializer(const VarDecl &Variable) {
  Body.UsesLocals = Variable.isStaticLocal() && usesLocals(Variable.getInit());
  Place Object{Steps.classOf(Variable.getType()), Variable.getType(),
               Variable.getLocation()};
  Object.Address.push_back({SourceKind::Static, Body.Name});
  // A constant has no branches left, and may be a very long table.
  if (!Variable.hasConstantInitialization())
    walkBlocks(Variable, *Variable.getInit(), [&](const Expr &Root) {
      if (&unwrap(Root) != &unwrap(*Variable.getInit()) && neverReturns(&Root))
        discard(Root);
    });
  initialize(Object, Variable.getInit());
  destroyTemporaries();
  if (Body.Wide == WideCode::Data && Variable.getType()->isArithmeticType() &&
      isFolded(*Variable.getInit(), Unit.Context))
    Body.Wide = WideCode::None;
  finish();
}

void BodyWalker::walkDestruction(const VarDecl &Variable, QualType Type) {
  Sources Address{{SourceKind::Static, Body.Name}};
  if (Variable.getType()->isReferenceType()) {
    Steps.touch(Address, /*Writes=*/true, Variable.getLocation());
    Address = Steps.load(Address);
  }
  append(Address, Steps.classOf(Type));
  destroy({Address, Type, Variable.getLocation()}, /*Virtually=*/false);
  finish();
}

void BodyWalker::walkBlocks(const Decl &Owner, const Stmt &Code,
                            ExprVisitor Root) {
  findLentStatics(Unit, &Code, Body.Lent);
  Flow.emplace(Owner, Code, Unit.Known, Body.Blocks);
  if (!Flow->isValid()) {
    Steps.add(StepKind::IndirectCall, Code.getBeginLoc(),
              Sources{UnknownSource});
    return;
  }
  for (auto [Number, Each] : llvm::enumerate(Flow->blocks())) {
    Steps.Block = Number;
    if (const auto *Handler =
            dyn_cast_or_null<CXXCatchStmt>(Each->getLabel())) {
      Body.Catches = true;
      nameClass(Handler->getCaughtType());
    }
    for (const CFGElement &Element : *Each) {
      walkElement(Element, Root);
      destroyTemporaries();
    }
  }
}

void BodyWalker::walkElement(const CFGElement &Element, ExprVisitor Root) {
  if (auto Member = Element.getAs<CFGInitializer>()) {
    findLentStatics(Unit, Member->getInitializer()->getInit(), Body.Lent);
    return walkMemberInitializer(*Member->getInitializer());
  }
  if (auto End = Element.getAs<CFGAutomaticObjDtor>()) {
    const VarDecl &Variable = *End->getVarDecl();
    if (Variable.isNRVOVariable() || Variable.getType()->isReferenceType())
      return;
    // A local shared pointer is seldom the last owner.
    if (Unit.Types.of(Variable.getType()).Erases)
      nameDestructors(localPlace(Variable));
    else
      destroy(localPlace(Variable), /*Virtually=*/false);
    return;
  }
  if (auto Cleanup = Element.getAs<CFGCleanupFunction>()) {
    const VarDecl &Variable = *Cleanup->getVarDecl();
    Steps.add(StepKind::Call, Variable.getLocation(),
              {{}, {}, {}, Steps.address(localPlace(Variable))},
              Unit.Symbols.function(*Cleanup->getFunctionDecl()));
    return;
  }
  auto Statement = Element.getAs<CFGStmt>();
  if (!Statement || Flow->isOperand(*Statement->getStmt()))
    return;
  const Stmt *Node = Statement->getStmt();
  if (const auto *Expression = dyn_cast<Expr>(Node)) {
    Root(*Expression);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        walkDeclaration(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    const VarDecl *Named = Return->getNRVOCandidate();
    if (Return->getRetValue() && !(Named && Named->isNRVOVariable()))
      walkReturn(*Return->getRetValue());
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(Node)) {
    walkAssembly(*Assembly);
  } else if (isa<OMPParallelDirective, OMPCriticalDirective,
                 OMPBarrierDirective, OMPForDirective, OMPSingleDirective,
                 OMPSectionsDirective, OMPMasterDirective>(Node)) {
    // What these directives do depends on the region that the caller is in.
    Steps.add(StepKind::IndirectCall, Node->getBeginLoc(),
              Sources{UnknownSource});
  }
}

/// It can do anything, like a function that we don't know.
void BodyWalker::walkAssembly(const AsmStmt &Assembly) {
  Body.TestsCpu |=
      StringRef(Assembly.generateAsmString(Unit.Context)).contains("cpuid");
  SmallVector<Sources, 4> Operands{{UnknownSource}, {}, {}};
  for (const Expr *Input : Assembly.inputs())
    Operands.push_back(keptValue(*Input));
  Steps.add(StepKind::IndirectCall, Assembly.getBeginLoc(), Operands);
  for (const Expr *Output : Assembly.outputs()) {
    Place Object = place(*Output);
    Steps.touch(Object.Address, /*Writes=*/true, Object.Where);
    Steps.store(Object, Object.Type->isPointerType() ? Sources{UnknownSource}
                                                     : Sources());
  }
}

void BodyWalker::noteWidth(QualType Type) {
  if (Body.Wide == WideCode::None &&
      (Type->isFloatingType() || Type->isVectorType() ||
       (isAggregateType(Type) && !Type->isDependentType() &&
        !Type->isIncompleteType() && Type->isConstantSizeType() &&
        Unit.Context.getTypeSize(Type) >= VectorBits)))
    Body.Wide = WideCode::Data;
}

void BodyWalker::nameClass(QualType Type) {
  if (Type.isNull())
    return;
  QualType Pointee = Type->getPointeeType();
  if (Sources Class = Steps.classOf(Pointee.isNull() ? Type : Pointee);
      !Class.empty())
    Steps.copy(Steps.newLocal(), Class);
}

void BodyWalker::noteLocal(QualType Type) {
  if (!isAggregateType(Type) || Type->isDependentType() ||
      Type->isIncompleteType())
    return;
  if (Type->isConstantSizeType())
    FrameSize += Unit.Context.getTypeSizeInChars(Type).getQuantity();
  Body.HasLargeFrame |= !Type->isConstantSizeType() || FrameSize > LargeFrame;
}

void BodyWalker::walkDeclaration(const VarDecl &Variable) {
  if (Variable.isStaticLocal()) {
    if (!Variable.isConstexpr())
      Steps.add(StepKind::Initialize, Variable.getLocation(), {},
                Unit.Symbols.storage(Variable));
  } else if (Variable.hasLocalStorage()) {
    noteLocal(Variable.getType());
    initialize(localPlace(Variable), Variable.getInit());
    if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
      for (const BindingDecl *Part : Parts->bindings())
        if (const VarDecl *Holder = Part->getHoldingVar())
          walkDeclaration(*Holder);
  }
}

void BodyWalker::walkReturn(const Expr &Value) {
  if (Value.isPRValue() && isAggregateType(Value.getType())) {
    Sources Address = Steps.classOf(Value.getType());
    Address.push_back(localSource(ResultOperand));
    return construct({Address, Value.getType(), Value.getExprLoc()}, Value);
  }
  forEachArm(Value, [&](const Expr &Arm) {
    if (Sources Result = keptValue(Arm); !Result.empty())
      Steps.add(StepKind::Return, Arm.getExprLoc(), Result);
    else if (!Arm.getType()->isVoidType())
      ReturnsNumber = true;
  });
}

void BodyWalker::walkMemberInitializer(const CXXCtorInitializer &Init) {
  Sources This{localSource(ThisOperand)};
  SourceLocation Where = Init.getSourceLocation();
  if (const IndirectFieldDecl *Nested = Init.getIndirectMember())
    for (const NamedDecl *Outer : Nested->chain().drop_back())
      This = fieldPlace(This, *cast<FieldDecl>(Outer), Where).Address;
  const FieldDecl *Field = Init.getAnyMember();
  initialize(Field ? fieldPlace(This, *Field, Where)
                   : Place{This, Init.getInit()->getType(), Where},
             Init.getInit());
}

void BodyWalker::destroyMembers(const CXXDestructorDecl &Destructor) {
  const CXXRecordDecl &Record = *Destructor.getParent();
  if (Record.isUnion())
    return;
  Sources This{localSource(ThisOperand)};
  // The object loses its class, even if no member has anything to release.
  if (Record.isPolymorphic() &&
      (!Record.field_empty() || Record.getNumBases() > 0))
    Steps.touch(This, /*Writes=*/true, Destructor.getLocation());
  for (const FieldDecl *Field : Record.fields())
    if (destructorOf(Field->getType()))
      destroy(fieldPlace(This, *Field, Field->getLocation()), false);
  for (const CXXBaseSpecifier &Base : Record.bases())
    destroy({This, Base.getType(), Base.getBaseTypeLoc()}, false);
}

void BodyWalker::destroyTemporaries() {
  llvm::SaveAndRestore Outer(Steps.Block);
  while (!Temporaries.empty()) {
    auto [Object, Home] = Temporaries.pop_back_val();
    Steps.Block = Home;
    destroy(Object, /*Virtually=*/false);
    // This is how a fatal log message ends the program.
    if (!Body.Blocks.empty() && destructorOf(Object.Type)->isNoReturn())
      Body.Blocks[Home].Aborts = true;
  }
}

void BodyWalker::finish() {
  // A caller must not take the other results for all that there are.
  if (ReturnsNumber)
    for (Step &Each : Body.Steps)
      if (Each.Kind == StepKind::Return)
        Each.Sources.append(constantSource(AnyNumber));
  for (Block &Each : Body.Blocks) {
    if (Each.Aborts)
      Each.Successors.clear();
    if (Each.Tested == Absent)
      for (Block::Edge &Edge : Each.Successors)
        Edge.Test = Relation::Any;
  }
  if (llvm::all_of(Body.Blocks, [](const Block &Each) {
        return Each.Successors.size() < 2;
      })) {
    Body.Fails = llvm::any_of(Body.Blocks, [](const Block &Each) {
      return (Each.Aborts && !Each.Quits) || Each.ReportsError;
    });
    for (auto [Number, Each] : llvm::enumerate(Body.Blocks))
      Body.IsEndless |=
          !Each.Successors.empty() && Each.Successors[0].To <= Number;
    Body.Blocks.clear();
  }
  Steps.removeDeadSteps();
  if (Body.Steps.empty())
    Body.Blocks.clear();
  if (Body.Blocks.empty())
    for (Step &Each : Body.Steps)
      Each.Block = 0;
}

void BodyWalker::conditionally(const Expr &Operand, ExprVisitor Visit) {
  llvm::SaveAndRestore Outer(Steps.Block);
  if (Flow)
    Steps.Block = Flow->blockOf(Operand).value_or(Steps.Block);
  if (Steps.Block != Absent)
    Visit(Operand);
}

void BodyWalker::forEachArm(const Expr &Node, ExprVisitor Visit) {
  const auto *Choice = dyn_cast<AbstractConditionalOperator>(&unwrap(Node));
  if (!Choice)
    return Visit(Node);
  discard(*Choice->getCond());
  // The graph has no blocks for a default argument or a constant.
  std::optional<bool> Outcome;
  if (!Flow || !Flow->blockOf(*Choice))
    Outcome = constantOutcome(Choice->getCond(), Unit.Context);
  for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
    if (Outcome != (Arm != Choice->getTrueExpr()))
      conditionally(*Arm, [&](const Expr &Own) { forEachArm(Own, Visit); });
}

void BodyWalker::noteTest(const Expr &Subject,
                          llvm::function_ref<Sources()> Get) {
  std::optional<std::uint32_t> Tester =
      Flow ? Flow->testerOf(Subject) : std::nullopt;
  Sources Value = Tester ? Get() : Sources();
  if (Value.empty())
    return;
  if (Value.size() > 1 || Value[0].Kind != SourceKind::Local || Value[0].Field)
    Value = Steps.resultOf(Steps.add(StepKind::Copy, {}, Value));
  Body.Blocks[*Tester].Tested = Value[0].Id;
}

} // namespace firstuse
