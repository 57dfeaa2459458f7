//===- LibraryBodies.cpp - What a library function calls ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/LibraryBodies.h"
#include "checks/extract/Compat.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace firstuse {

const CXXDestructorDecl *destructorOf(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor())
    return nullptr;
  return Record->getDestructor();
}

/// Whether only the standard library itself can name the class.
static bool isReserved(const CXXRecordDecl &Record) {
  const auto *Outer = dyn_cast<CXXRecordDecl>(Record.getDeclContext());
  return !Record.getIdentifier() || Record.getName().starts_with("_") ||
         Record.getParentFunctionOrMethod() || (Outer && isReserved(*Outer));
}

class LibraryBodies::Scanner {
public:
  Scanner(LibraryBodies &Bodies, const FunctionDecl &Function,
          LibraryCallees &Found)
      : Bodies(Bodies), Function(Function), Found(Found) {}

  void scan() {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
      if (scanHandle(*Method))
        return;
    const FunctionDecl *Definition = Function.getDefinition();
    if (const auto *Constructor =
            dyn_cast_or_null<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        visit(Init->getInit());
    if (Definition)
      visit(Definition->getBody());
    const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
    if (!Destructor || Destructor->getParent()->isUnion())
      return;
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      destroy(Field->getType(), /*Virtually=*/false);
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      destroy(Base.getType(), /*Virtually=*/false);
  }

private:
  /// Callables and shared pointers erase types, so their bodies tell nothing.
  bool scanHandle(const CXXMethodDecl &Method) {
    Shape Object = Bodies.Types.of(typeOf(*Method.getParent()));
    if (Object.Callable)
      Found.CallsPointer = Method.getOverloadedOperator() == OO_Call;
    if (!Object.Erases || Object.Elements.empty() ||
        !isa<CXXDestructorDecl>(Method))
      return Object.Erases && Object.Elements.empty();
    destroy(Object.Elements.front(), /*Virtually=*/true);
    return true;
  }

  void destroy(QualType Type, bool Virtually) {
    if (const CXXDestructorDecl *Destructor = destructorOf(Type))
      call(*Destructor, Virtually);
  }

  void call(const FunctionDecl &Callee, bool Virtually) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
    bool IsOpen = Virtually && Method && Method->isVirtual() &&
                  !Method->getParent()->isEffectivelyFinal();
    bool IsStandard = Bodies.Symbols.isStandard(Callee);
    Found.EndsUnknown |= IsOpen && IsStandard &&
                         isa<CXXDestructorDecl>(Callee) &&
                         !isReserved(*Method->getParent());
    if (IsOpen && !IsStandard)
      Found.VirtualMethods.insert(Method);
    else if (!Callee.isTrivial())
      Found.Functions.insert(&Callee);
  }

  /// A class's own operator new or operator delete.
  void allocateWith(const FunctionDecl *Operator) {
    if (isa_and_nonnull<CXXMethodDecl>(Operator))
      call(*Operator, /*Virtually=*/false);
  }

  void visitCall(const CallExpr &Call) {
    const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
    if (const FunctionDecl *Callee = Call.getDirectCallee())
      call(*Callee, !Member || !Member->hasQualifier());
    else if (!isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens()))
      Found.CallsPointer = true;
  }

  void visitName(const DeclRefExpr &Name) {
    // libc++'s std::visit calls its own functions through a table.
    if (const auto *Named = dyn_cast<FunctionDecl>(Name.getDecl());
        Named && Bodies.Symbols.isStandard(*Named))
      call(*Named, /*Virtually=*/false);
    const auto *Var = dyn_cast<VarDecl>(Name.getDecl());
    if (!Var || !Var->hasGlobalStorage() || Name.isNonOdrUse())
      return;
    if (!Bodies.Symbols.isLibrary(*Var) ||
        (!Var->getType().isConstant(Var->getASTContext()) &&
         !Bodies.Symbols.isStandard(Function) &&
         Bodies.Symbols.category(Function) != Category::Pure))
      Found.Statics.insert(Var);
  }

  void visit(const Stmt *Node) {
    if (!Node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXThrowExpr,
                     CXXCatchStmt, ConstantExpr>(Node))
      return;
    if (const auto *If = dyn_cast<IfStmt>(Node); If && visitIfConstant(*If))
      return;
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      for (const Expr *Capture : Lambda->capture_inits())
        visit(Capture);
      return;
    }
    if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
      allocateWith(Delete->getOperatorDelete());
    if (const auto *New = dyn_cast<CXXNewExpr>(Node))
      allocateWith(New->getOperatorNew());
    else if (const auto *Call = dyn_cast<CallExpr>(Node))
      visitCall(*Call);
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node))
      call(*Construct->getConstructor(), false);
    else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node))
      call(*Inherited->getConstructor(), false);
    else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
      destroy(Delete->getDestroyedType(), true);
    else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(Node))
      destroy(Temporary->getType(), false);
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Node))
      visit(Argument->getExpr());
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(Node))
      visit(Member->getExpr());
    else if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      visitName(*Name);
    else if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Var = dyn_cast<VarDecl>(Each);
            Var && Var->hasLocalStorage())
          destroy(Var->getType(), false);
    for (const Stmt *Child : Node->children())
      visit(Child);
  }

  /// Thrust picks the host or the device like this.
  bool visitIfConstant(const IfStmt &If) {
    const ASTContext &Context = Function.getASTContext();
    bool Taken = false;
    if (!If.getCond() || If.getInit() || If.getCond()->isValueDependent() ||
        If.getCond()->HasSideEffects(Context) ||
        !If.getCond()->EvaluateAsBooleanCondition(Taken, Context))
      return false;
    visit(Taken ? If.getThen() : If.getElse());
    return true;
  }

  LibraryBodies &Bodies;
  const FunctionDecl &Function;
  LibraryCallees &Found;
};

const LibraryCallees &LibraryBodies::scan(const FunctionDecl &Function) {
  auto [Entry, IsNew] = Direct.try_emplace(&Function);
  if (IsNew && mayReachProject(Function))
    Scanner(*this, Function, Entry->second).scan();
  return Entry->second;
}

bool LibraryBodies::mayReachProject(const FunctionDecl &Function) {
  return !Symbols.isStandard(Function) || mayLeaveStandard(Function);
}

bool LibraryBodies::isOpaque(const FunctionDecl &Function) {
  if (Category Kind = Symbols.category(Function); Kind != Category::Other)
    return Kind != Category::Pure && !isTransparent(Kind);
  if (Symbols.isStandard(Function))
    return Known.Spawners.contains(Symbols.catalogueName(Function));
  return !Function.isDefined() && !Function.isDefaulted();
}

/// Whether the call counts, besides what its body calls. What a listed function
/// calls is its own affair, apart from the members of a class that it was
/// given.
bool LibraryBodies::hasOwnEffect(const FunctionDecl &Function, bool IsEntry) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  Category Kind = Symbols.category(Function);
  return isTransparent(Kind) ||
         (Kind == Category::Other && Symbols.isStandard(Function) &&
          (IsEntry || (Method && !isReserved(*Method->getParent()))));
}

const LibraryCallees &LibraryBodies::calleesOf(const FunctionDecl &Entry) {
  auto [Position, IsNew] = Transitive.try_emplace(&Entry);
  LibraryCallees &Found = Position->second;
  if (!IsNew)
    return Found;
  // A growing vector destroys what it has moved from. That is no release.
  bool Destroys = !Symbols.isStandard(Entry) ||
                  Known.Removers.contains(Symbols.catalogueName(Entry));
  llvm::SmallSetVector<const FunctionDecl *, 16> Reached;
  Reached.insert(&Entry);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const FunctionDecl &Function = *Reached[Next];
    // A library's own helpers are of no interest, but the classes that it is
    // given to hold may be a library's too.
    bool IsSummarised =
        Next > 0 && !Types.isModelled(Function) &&
        (Symbols.isStandard(Entry) || isa<CXXDestructorDecl>(Function));
    if (!Symbols.isLibrary(Function) || IsSummarised || isOpaque(Function)) {
      Found.Functions.insert(&Function);
      continue;
    }
    if (hasOwnEffect(Function, /*IsEntry=*/Next == 0))
      Found.Functions.insert(&Function);
    const LibraryCallees &Named = scan(Function);
    bool Standard = Symbols.isStandard(Function);
    auto Counts = [&](const FunctionDecl *Callee) {
      if (Standard && !Destroys && isa<CXXDestructorDecl>(Callee))
        return false;
      // The standard library's use of the C library is its own affair.
      return !Standard || !Callee->isExternC() || !Symbols.isLibrary(*Callee);
    };
    for (const FunctionDecl *Callee : Named.Functions)
      if (Counts(Callee))
        Reached.insert(Callee);
    for (const CXXMethodDecl *Method : Named.VirtualMethods)
      if (Counts(Method))
        Found.VirtualMethods.insert(Method);
    Found.Statics.insert(Named.Statics.begin(), Named.Statics.end());
    Found.CallsPointer |= Named.CallsPointer;
    Found.EndsUnknown |= Named.EndsUnknown && Destroys;
  }
  return Found;
}

/// Standard code gets out only through its template arguments.
bool LibraryBodies::mayLeaveStandard(const FunctionDecl &Function) {
  if (const auto *Arguments = Function.getTemplateSpecializationArgs())
    if (mayLeaveStandard(Arguments->asArray()))
      return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && argumentsLeaveStandard(*Method->getParent());
}

bool LibraryBodies::argumentsLeaveStandard(const CXXRecordDecl &Record) {
  if (auto Found = LeavingClasses.find(&Record); Found != LeavingClasses.end())
    return Found->second;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  bool Leaves =
      Instance && mayLeaveStandard(Instance->getTemplateArgs().asArray());
  if (const auto *Outer = dyn_cast<CXXRecordDecl>(Record.getDeclContext()))
    Leaves = Leaves || argumentsLeaveStandard(*Outer);
  if (const auto *Outer = dyn_cast<FunctionDecl>(Record.getDeclContext()))
    Leaves = Leaves || mayLeaveStandard(*Outer);
  return LeavingClasses[&Record] = Leaves;
}

/// Whether the catalogue shows that making and ending its objects is pure.
bool LibraryBodies::isHarmless(const CXXRecordDecl &Record) {
  auto [Entry, IsNew] = HarmlessClasses.try_emplace(&Record);
  if (!IsNew || !Symbols.isStandard(Record))
    return Entry->second;
  auto IsPure = [&](StringRef Separator) {
    return Known.categoryOf(
               (Symbols.catalogueName(Record) + Separator + Record.getName())
                   .str()) == Category::Pure;
  };
  bool Writes = Known.StreamWriters.contains(
      (Symbols.catalogueName(Record) + "::operator=").str());
  return Entry->second =
             isReserved(Record) || (IsPure("::") && IsPure("::~") && !Writes);
}

bool LibraryBodies::mayLeaveStandard(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return mayLeaveStandard(Argument.getPackAsArray());
    if (Argument.getKind() == TemplateArgument::Type)
      return mayLeaveStandard(Argument.getAsType());
    return Argument.getKind() == TemplateArgument::Declaration;
  });
}

bool LibraryBodies::mayLeaveStandard(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (Element->isFunctionType())
    return true;
  // The project may have operators for it.
  if (Element->isEnumeralType())
    return !Symbols.isLibrary(*Element->getAsTagDecl());
  if (QualType Pointee = Element->getPointeeType(); !Pointee.isNull())
    return mayLeaveStandard(Pointee);
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  return Record && (!isHarmless(*Record) || argumentsLeaveStandard(*Record));
}

} // namespace firstuse
