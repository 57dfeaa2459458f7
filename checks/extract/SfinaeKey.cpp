//===- SfinaeKey.cpp - A static that SFINAE names -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A static's symbol is made of the scopes around it, their template arguments,
// and the signatures of those that are functions. We walk the same parts.
//
//===----------------------------------------------------------------------===//

#include "checks/extract/SfinaeKey.h"
#include "checks/extract/Compat.h"
#include "checks/extract/SfinaeParameter.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace firstuse {
namespace {

using Route = SfinaeKey::Route;
using Split = SfinaeKey::Split;
using TypeVisitor = llvm::function_ref<void(const Type &)>;

void forEachType(const TemplateArgument &Argument, TypeVisitor Visit) {
  if (Argument.getKind() == TemplateArgument::Type)
    Visit(*Argument.getAsType().getCanonicalType());
  else if (Argument.getKind() == TemplateArgument::Pack)
    for (const TemplateArgument &Element : Argument.pack_elements())
      forEachType(Element, Visit);
}

/// The types that a canonical type is directly built from.
void forEachPart(const Type &Whole, TypeVisitor Visit) {
  if (QualType Pointee = Whole.getPointeeType(); !Pointee.isNull()) {
    Visit(*Pointee);
  } else if (const auto *Array = dyn_cast<ArrayType>(&Whole)) {
    Visit(*Array->getElementType());
  } else if (const auto *Pack = dyn_cast<PackExpansionType>(&Whole)) {
    Visit(*Pack->getPattern());
  } else if (const auto *Member = dyn_cast<DependentNameType>(&Whole)) {
    if (const Type *Scope = qualifierOf(*Member))
      Visit(*Scope->getCanonicalTypeInternal());
  } else if (const auto *Use = dyn_cast<TemplateSpecializationType>(&Whole)) {
    for (const TemplateArgument &Argument : Use->template_arguments())
      forEachType(Argument, Visit);
  } else if (const auto *Function = dyn_cast<FunctionProtoType>(&Whole)) {
    Visit(*Function->getReturnType());
    for (QualType Parameter : Function->param_types())
      Visit(*Parameter);
  }
}

bool contains(const Stmt *Node, llvm::function_ref<bool(const Stmt *)> Test) {
  return Node &&
         (Test(Node) || llvm::any_of(Node->children(), [&](const Stmt *Child) {
            return contains(Child, Test);
          }));
}

/// What a condition becomes once \p Arguments are put into it.
class Substitution {
public:
  explicit Substitution(ArrayRef<TemplateArgument> Arguments)
      : Arguments(Arguments) {}

  /// The variable template that \p Node names with concrete arguments, if any.
  const VarTemplateDecl *concreteTrait(const Stmt *Node) const {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
      if (const auto *Instance =
              dyn_cast<VarTemplateSpecializationDecl>(Name->getDecl()))
        return Instance->getSpecializedTemplate();
    const auto *Name = dyn_cast<UnresolvedLookupExpr>(Node);
    if (!Name || Name->getNumDecls() != 1)
      return nullptr;
    for (const TemplateArgumentLoc &Written : Name->template_arguments())
      if (staysDependent(Written.getArgument()))
        return nullptr;
    return dyn_cast<VarTemplateDecl>(
        (*Name->decls_begin())->getUnderlyingDecl());
  }

private:
  bool isOpen(unsigned Index) const {
    return Index >= Arguments.size() || Arguments[Index].isDependent();
  }
  bool staysDependent(const Type &Part) const {
    if (const auto *Parameter = dyn_cast<TemplateTypeParmType>(&Part))
      return isOpen(Parameter->getIndex());
    bool Any = false;
    forEachPart(Part, [&](const Type &Inner) { Any |= staysDependent(Inner); });
    return Any;
  }
  bool staysDependent(const TemplateArgument &Argument) const {
    if (Argument.getKind() == TemplateArgument::Expression)
      return contains(Argument.getAsExpr(), [&](const Stmt *Node) {
        const auto *Name = dyn_cast<DeclRefExpr>(Node);
        const auto *Parameter =
            Name ? dyn_cast<NonTypeTemplateParmDecl>(Name->getDecl()) : nullptr;
        return Parameter && isOpen(Parameter->getIndex());
      });
    bool Any = false;
    forEachType(Argument,
                [&](const Type &Part) { Any |= staysDependent(Part); });
    return Any;
  }

  ArrayRef<TemplateArgument> Arguments;
};

bool isTypedByTest(const SfinaeParameter &Parameter) {
  return isa<NonTypeTemplateParmDecl>(Parameter.Defaulted) &&
         Parameter.Kind == SfinaeKind::EnableIf;
}

/// How compilers treat a template-id with dependent arguments in a signature.
Split splitInSignature(const SfinaeParameter &Parameter,
                       ArrayRef<TemplateArgument> Arguments) {
  bool HoldsExpression = Parameter.Index < Arguments.size() &&
                         Arguments[Parameter.Index].isDependent();
  if (!HoldsExpression && !isTypedByTest(Parameter))
    return Split::Unknown;
  Substitution Filled(Arguments);
  if (contains(Parameter.Condition, llvm::IsaPred<BinaryOperator>)) {
    if (contains(Parameter.Condition, [&](const Stmt *Node) {
          const VarTemplateDecl *Trait = Filled.concreteTrait(Node);
          return Trait && !Trait->getTemplatedDecl()->isInline();
        }))
      return Split::OldNvccAndGcc;
    if (contains(Parameter.Condition, [&](const Stmt *Node) {
          return Filled.concreteTrait(Node) != nullptr;
        }))
      return Split::OldNvcc;
  }
  // The two compilers disagree on how to write a qualified name.
  bool Qualified = contains(Parameter.Condition, [](const Stmt *Node) {
    const auto *Name = dyn_cast<UnresolvedLookupExpr>(Node);
    return isa<DependentScopeDeclRefExpr>(Node) ||
           (Name && Name->getQualifierLoc());
  });
  return Qualified || isTypedByTest(Parameter) ? Split::AcrossCompilers
                                               : Split::Unknown;
}

class KeyFinder {
public:
  explicit KeyFinder(Extraction &Unit) : Unit(Unit) {}

  std::vector<SfinaeKey> find(const VarDecl &Definition) {
    visitScopes(Definition, Route::Owner);
    return std::move(Keys);
  }

private:
  void visitScopes(const Decl &Innermost, Route Through) {
    for (const Decl *Scope = &Innermost; !isa<TranslationUnitDecl>(Scope);
         Scope = cast<Decl>(Scope->getDeclContext())) {
      if (Through == Route::Owner)
        User = dyn_cast<NamedDecl>(Scope);
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        visitFunction(*Function, Through);
      else if (const auto *Class =
                   dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        visitInstance(*Class->getSpecializedTemplate(),
                      Class->getTemplateArgs(), Through);
      else if (const auto *Variable =
                   dyn_cast<VarTemplateSpecializationDecl>(Scope))
        visitInstance(*Variable->getSpecializedTemplate(),
                      Variable->getTemplateArgs(), Through);
    }
  }

  void visitFunction(const FunctionDecl &Function, Route Through) {
    Route Inner = Through == Route::Owner ? Route::Signature : Through;
    if (const FunctionTemplateDecl *Template = Function.getPrimaryTemplate()) {
      // A template's symbol has its signature as declared, result included.
      visitType(*Template->getTemplatedDecl()->getType().getCanonicalType(),
                Inner);
      visitInstance(*Template, *Function.getTemplateSpecializationArgs(),
                    Through);
      return;
    }
    for (const ParmVarDecl *Parameter : Function.parameters())
      visitType(*Parameter->getType().getCanonicalType(), Inner);
  }

  void visitInstance(const RedeclarableTemplateDecl &Template,
                     const TemplateArgumentList &Arguments, Route Through) {
    // With concrete arguments, a library's parameter leaves only a plain value.
    if (!Unit.Files.isLibrary(Template.getLocation()))
      for (const SfinaeParameter &Parameter : sfinaeParameters(Template))
        if (Parameter.Kind != SfinaeKind::Switch)
          add(Template, Parameter, Through,
              isa<FunctionTemplateDecl>(Template) && isTypedByTest(Parameter)
                  ? Split::AcrossCompilers
                  : Split::Unknown);
    for (const TemplateArgument &Argument : Arguments.asArray())
      forEachType(Argument, [&](const Type &Part) {
        visitType(Part, Through == Route::Owner ? Route::Argument : Through);
      });
  }

  void visitType(const Type &Part, Route Through) {
    if (!Seen.insert(&Part).second)
      return;
    if (const auto *Tag = dyn_cast<TagType>(&Part))
      return visitScopes(*Tag->getDecl(), Through);
    if (const auto *Use = dyn_cast<TemplateSpecializationType>(&Part))
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Use->getTemplateName().getAsTemplateDecl()))
        visitDependentUse(*Template, Use->template_arguments(), Through);
    forEachPart(Part, [&](const Type &Inner) { visitType(Inner, Through); });
  }

  void visitDependentUse(const ClassTemplateDecl &Template,
                         ArrayRef<TemplateArgument> Arguments, Route Through) {
    for (const SfinaeParameter &Parameter : sfinaeParameters(Template)) {
      Split Splits = splitInSignature(Parameter, Arguments);
      // A computed `bool` is seldom SFINAE, so it takes the worst shapes.
      if (Parameter.Kind == SfinaeKind::Switch
              ? Splits >= Split::OldNvcc
              : Splits != Split::Unknown ||
                    !Unit.Files.isLibrary(Template.getLocation()))
        add(Template, Parameter, Through, Splits);
    }
  }

  void add(const NamedDecl &Template, const SfinaeParameter &Parameter,
           Route Through, Split Splits) {
    auto [Entry, IsNew] =
        Positions.try_emplace(Parameter.Defaulted, Keys.size());
    if (IsNew)
      Keys.emplace_back();
    else if (Keys[Entry->second].Splits >= Splits)
      return;
    Keys[Entry->second] = {Unit.Symbols.catalogueName(Template).str(),
                           Unit.Files.point(Parameter.Defaulted->getBeginLoc()),
                           Through,
                           Unit.Symbols.catalogueName(*User).str(),
                           Unit.Files.point(User->getLocation()),
                           Splits};
  }

  Extraction &Unit;
  /// The scope of the static whose part of the symbol is being walked.
  const NamedDecl *User = nullptr;
  llvm::SmallPtrSet<const Type *, 16> Seen;
  llvm::SmallDenseMap<const NamedDecl *, unsigned> Positions;
  std::vector<SfinaeKey> Keys;
};

bool isMutable(QualType Type, const ASTContext &Context) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Record && Record->hasDefinition() &&
      (Record->isEmpty() || Record->hasMutableFields()))
    return !Record->isEmpty();
  return !Type.isConstant(Context);
}

/// Whether it is a local table or number that only lacks the word `const`.
bool isOnlyRead(const VarDecl &Variable) {
  const auto *Owner =
      dyn_cast_or_null<Decl>(Variable.getParentFunctionOrMethod());
  QualType Element =
      Variable.getASTContext().getBaseElementType(Variable.getType());
  if (!Owner || !Variable.hasInit() || !Variable.hasConstantInitialization() ||
      !(Element->isArithmeticType() ||
        (Element->isPointerType() &&
         Element->getPointeeType().isConstQualified())))
    return false;
  // A load is met before the name inside it.
  const Expr *Loaded = nullptr;
  return !contains(Owner->getBody(), [&](const Stmt *Node) {
    if (const auto *Load = dyn_cast<ImplicitCastExpr>(Node);
        Load && Load->getCastKind() == CK_LValueToRValue) {
      Loaded = Load->getSubExpr()->IgnoreParens();
      while (const auto *Part = dyn_cast<ArraySubscriptExpr>(Loaded))
        Loaded = Part->getBase()->IgnoreParenImpCasts();
    }
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    return Name && Name->getDecl() == &Variable && Name != Loaded;
  });
}

/// Whether the variable is mutable state, or the one owner of some.
bool holdsState(Extraction &Unit, const VarDecl &Variable) {
  QualType Type = Variable.getType();
  if (!Type->isReferenceType() && isMutable(Type, Unit.Context))
    return !isOnlyRead(Variable);
  return contains(Variable.getInit(), [&](const Stmt *Node) {
    QualType Held = Type->getPointeeType();
    const auto *Call = dyn_cast<CallExpr>(Node);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    StringRef Name = Callee ? Unit.Symbols.catalogueName(*Callee) : "";
    bool Allocates = isa<CXXNewExpr>(Node) || Name == "std::make_unique" ||
                     Name == "std::make_shared";
    if (const auto *Owner = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
            Type->getAsCXXRecordDecl());
        Owner && Owner->getName().ends_with("_ptr") &&
        Owner->getTemplateArgs()[0].getKind() == TemplateArgument::Type)
      Held = Owner->getTemplateArgs()[0].getAsType();
    return Allocates && !Held.isNull() && isMutable(Held, Unit.Context);
  });
}

} // namespace

std::vector<SfinaeKey> findSfinaeKeys(Extraction &Unit,
                                      const VarDecl &Definition) {
  GVALinkage Linkage = Unit.Context.GetGVALinkageForVariable(&Definition);
  if (Linkage == GVA_Internal || Linkage == GVA_StrongExternal)
    return {};
  std::vector<SfinaeKey> Keys = KeyFinder(Unit).find(Definition);
  if (!Keys.empty() && !holdsState(Unit, Definition))
    Keys.clear();
  return Keys;
}

} // namespace firstuse
