//===- Statics.cpp - The facts about one static ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Statics.h"
#include "checks/extract/BodyWalker.h"
#include "checks/extract/GccInitialization.h"
#include "checks/extract/Interface.h"
#include "checks/extract/SfinaeKey.h"
#include "checks/extract/Sharing.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace firstuse {

static bool livesOnDevice(const VarDecl &Variable) {
  auto IsWritten = [](const Attr *Given) {
    return Given && !Given->isImplicit();
  };
  return IsWritten(Variable.getAttr<CUDADeviceAttr>()) ||
         IsWritten(Variable.getAttr<CUDAConstantAttr>()) ||
         Variable.hasAttr<CUDASharedAttr>() || isManaged(Variable);
}

static bool needsDynamicInitialization(const VarDecl &Variable) {
  const Expr *Init = Variable.getInit();
  if (!Init || !Variable.getASTContext().getLangOpts().CPlusPlus ||
      Init->isValueDependent() || Init->containsErrors() ||
      Variable.isConstexpr())
    return false;
  if (Variable.hasConstantInitialization())
    return isDynamicUnderGcc(Variable);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    if (Construct->getNumArgs() == 0 &&
        Construct->getConstructor()->isTrivial())
      return false;
  // Compilers also fold what the standard does not oblige them to.
  return Variable.needsDestruction(Variable.getASTContext()) ||
         !Variable.evaluateValue() || isDynamicUnderGcc(Variable);
}

/// The type of the object that ends with the variable.
static QualType ownedType(const VarDecl &Variable) {
  const Expr *Init = Variable.getInit();
  if (const auto *Full = dyn_cast_or_null<FullExpr>(Init))
    Init = Full->getSubExpr();
  const auto *Kept = dyn_cast_or_null<MaterializeTemporaryExpr>(Init);
  return Kept ? Kept->getType() : Variable.getType();
}

static bool isDeeplyConst(QualType Type, Extraction &Unit) {
  auto IsMutable = [](QualType Leaf) {
    const CXXRecordDecl *Record = Leaf->getAsCXXRecordDecl();
    return Record && Record->hasDefinition() && Record->hasMutableFields();
  };
  return Type->isReferenceType() ||
         (Type.isConstant(Unit.Context) && !IsMutable(Type) &&
          llvm::none_of(Unit.Types.leavesOf(Type), IsMutable));
}

static bool isFlag(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Record && Record->isInStdNamespace() && Record->getName() == "atomic")
    Type = typeArguments(*Record).front();
  return Type.getAtomicUnqualifiedType()->isBooleanType();
}

/// Whether strings that are built so need no memory of their own. libstdc++ and
/// libc++ both keep that much in the object, and do not clear it at its end.
static bool isShortText(const Expr *Init, const ASTContext &Context) {
  constexpr unsigned MostBytes = 16;
  const auto *Built = dyn_cast_or_null<CXXConstructExpr>(
      Init ? Init->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit()
           : nullptr);
  if (!Built) {
    const auto *List =
        dyn_cast_or_null<InitListExpr>(Init ? Init->IgnoreImplicit() : nullptr);
    return List && llvm::all_of(List->inits(), [&](const Expr *Each) {
             return isShortText(Each, Context);
           });
  }
  // The string of GCC's old ABI is a pointer alone.
  if (Context.getTypeSizeInChars(Context.getBaseElementType(Built->getType()))
          .getQuantity() <= MostBytes)
    return false;
  if (Built->getNumArgs() == 0)
    return true;
  const auto *Text =
      dyn_cast<StringLiteral>(Built->getArg(0)->IgnoreParenImpCasts());
  return Text ? Text->getByteLength() + Text->getCharByteWidth() <= MostBytes
              : Built->isElidable() && isShortText(Built->getArg(0), Context);
}

/// The standard's own idiom is a static of such a class, which has no state.
static bool isErrorCategory(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Class->field_empty() ||
      Class->getNumBases() != 1)
    return false;
  const CXXRecordDecl *Base =
      Class->bases_begin()->getType()->getAsCXXRecordDecl();
  return Base && Base->isInStdNamespace() &&
         Base->getName() == "error_category";
}

/// A local static has no link to its pattern, but is in the same place.
static bool hasDependentType(const VarDecl &Written) {
  const auto *Owner = dyn_cast<FunctionDecl>(Written.getDeclContext());
  if (const FunctionDecl *Pattern =
          Owner ? Owner->getTemplateInstantiationPattern() : nullptr)
    for (const Decl *Local : Pattern->decls())
      if (isa<VarDecl>(Local) && Local->getLocation() == Written.getLocation())
        return cast<VarDecl>(Local)->getType()->isDependentType();
  return Written.getType()->isDependentType();
}

static std::vector<std::string> definingMacros(SourceLocation Name,
                                               const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<std::string> Macros;
  for (; Name.isMacroID();
       Name = Sources.getImmediateExpansionRange(Name).getBegin())
    Macros.push_back(
        Lexer::getImmediateMacroName(Name, Sources, Context.getLangOpts())
            .str());
  return Macros;
}

static DefinitionKind definitionKind(const VarDecl &Variable) {
  if (isTemplateInstantiation(Variable.getTemplateSpecializationKind()))
    return DefinitionKind::Instantiated;
  if (const auto *Owner = dyn_cast_or_null<FunctionDecl>(
          Variable.getParentFunctionOrMethod())) {
    if (Owner->isTemplateInstantiation())
      return DefinitionKind::Instantiated;
    if (Owner->isInlined() && Variable.isExternallyVisible())
      return DefinitionKind::Inline;
  }
  return Variable.isInline() && Variable.isExternallyVisible()
             ? DefinitionKind::Inline
             : DefinitionKind::Single;
}

template <typename Walk>
static Function makeFunction(Extraction &Unit, const Static &Owner,
                             FunctionRole Role, Walk Fill) {
  Function Body;
  Body.Name = Owner.Name;
  Body.Where = Owner.Where;
  Body.Role = Role;
  Body.Priority = Owner.Priority;
  Fill(BodyWalker(Unit, Body));
  return Body;
}

void addStatic(Extraction &Unit, const VarDecl &Definition) {
  const VarDecl *Written = Definition.getTemplateInstantiationPattern();
  Written = Written ? Written->getDefinition() : nullptr;
  if (!Written)
    Written = &Definition;
  std::optional<Point> Where = Unit.Files.point(Written->getLocation());
  if ((!Where && Unit.Symbols.isStandard(Definition)) ||
      livesOnDevice(Definition) || Definition.isInvalidDecl())
    return;

  QualType Type = Definition.getType();
  Static Facts;
  Facts.Name = Unit.Symbols.storage(Definition);
  Facts.Spelling = Definition.getNameAsString();
  Facts.Where = Where.value_or(Point());
  for (const DeclContext *Around = Definition.getDeclContext(); Around;
       Around = Around->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Around);
        Function && (Facts.Holder.empty() || !isLambdaCallOperator(Function)))
      Facts.Holder = Unit.Symbols.spell(*Function);
  Facts.Type = Unit.Symbols.spell(Type.getUnqualifiedType());
  if (const CXXRecordDecl *Record =
          Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
    Facts.ClassName = Unit.Symbols.catalogueName(*Record);
  Facts.Macros = definingMacros(Written->getLocation(), Unit.Context);
  Facts.MacroPlaces = Unit.Files.macroPlaces(Written->getLocation());
  Facts.Scope = Definition.isStaticLocal()        ? StaticScope::Function
                : Definition.isStaticDataMember() ? StaticScope::Member
                                                  : StaticScope::Namespace;
  Facts.Defined = definitionKind(Definition);
  Facts.ThreadLocal = Definition.getTLSKind() != VarDecl::TLS_None;
  Facts.Dynamic = needsDynamicInitialization(Definition);
  const auto *Construct =
      dyn_cast_or_null<CXXConstructExpr>(Definition.getInit());
  Facts.DefaultConstructed = Construct && Construct->getNumArgs() == 0;
  Facts.HasDependentType = hasDependentType(*Written);
  Facts.Const = isDeeplyConst(Type, Unit);
  Facts.Container = Unit.Types.isContainer(Type, &Facts.PartClasses);
  if (Facts.Container)
    Facts.PartClasses.clear();
  Facts.HasElements = Unit.Types.hasElements(Type);
  Facts.Flag = isFlag(Type);
  Facts.Hidden = Definition.getVisibility() == HiddenVisibility;
  Facts.Private = Definition.getAccess() == AS_private;
  if (Where) {
    Facts.Shared = describeSharing(Unit, Definition);
    Facts.SfinaeKeys = findSfinaeKeys(Unit, Definition);
    describeInterface(Unit, Definition, Facts);
    Facts.SurvivesDestruction =
        !Facts.Shared.OnWindows &&
        (isErrorCategory(Type) ||
         (Facts.Const && Facts.ClassName == "std::basic_string" &&
          isShortText(Definition.getInit(), Unit.Context)));
  }
  if (const auto *Priority = Definition.getAttr<InitPriorityAttr>())
    Facts.Priority = Priority->getPriority();

  // A variable's first flags and numbers say whether it needs shutting down.
  bool HasState =
      !Facts.Const && !Facts.HasElements &&
      !(Facts.DefaultConstructed && Construct->getConstructor()->isTrivial());
  if (Facts.Dynamic ||
      (Definition.getInit() && (HasState || Unit.Types.hasValues(Type) ||
                                Unit.Types.hidesPointers(Type))))
    Facts.Initializer = makeFunction(
        Unit, Facts, FunctionRole::Initializer,
        [&](BodyWalker Walk) { Walk.walkInitializer(Definition); });
  QualType Owned = ownedType(Definition);
  if (Where && destructorOf(Owned) && !Definition.isNoDestroy(Unit.Context) &&
      (Owned != Type || Definition.needsDestruction(Unit.Context)))
    Facts.Destructor = makeFunction(
        Unit, Facts, FunctionRole::Destructor,
        [&](BodyWalker Walk) { Walk.walkDestruction(Definition, Owned); });
  if (Where)
    Unit.Defined.emplace_back(&Definition, Unit.Made.Statics.size());
  Unit.Made.Statics.push_back(std::move(Facts));
}

} // namespace firstuse
