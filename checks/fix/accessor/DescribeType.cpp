//===- DescribeType.cpp - The type and initializer of a variable ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Describe.h"
#include "checks/fix/accessor/Places.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace firstuse::accessor {

static const CXXRecordDecl *classOf(QualType Type) {
  const auto *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

static bool isLibraryClass(const CXXRecordDecl &Class) {
  return Class.getASTContext().getSourceManager().isInSystemHeader(
      Class.getLocation());
}

static bool hasMember(const CXXRecordDecl *Class, DeclarationName Name) {
  return Class && (!Class->lookup(Name).empty() ||
                   llvm::any_of(Class->bases(), [&](const auto &Base) {
                     return hasMember(classOf(Base.getType()), Name);
                   }));
}

static bool initializes(const CXXConstructorDecl *Constructor,
                        const FieldDecl *Field) {
  const auto *Defined =
      cast_or_null<CXXConstructorDecl>(Constructor->getDefinition());
  return Defined && llvm::any_of(Defined->inits(), [&](const auto *Init) {
           return Init->isDelegatingInitializer() ||
                  (Init->isWritten() && Init->getMember() == Field);
         });
}

/// Those that may build an object from scratch.
static SmallVector<const CXXConstructorDecl *>
writtenConstructors(const CXXRecordDecl &Class) {
  SmallVector<const CXXConstructorDecl *> All;
  auto Add = [&](const Decl *Member) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Member);
    if (Constructor &&
        (Constructor->isUserProvided() ||
         Constructor->isInheritingConstructor()) &&
        (Constructor->isUsed() || !Constructor->isImplicitlyInstantiable()) &&
        !Constructor->isCopyOrMoveConstructor())
      All.push_back(Constructor);
  };
  for (const Decl *Member : Class.decls())
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::for_each(Template->specializations(), Add);
    else
      Add(Member);
  return All;
}

/// The standard's classes and containers set all that they read. Others, such
/// as a matrix of fixed size, may not.
static bool setsItself(const CXXRecordDecl &Class) {
  return Class.isInStdNamespace() ||
         hasMember(&Class, &Class.getASTContext().Idents.get("clear"));
}

/// Whether a part of such an object may rely on static storage being zeroed.
/// \p IsZeroed says that the initialization does that itself, and \p IsTrusted
/// that the object is part of a library's class which sets itself.
static bool reliesOnZeroes(QualType Type, bool IsZeroed, bool IsTrusted) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class)
    return !IsZeroed && !Type->isReferenceType();
  SmallVector<const CXXConstructorDecl *> Constructors =
      writtenConstructors(*Class);
  IsTrusted = isLibraryClass(*Class) && (IsTrusted || setsItself(*Class));
  // Before C++20, std::atomic has a constructor that does nothing.
  if (!Class->isAggregate())
    IsZeroed = IsTrusted ? IsZeroed || !Class->hasTrivialDefaultConstructor()
                         : IsZeroed && Constructors.empty();
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (reliesOnZeroes(Base.getType(), IsZeroed, IsTrusted))
      return true;
  return llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
    bool IsSet = Field->hasInClassInitializer() ||
                 (!IsTrusted && !Constructors.empty() &&
                  llvm::all_of(Constructors, [&](const auto *Constructor) {
                    return initializes(Constructor, Field);
                  }));
    return reliesOnZeroes(Field->getType(), IsZeroed || IsSet, IsTrusted);
  });
}

static bool needsOwnStorage(const VarDecl &Var) {
  ASTContext &Context = Var.getASTContext();
  QualType Type = Context.getBaseElementType(Var.getType());
  if (Var.hasAttr<AlignedAttr>())
    return true;
  const CXXRecordDecl *Class = classOf(Type);
  return Class && !Type->isDependentType() &&
         (Context.getTypeAlign(Type) > Context.getTargetInfo().getNewAlign() ||
          hasMember(Class,
                    Context.DeclarationNames.getCXXOperatorName(OO_New)) ||
          reliesOnZeroes(Type, /*IsZeroed=*/true, /*IsTrusted=*/false));
}

static bool hasExplicitConversion(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.decls(), [](const Decl *Member) {
    const auto *Constructor =
        dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
    return isa<UsingDecl>(Member) ||
           (Constructor && Constructor->getExplicitSpecifier().isSpecified() &&
            Constructor->getNumParams() > 0 &&
            Constructor->getMinRequiredArguments() <= 1);
  });
}

static bool needsCopyInitialization(const VarDecl &Var) {
  if (!Var.getInit() || Var.getInitStyle() != VarDecl::CInit)
    return false;
  QualType Source = Var.getInit()->IgnoreUnlessSpelledInSource()->getType();
  const CXXRecordDecl *Class = classOf(Var.getType());
  if (Source.isNull())
    return true;
  if (Var.getASTContext().hasSameUnqualifiedType(Source, Var.getType()))
    return false;
  if (!Class || Source->isDependentType())
    return true;
  bool IsText = (Source->isPointerType() || Source->isArrayType()) &&
                Source->getPointeeOrArrayElementType()->isAnyCharacterType();
  return Source->isRecordType() ||
         (hasExplicitConversion(*Class) && !(IsText && isLibraryClass(*Class)));
}

namespace {
/// Finds the parts of an initializer that would change meaning inside a
/// function, such as __func__.
struct InitializerWalk {
  const VarDecl &Var;
  Places &Where;
  VariableUses &Record;

  StringRef placeDependence(const Stmt *Node, bool InLambda) const {
    if (const auto *Name = dyn_cast<PredefinedExpr>(Node)) {
      // In a lambda, these are "operator()" wherever that is.
      StringRef Kind = Name->getIdentKindName();
      return InLambda && (Kind == "__func__" || Kind == "__FUNCTION__") ? ""
                                                                        : Kind;
    }
    if (const auto *Source = dyn_cast<SourceLocExpr>(Node))
      return Source->getBuiltinStr().contains("FILE") ? ""
                                                      : "its source location";
    if (InLambda)
      return "";
    if (isa<CompoundLiteralExpr>(Node))
      return "a compound literal";
    bool IsLine =
        isa<IntegerLiteral>(Node) &&
        cameThrough(Node, [](StringRef Macro) { return Macro == "__LINE__"; });
    return IsLine ? "__LINE__" : "";
  }

  bool cameThrough(const Stmt *Node,
                   llvm::function_ref<bool(StringRef)> Test) const {
    return Where.cameThrough(Node->getBeginLoc(),
                             Var.getASTContext().getLangOpts(), Test);
  }

  void walk(const Stmt *Node, bool InLambda) {
    if (!Node)
      return;
    StringRef Found = placeDependence(Node, InLambda);
    if (!Found.empty() && !cameThrough(Node, isAssertionName))
      Record.Objections.push_back({Obstacle::InitializerContext,
                                   Where.shown(Node->getBeginLoc()),
                                   Found.str()});
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node))
      Record.set(Trait::ExtendsTemporary,
                 !InLambda && Temporary->getExtendingDecl());
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Node))
      walk(Argument->getExpr(), InLambda);
    if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(Node))
      walk(Member->getExpr(), InLambda);
    if (const auto *List = dyn_cast<InitListExpr>(Node))
      walk(List->getArrayFiller(), InLambda);
    for (const Stmt *Child : Node->children())
      walk(Child, InLambda || (isa<LambdaExpr>(Node) &&
                               isa_and_nonnull<CompoundStmt>(Child)));
  }
};
} // namespace

static std::string nameOfType(const VarDecl &Var) {
  ASTContext &Context = Var.getASTContext();
  if (Var.getType()->isDependentType() || Var.getType()->isUndeducedType() ||
      Var.getType()->hasUnnamedOrLocalType())
    return "";
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = Policy.FullyQualifiedName = true;
  // The sugar may name an alias that is private, or local to a function.
  std::string Name =
      Var.getType().getNonReferenceType().getCanonicalType().getAsString(
          Policy);
  StringRef String = "std::basic_string<char>";
  for (size_t At; (At = Name.find(String)) != std::string::npos;)
    Name.replace(At, String.size(), "std::string");
  // A lambda, an unnamed class or a declarator that needs parentheses.
  return StringRef(Name).contains('(') || StringRef(Name).contains('[') ? ""
                                                                        : Name;
}

void describeType(const VarDecl &Var, Places &Where, VariableUses &Record) {
  ASTContext &Context = Var.getASTContext();
  QualType Type = Var.getType().getNonReferenceType();
  const CXXRecordDecl *Class = classOf(Type);
  Record.set(Trait::Reference, Var.getType()->isReferenceType());
  Record.set(Trait::Const, Context.getBaseElementType(Type).isConstQualified());
  Record.set(Trait::Array, Var.getType()->isArrayType());
  Record.set(Trait::FixedSize,
             Type->isArrayType() || (Class && Class->getName() == "array"));
  Record.set(Trait::Callable,
             Type->isFunctionPointerType() || Type->isFunctionType() ||
                 (Class &&
                  hasMember(Class, Context.DeclarationNames.getCXXOperatorName(
                                       OO_Call))));
  if (Var.isThisDeclarationADefinition() != VarDecl::Definition)
    return;

  if (const auto *Array = Context.getAsConstantArrayType(Var.getType()))
    Record.Bound = Array->getZExtSize();
  const TypeSourceInfo *Written = Var.getTypeSourceInfo();
  if (Written && Written->getType()->getContainedDeducedType() &&
      !Var.getInstantiatedFromStaticDataMember()) {
    Record.set(Trait::Deduced);
    Record.DeducedType = nameOfType(Var);
  }
  Record.set(Trait::HasDestructor,
             Type->isDependentType() ||
                 Type.isDestructedType() != QualType::DK_none);
  Record.set(Trait::NeedsOwnStorage, needsOwnStorage(Var));
  Record.set(Trait::OverAligned,
             Var.hasAttr<AlignedAttr>() ||
                 (!Type->isDependentType() && !Type->isUndeducedType() &&
                  Context.getTypeAlign(Type) >
                      Context.getTypeAlign(Context.LongDoubleTy)));
  Record.set(Trait::NeedsCopyInitialization, needsCopyInitialization(Var));

  size_t Objections = Record.Objections.size();
  InitializerWalk{Var, Where, Record}.walk(Var.getInit(), /*InLambda=*/false);
  // A local's initializer stays in its function.
  if (Var.isStaticLocal())
    Record.Objections.resize(Objections);
}

} // namespace firstuse::accessor
