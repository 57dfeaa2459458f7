//===- Extract.cpp - From an AST to a Summary -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Extract.h"
#include "checks/extract/BodyWalker.h"
#include "checks/extract/Compat.h"
#include "checks/extract/Contents.h"
#include "checks/extract/Dlopen.h"
#include "checks/extract/Statics.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace firstuse {
namespace {

bool runsOnHost(const FunctionDecl &Function) {
  return !Function.hasAttr<CUDAGlobalAttr>() &&
         (!Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAHostAttr>());
}

/// Names what the file defines, and then defines all that has been named.
class Extractor {
public:
  explicit Extractor(Extraction &Unit) : Unit(Unit) {}

  void run(ArrayRef<const Decl *> TopLevel) {
    visitAll(TopLevel);
    for (const DeclaratorDecl *Definition : Found) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Definition))
        Unit.Symbols.function(*Function);
      else // Statics go in at once, since this is the order they are built in.
        addOnce(*cast<VarDecl>(Definition));
    }
    while (const NamedDecl *Named = Unit.Symbols.takeNamed()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Named))
        addFunction(*Function);
      else if (const auto *Record = dyn_cast<CXXRecordDecl>(Named))
        addClass(*Record);
      else if (const VarDecl *Variable = cast<VarDecl>(Named)->getDefinition())
        addOnce(*Variable);
    }
  }

private:
  template <typename Range> void visitAll(const Range &Children) {
    for (const Decl *Child : Children)
      // `extern "C" {` may open in a system header and close in another.
      if (isa<LinkageSpecDecl>(Child) ||
          !Unit.Files.isLibrary(Child->getLocation()))
        visit(*Child);
  }

  void visit(const Decl &Node) {
    if (Node.isInvalidDecl())
      return;
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(&Node))
      return visitInstances(*Template);
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Node))
      return visitInstances(*Template);
    if (const auto *Template = dyn_cast<VarTemplateDecl>(&Node))
      return visitInstances(*Template);
    if (Node.isTemplated())
      return;
    if (const auto *Friend = dyn_cast<FriendDecl>(&Node)) {
      if (isa_and_nonnull<FunctionDecl>(Friend->getFriendDecl()))
        visit(*Friend->getFriendDecl());
    } else if (const auto *Function = dyn_cast<FunctionDecl>(&Node)) {
      if (Function->doesThisDeclarationHaveABody() && runsOnHost(*Function) &&
          !Function->isImplicit() && !Function->isConstexpr())
        Found.push_back(Function);
    } else if (const auto *Variable = dyn_cast<VarDecl>(&Node)) {
      visitVariable(*Variable);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(
                   Node)) {
      visitAll(cast<DeclContext>(Node).decls());
    }
  }

  template <typename Template> void visitInstances(const Template &Pattern) {
    if (!Templates.insert(Pattern.getCanonicalDecl()).second)
      return;
    size_t First = Found.size();
    llvm::SaveAndRestore WasInside(InTemplate, true);
    for (const auto *Instance : Pattern.specializations())
      if (Instance->getTemplateSpecializationKind() !=
          TSK_ExplicitSpecialization)
        visit(*Instance);
    if (!WasInside.get())
      sortByKey(MutableArrayRef(Found).drop_front(First));
  }

  /// The order in which Clang made instances depends on the shortcuts of the
  /// parse, and must not show in a finding.
  void sortByKey(MutableArrayRef<const DeclaratorDecl *> Instances) {
    if (Instances.size() < 2)
      return;
    std::vector<std::pair<std::string, const DeclaratorDecl *>> Keyed;
    for (const DeclaratorDecl *Each : Instances)
      Keyed.emplace_back(Unit.Symbols.mangle(*Each), Each);
    llvm::sort(Keyed, llvm::less_first());
    llvm::copy(llvm::make_second_range(Keyed), Instances.begin());
  }

  void visitVariable(const VarDecl &Variable) {
    const VarDecl *Definition = Variable.getDefinition();
    if (!Definition)
      Definition = const_cast<VarDecl &>(Variable).getActingDefinition();
    if (!Definition || Definition->isConstexpr())
      return;
    if (Definition == &Variable ||
        isTemplateInstantiation(Definition->getTemplateSpecializationKind()))
      Found.push_back(Definition);
  }

  void addOnce(const VarDecl &Definition) {
    if (Definition.getTemplateSpecializationKind() !=
            TSK_ExplicitInstantiationDeclaration &&
        Added.insert(Definition.getCanonicalDecl()).second)
      addStatic(Unit, Definition);
  }

  void addFunction(const FunctionDecl &Named) {
    const FunctionDecl *Definition = Named.getDefinition();
    // An implicit destructor has no body until something needs it.
    if (!Definition && isa<CXXDestructorDecl>(Named) && Named.isDefaulted())
      Definition = &Named;
    if (!Definition || Definition->isDependentContext() ||
        !runsOnHost(*Definition) || Unit.Symbols.isLibrary(*Definition))
      return;
    Function Body;
    Body.Name = Unit.Symbols.function(*Definition);
    Body.Where = Unit.Files.point(Definition->getLocation()).value_or(Point());
    Body.Inline =
        Definition->isInlined() || Definition->isTemplateInstantiation();
    QualType Result = Definition->getReturnType()->getPointeeType();
    Body.Hidden = Definition->getVisibility() == HiddenVisibility;
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    Body.Virtual = Method && Method->isVirtual();
    Body.Private = Definition->getAccess() == AS_private;
    Body.ReturnsMutable =
        !Result.isNull() && !Result.isConstant(Unit.Context) && !Body.Private;
    if (const auto *Early = Definition->getAttr<ConstructorAttr>()) {
      Body.Is = Function::Role::RunsAtLoad;
      Body.Priority =
          priorityOf(*Early, Unit.Context).value_or(DefaultPriority);
    } else if (const auto *Late = Definition->getAttr<DestructorAttr>()) {
      Body.Is = Function::Role::RunsAtExit;
      Body.Priority = priorityOf(*Late, Unit.Context).value_or(DefaultPriority);
    }
    Unit.Defined.push_back(Definition);
    BodyWalker(Unit, Body).walkFunction(*Definition);
    Unit.Facts.Functions.push_back(std::move(Body));
  }

  void addClass(const CXXRecordDecl &Record) {
    Class Facts;
    Facts.Name = Unit.Symbols.dynamicClass(Record);
    CXXFinalOverriderMap Overriders;
    Record.getDefinition()->getFinalOverriders(Overriders);
    for (const auto &[Method, BySubobject] : Overriders) {
      if (Method->size_overridden_methods() != 0 ||
          BySubobject.begin()->second.empty())
        continue;
      const CXXMethodDecl &Final = *BySubobject.begin()->second.front().Method;
      if (!Final.isPureVirtual() && !Unit.Symbols.isStandard(Final))
        Facts.Table.push_back(
            {Unit.Symbols.function(*Method), Unit.Symbols.function(Final)});
    }
    const CXXDestructorDecl *Destructor = destructorOf(typeOf(Record));
    if (Destructor &&
        !Record.getDefinition()
             ->lookup(Unit.Context.DeclarationNames.getCXXOperatorName(OO_Call))
             .empty())
      Facts.Table.push_back(
          {Unit.Symbols.disposalSlot(), Unit.Symbols.function(*Destructor)});
    Unit.Facts.Classes.push_back(std::move(Facts));
  }

  Extraction &Unit;
  /// The definitions of functions and statics, in the order of the text.
  std::vector<const DeclaratorDecl *> Found;
  llvm::DenseSet<const Decl *> Templates;
  bool InTemplate = false;
  llvm::DenseSet<const VarDecl *> Added;
};

} // namespace

Summary extractSummary(ASTContext &Context, const Catalogue &Known,
                       StringRef Root) {
  return extractSummary(Context, Known, Root, allContents(Context));
}

Summary extractSummary(ASTContext &Context, const Catalogue &Known,
                       StringRef Root, const Contents &Wanted) {
  Extraction Unit(Context, Context.getSourceManager(), Known, Root,
                  Wanted.Files);
  Unit.Facts.MicrosoftAbi = Context.getTargetInfo().getCXXABI().isMicrosoft();
  Unit.Facts.GuardsStatics = Context.getLangOpts().ThreadsafeStatics;
  Extractor(Unit).run(Wanted.TopLevel);
  Unit.Facts.Loads = findDlopenFacts(Unit);
  return std::move(Unit.Facts);
}

} // namespace firstuse
