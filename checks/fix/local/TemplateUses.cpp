//===- TemplateUses.cpp - Where a parse names a template ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/TemplateUses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {
namespace {

/// The template as it is written, given a template or an instance of one.
const Decl *writtenTemplate(const Decl *Named) {
  if (const auto *Shadow = dyn_cast_or_null<UsingShadowDecl>(Named))
    Named = Shadow->getTargetDecl();
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named))
    Named = Function->getPrimaryTemplate()
                ? Function->getPrimaryTemplate()
                : Function->getDescribedFunctionTemplate();
  else if (const auto *Instance =
               dyn_cast_or_null<ClassTemplateSpecializationDecl>(Named))
    Named = Instance->getSpecializedTemplate();
  else if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Named))
    Named = Class->getDescribedClassTemplate();
  const auto *Template = dyn_cast_or_null<RedeclarableTemplateDecl>(Named);
  while (Template && Template->getInstantiatedFromMemberTemplate())
    Template = Template->getInstantiatedFromMemberTemplate();
  return Template ? Template->getCanonicalDecl() : nullptr;
}

bool takeSameCount(const FunctionDecl &A, const FunctionDecl &B) {
  auto Accepts = [](const FunctionDecl &Function, unsigned Count) {
    return Count <= Function.getNumParams() || Function.isVariadic() ||
           llvm::any_of(Function.parameters(), [](const ParmVarDecl *Next) {
             return Next->isParameterPack();
           });
  };
  return Accepts(A, B.getMostRecentDecl()->getMinRequiredArguments()) &&
         Accepts(B, A.getMostRecentDecl()->getMinRequiredArguments());
}

class UseFinder : public RecursiveASTVisitor<UseFinder> {
public:
  explicit UseFinder(const TemplateDecl &Template)
      : Template(Template), Name(Template.getDeclName()),
        Sources(Template.getASTContext().getSourceManager()) {}

  TemplateUses find() {
    TraverseAST(Template.getASTContext());
    for (const Decl *Other : Template.redecls())
      Uses.Declarations.push_back(
          cast<TemplateDecl>(Other)->getTemplateParameters());
    if (const FunctionDecl *Function = Template.getAsFunction())
      findOverloads(*Function);
    // Whoever can pass an object of the class has passed its test already.
    llvm::erase_if(Uses.Dependents, [&](const TemplateDecl *Dependent) {
      return TakesOne.contains(Dependent);
    });
    return std::move(Uses);
  }

  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-*)
  bool TraverseDecl(Decl *Node) {
    if (!Node || (!isa<TranslationUnitDecl, LinkageSpecDecl>(Node) &&
                  Sources.isInSystemHeader(Node->getLocation()) &&
                  !Sources.isInSystemHeader(Template.getLocation())))
      return true;
    llvm::SaveAndRestore Inside(Owner, static_cast<const Decl *>(Node));
    llvm::SaveAndRestore Below(OwnerTemplate,
                               isa<RedeclarableTemplateDecl>(Node)
                                   ? cast<TemplateDecl>(Node)
                                   : OwnerTemplate);
    return RecursiveASTVisitor::TraverseDecl(Node);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) {
    if (Argument.getArgument().getKind() == TemplateArgument::Template &&
        isOurs(Argument.getArgument().getAsTemplate().getAsTemplateDecl()))
      Uses.PassedWhole.push_back(Argument.getLocation());
    return RecursiveASTVisitor::TraverseTemplateArgumentLoc(Argument);
  }

  bool VisitNamedDecl(const NamedDecl *Named) {
    if (Named->getDeclName() != Name)
      return true;
    Uses.Explained.push_back(Named->getLocation());
    Uses.HasNamesakes |=
        !isOurs(Named) && !Friends.contains(Named) && !isa<UsingDecl>(Named);
    IsImported |= isa<UsingDecl, UnresolvedUsingValueDecl>(Named);
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      Namesakes.push_back(Function);
    return true;
  }
  bool VisitUsingDirectiveDecl(const UsingDirectiveDecl *Directive) {
    Nominated.insert(Directive->getNominatedNamespace()->getPrimaryContext());
    return true;
  }
  /// A friend of a class template joins its other declarations only once the
  /// class is instantiated.
  bool VisitFriendDecl(const FriendDecl *Friend) {
    const auto *Other = dyn_cast_or_null<TemplateDecl>(Friend->getFriendDecl());
    if (Other && Other->getDeclName() == Name &&
        Other->getKind() == Template.getKind() &&
        Other->getDeclContext()->Equals(Template.getDeclContext()) &&
        Other->getTemplateParameters()->size() ==
            Template.getTemplateParameters()->size() &&
        (!Other->getAsFunction() || !Other->getAsFunction()->hasBody())) {
      Uses.Declarations.push_back(Other->getTemplateParameters());
      Friends.insert(Other);
      Friends.insert(Other->getTemplatedDecl());
    }
    return true;
  }
  bool VisitDeclaratorDecl(const DeclaratorDecl *Member) {
    return addOuterLists(*Member);
  }
  bool VisitTagDecl(const TagDecl *Member) { return addOuterLists(*Member); }
  bool VisitFunctionTemplateDecl(const FunctionTemplateDecl *Function) {
    // To drop an earlier one would shift the arguments that callers give.
    const TemplateParameterList *List = Function->getTemplateParameters();
    if (List->size() > 1)
      Uses.Deduced[List->asArray().back()] = List;
    return true;
  }
  bool VisitFunctionDecl(const FunctionDecl *Function) {
    if (Function->getDeclName() == Name &&
        (isOurs(Function) || Function->getDependentSpecializationInfo()))
      addArguments(Function->getTemplateSpecializationArgsAsWritten(),
                   Function);
    return true;
  }
  bool VisitClassTemplateSpecializationDecl(
      const ClassTemplateSpecializationDecl *Class) {
    if (const auto *Partial =
            dyn_cast<ClassTemplatePartialSpecializationDecl>(Class))
      addDeduced(*Partial->getTemplateParameters());
    if (isOurs(Class->getSpecializedTemplate()))
      addArguments(Class->getTemplateArgsAsWritten(), Class);
    return true;
  }
  bool VisitVarTemplatePartialSpecializationDecl(
      const VarTemplatePartialSpecializationDecl *Partial) {
    return addDeduced(*Partial->getTemplateParameters());
  }

  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Use) {
    Uses.ParameterUses[Use.getDecl()].push_back(Use.getNameLoc());
    return true;
  }
  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Use) {
    Probes.push_back(Use.getSourceRange());
    return true;
  }
  bool VisitRequiresExpr(const RequiresExpr *Test) {
    Requirements.push_back(Test->getSourceRange());
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) {
    if (Lambda->isGenericLambda())
      Requirements.emplace_back(Lambda->getBeginLoc(),
                                Lambda->getBody()->getBeginLoc());
    return true;
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Use) {
    const TemplateSpecializationType &Type = *Use.getTypePtr();
    const TemplateDecl *Named = Type.getTemplateName().getAsTemplateDecl();
    if (!isOurs(Named)) {
      if (Named && Named->getDeclName() == Name)
        Uses.Explained.push_back(Use.getTemplateNameLoc());
      // Such as void_t, which drops its arguments once they prove valid.
      if (Type.isTypeAlias())
        Probes.emplace_back(Use.getLAngleLoc(), Use.getRAngleLoc());
      return true;
    }
    SmallVector<TemplateArgumentLoc> Arguments;
    for (unsigned I = 0; I < Use.getNumArgs(); ++I)
      Arguments.push_back(Use.getArgLoc(I));
    addArguments(Use.getLAngleLoc(), Arguments, Use.getRAngleLoc());
    addMention(Use.getTemplateNameLoc(), Type.isInstantiationDependentType());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) {
    if (isa<NonTypeTemplateParmDecl>(Use->getDecl()))
      Uses.ParameterUses[Use->getDecl()].push_back(Use->getLocation());
    return addReference(*Use, Use->getNameInfo(), isOurs(Use->getDecl()));
  }
  bool VisitMemberExpr(const MemberExpr *Use) {
    return addReference(*Use, Use->getMemberNameInfo(),
                        isOurs(Use->getMemberDecl()));
  }
  bool VisitOverloadExpr(const OverloadExpr *Use) {
    return addReference(*Use, Use->getNameInfo(),
                        llvm::any_of(Use->decls(), [&](const Decl *Candidate) {
                          return isOurs(Candidate);
                        }));
  }
  bool
  VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *Use) {
    return addUnresolvedMember(Use->getMemberNameInfo());
  }
  bool VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr *Use) {
    return addUnresolvedMember(Use->getNameInfo());
  }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-*)

private:
  bool isOurs(const Decl *Named) const {
    return writtenTemplate(Named) == Template.getCanonicalDecl();
  }
  bool isWithin(SourceLocation Where, ArrayRef<SourceRange> Ranges) const {
    return llvm::any_of(Ranges, [&](SourceRange Range) {
      return Range.isValid() &&
             Sources.isPointWithin(Where, Range.getBegin(), Range.getEnd());
    });
  }

  bool addDeduced(const TemplateParameterList &List) {
    for (const NamedDecl *Parameter : List)
      Uses.Deduced[Parameter] = &List;
    return true;
  }
  template <typename Member> bool addOuterLists(const Member &Node) {
    for (unsigned I = 0; I < Node.getNumTemplateParameterLists(); ++I)
      addDeduced(*Node.getTemplateParameterList(I));
    return true;
  }

  void addArguments(SourceLocation Open, ArrayRef<TemplateArgumentLoc> Written,
                    SourceLocation Close, const Decl *Declares = nullptr) {
    TemplateUses::Arguments &List = Uses.ArgumentLists.emplace_back();
    List = {{Open, Close, {}}, {}, Declares};
    for (const TemplateArgumentLoc &Argument : Written) {
      List.Written.Items.push_back(Argument.getSourceRange().getBegin());
      List.Values.push_back(Argument.getArgument());
    }
  }
  void addArguments(const ASTTemplateArgumentListInfo *Written,
                    const Decl *Declares) {
    if (Written)
      addArguments(Written->getLAngleLoc(), Written->arguments(),
                   Written->getRAngleLoc(), Declares);
  }

  template <typename Reference>
  bool addReference(const Reference &Use, const DeclarationNameInfo &Written,
                    bool IsOurs) {
    if (IsOurs) {
      addArguments(Use.getLAngleLoc(), Use.template_arguments(),
                   Use.getRAngleLoc());
      addMention(Written.getLoc(), Use.isInstantiationDependent());
    } else if (Written.getName() == Name) {
      Uses.Explained.push_back(Written.getLoc());
    }
    return true;
  }
  /// It may or may not name our template, so its arguments are left to the
  /// check of unparsed text.
  bool addUnresolvedMember(const DeclarationNameInfo &Written) {
    if (Written.getName() == Name && Template.isCXXClassMember())
      addDependentMention(Written.getLoc());
    return true;
  }
  void addMention(SourceLocation Where, bool IsDependent) {
    Uses.Explained.push_back(Where);
    if (IsDependent)
      addDependentMention(Where);
  }

  /// Decides what happens if substitution fails here.
  void addDependentMention(SourceLocation Where) {
    bool IsProbed = isWithin(Where, Probes);
    const auto *Function = dyn_cast<FunctionDecl>(
        isa<ParmVarDecl>(Owner) ? cast<Decl>(Owner->getDeclContext()) : Owner);
    // In a template itself, as opposed to what it declares, it is a constraint.
    if (isWithin(Where, Requirements) || isa<TemplateDecl>(Owner) ||
        (IsProbed && isa<ClassTemplatePartialSpecializationDecl,
                         VarTemplatePartialSpecializationDecl>(Owner)))
      Uses.Tests.push_back(Where);
    else if (Function)
      addSignatureMention(*Function, Where, Owner != Function && !IsProbed);
    else if (OwnerTemplate &&
             (Owner->isTemplateParameter() ||
              (isa<TypeAliasDecl>(Owner) && Owner->getDescribedTemplate())))
      Uses.Dependents.push_back(OwnerTemplate);
  }
  void addSignatureMention(const FunctionDecl &Function, SourceLocation Where,
                           bool IsParameter) {
    const TemplateDecl *Dependent = Function.getDescribedTemplate();
    if (!Dependent || isa<CXXDeductionGuideDecl>(Function) ||
        (Function.getBody() &&
         isWithin(Where, Function.getBody()->getSourceRange())) ||
        isWithin(Where, Function.getQualifierLoc().getSourceRange()))
      return;
    if (IsParameter && isa<ClassTemplateDecl>(Template))
      TakesOne.insert(Dependent);
    else
      Uses.Dependents.push_back(Dependent);
  }

  bool mayMeet(const FunctionDecl &Ours, const FunctionDecl &Other) const {
    const DeclContext *Here = Ours.getDeclContext()->getRedeclContext();
    const DeclContext *There = Other.getDeclContext()->getRedeclContext();
    if (Here->Equals(There) || Here->isRecord() != There->isRecord())
      return Here->Equals(There);
    if (IsImported || Here->isRecord())
      return IsImported;
    // Arguments and using-directives bring other namespaces in.
    return !Ours.param_empty() || Here->InEnclosingNamespaceSetOf(There) ||
           There->InEnclosingNamespaceSetOf(Here) ||
           Nominated.contains(Here->getPrimaryContext()) ||
           Nominated.contains(There->getPrimaryContext());
  }
  void findOverloads(const FunctionDecl &Ours) {
    for (const FunctionDecl *Other : Namesakes)
      if (!isOurs(Other) && !Friends.contains(Other) &&
          !Other->getDependentSpecializationInfo() && mayMeet(Ours, *Other) &&
          takeSameCount(Ours, *Other))
        Uses.Overloads.push_back(Other);
  }

  const TemplateDecl &Template;
  DeclarationName Name;
  const SourceManager &Sources;
  TemplateUses Uses;
  const Decl *Owner = nullptr;
  const TemplateDecl *OwnerTemplate = nullptr;
  std::vector<SourceRange> Probes, Requirements;
  std::vector<const FunctionDecl *> Namesakes;
  llvm::SmallPtrSet<const Decl *, 4> Friends, TakesOne;
  llvm::SmallPtrSet<const DeclContext *, 4> Nominated;
  /// A using-declaration has the name.
  bool IsImported = false;
};

} // namespace

TemplateUses findUses(const TemplateDecl &Template) {
  return UseFinder(Template).find();
}

const NamedDecl *asParameter(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Type) {
    const auto *Type = dyn_cast<TemplateTypeParmType>(Argument.getAsType());
    return Type ? Type->getDecl() : nullptr;
  }
  if (Argument.getKind() != TemplateArgument::Expression)
    return nullptr;
  const auto *Name =
      dyn_cast<DeclRefExpr>(Argument.getAsExpr()->IgnoreParenImpCasts());
  return Name ? dyn_cast<NonTypeTemplateParmDecl>(Name->getDecl()) : nullptr;
}

} // namespace firstuse
