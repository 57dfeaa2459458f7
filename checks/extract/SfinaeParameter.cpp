//===- SfinaeParameter.cpp - Parameters that only test --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/SfinaeParameter.h"
#include "checks/extract/Compat.h"
#include "clang/AST/NestedNameSpecifier.h"

using namespace clang;

namespace firstuse {

/// Whether the template's `type` exists for one value of a leading `bool`, and
/// if so for which.
static std::optional<bool> enablingValue(const ClassTemplateDecl &Template) {
  const auto *First = dyn_cast<NonTypeTemplateParmDecl>(
      Template.getTemplateParameters()->getParam(0));
  if (!First || !First->getType()->isBooleanType())
    return std::nullopt;
  auto HasType = [](const CXXRecordDecl &Record) {
    return Record.hasDefinition() &&
           llvm::any_of(Record.getDefinition()->decls(),
                        llvm::IsaPred<TypedefNameDecl>);
  };
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partials;
  Template.getPartialSpecializations(Partials);
  bool ByDefault = HasType(*Template.getTemplatedDecl());
  for (const ClassTemplatePartialSpecializationDecl *Partial : Partials) {
    const TemplateArgument &Value = Partial->getTemplateArgs()[0];
    if (Value.getKind() == TemplateArgument::Integral &&
        HasType(*Partial) != ByDefault)
      return Value.getAsIntegral().getBoolValue() != ByDefault;
  }
  return std::nullopt;
}

static const ClassTemplateDecl *
templateOf(const TemplateSpecializationType &Use) {
  return dyn_cast_or_null<ClassTemplateDecl>(
      Use.getTemplateName().getAsTemplateDecl());
}

/// The `A<T>` of `typename A<T>::B`, if A is a class template.
static const TemplateSpecializationType *templateScopeOf(QualType Tested) {
  const auto *Member = Tested->getAs<DependentNameType>();
  const Type *Scope = Member ? qualifierOf(*Member) : nullptr;
  const auto *Use =
      Scope ? Scope->getAs<TemplateSpecializationType>() : nullptr;
  return Use && templateOf(*Use) ? Use : nullptr;
}

/// Matches `typename enable_if<C, R>::type`, whoever defines enable_if.
static bool matchEnableIf(QualType Tested, const ASTContext &Context,
                          SfinaeParameter &Found) {
  const TemplateSpecializationType *Use = templateScopeOf(Tested);
  if (!Use || Use->template_arguments().empty())
    return false;
  const ClassTemplateDecl *Template = templateOf(*Use);
  std::optional<bool> Enabling = enablingValue(*Template);
  // Boost's take a trait, and inherit their `type`.
  if (!Enabling && !Template->getName().contains("able_if"))
    return false;
  ArrayRef<TemplateArgument> Arguments = Use->template_arguments();
  if (Enabling == true &&
      Arguments[0].getKind() == TemplateArgument::Expression)
    Found.Condition = Arguments[0].getAsExpr()->IgnoreParenImpCasts();
  if (Arguments.size() == 1)
    Found.Result = Context.VoidTy;
  else if (Arguments[1].getKind() == TemplateArgument::Type)
    Found.Result = Arguments[1].getAsType();
  return true;
}

static bool
hasPartialSpecializations(const RedeclarableTemplateDecl &Template) {
  SmallVector<ClassTemplatePartialSpecializationDecl *> Classes;
  SmallVector<VarTemplatePartialSpecializationDecl *> Variables;
  if (const auto *Class = dyn_cast<ClassTemplateDecl>(&Template))
    Class->getPartialSpecializations(Classes);
  else if (const auto *Variable = dyn_cast<VarTemplateDecl>(&Template))
    Variable->getPartialSpecializations(Variables);
  return !Classes.empty() || !Variables.empty();
}

/// Whether nothing but the validity of its default can matter.
static bool isIdle(const RedeclarableTemplateDecl &Template, unsigned Index) {
  return !hasPartialSpecializations(Template) &&
         llvm::none_of(Template.redecls(), [&](const TemplateDecl *Other) {
           return Other->getTemplateParameters()
               ->getParam(Index)
               ->isReferenced();
         });
}

/// False for a transformation such as remove_cv, which has a result for all.
static bool mayBeInvalid(QualType Tested) {
  const auto *Member = Tested->getAs<DependentNameType>();
  if (!Member)
    return isa<DecltypeType>(Tested.getCanonicalType());
  const TemplateSpecializationType *Use = templateScopeOf(Tested);
  const CXXRecordDecl *Primary =
      Use ? templateOf(*Use)->getTemplatedDecl()->getDefinition() : nullptr;
  const auto *Always = Primary ? Primary->lookup(Member->getIdentifier())
                                     .find_first<TypedefNameDecl>()
                               : nullptr;
  // Before C++17, void_t is written as such a transformation.
  return !Always || Always->getUnderlyingType()->isVoidType();
}

static bool classify(const RedeclarableTemplateDecl &Template,
                     SfinaeParameter &Found) {
  const TypeSourceInfo *Written = nullptr;
  if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(Found.Defaulted)) {
    Written = Type->getDefaultArgument().getTypeSourceInfo();
  } else {
    const auto *Value = cast<NonTypeTemplateParmDecl>(Found.Defaulted);
    Written = Value->getTypeSourceInfo();
    const Expr *Default = Value->getDefaultArgument().getSourceExpression();
    if (!Value->getType()->isInstantiationDependentType() &&
        Value->getType()->isBooleanType() && Default->isValueDependent()) {
      Found.Kind = SfinaeKind::Switch;
      Found.Condition = Default->IgnoreParenImpCasts();
      return true;
    }
  }
  if (!Written || !Written->getType()->isInstantiationDependentType())
    return false;
  Found.Tested = Written->getTypeLoc();
  if (auto Pointer = Found.Tested.getAs<PointerTypeLoc>())
    Found.Tested = Pointer.getPointeeLoc();
  QualType Tested = Found.Tested.getType();
  if (matchEnableIf(Tested, Template.getASTContext(), Found))
    return true;
  Found.Kind = SfinaeKind::Detection;
  if (Tested->isVoidType()) {
    Found.Result = Tested.getCanonicalType();
    return true;
  }
  return mayBeInvalid(Tested) && isIdle(Template, Found.Index);
}

template <typename Parameter> static bool givesDefault(const NamedDecl *Named) {
  const auto *Typed = dyn_cast<Parameter>(Named);
  return Typed && Typed->hasDefaultArgument() &&
         !Typed->defaultArgumentWasInherited();
}

SmallVector<SfinaeParameter, 1>
sfinaeParameters(const RedeclarableTemplateDecl &Template) {
  const RedeclarableTemplateDecl *Written = &Template;
  while (!Written->isMemberSpecialization() &&
         Written->getInstantiatedFromMemberTemplate())
    Written = Written->getInstantiatedFromMemberTemplate();

  SmallVector<SfinaeParameter, 1> All;
  unsigned Count = Written->getTemplateParameters()->size();
  for (unsigned Index = 0; Index < Count; ++Index)
    for (const RedeclarableTemplateDecl *Declaration : Written->redecls()) {
      SfinaeParameter Found;
      Found.Index = Index;
      Found.List = Declaration->getTemplateParameters();
      Found.Defaulted = Found.List->getParam(Index);
      if (!givesDefault<TemplateTypeParmDecl>(Found.Defaulted) &&
          !givesDefault<NonTypeTemplateParmDecl>(Found.Defaulted))
        continue;
      if (classify(*Written, Found))
        All.push_back(Found);
      break;
    }
  return All;
}

} // namespace firstuse
