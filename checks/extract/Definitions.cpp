//===- Definitions.cpp - What a file defines ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Definitions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace firstuse {

bool runsOnHost(const FunctionDecl &Function) {
  return !Function.hasAttr<CUDAGlobalAttr>() &&
         (!Function.hasAttr<CUDADeviceAttr>() ||
          Function.hasAttr<CUDAHostAttr>());
}

namespace {

class Finder {
public:
  explicit Finder(const SourceFiles &Files) : Files(Files) {}

  template <typename Range> void visitAll(const Range &Children) {
    for (const Decl *Child : Children)
      // `extern "C" {` may open in a system header and close in another.
      if (isa<LinkageSpecDecl>(Child) || !Files.isLibrary(Child->getLocation()))
        visit(*Child);
  }

  /// Visits it only if visitAll would have come to it from the top level.
  void visitInstance(const Decl &Instance) {
    if (Instance.getParentFunctionOrMethod())
      return;
    for (const Decl *Scope = &Instance;
         !isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(Scope);
         Scope = cast<Decl>(Scope->getLexicalDeclContext()))
      if (const RedeclarableTemplateDecl *Template = templateOf(*Scope);
          Template
              ? llvm::none_of(Template->redecls(),
                              [&](const Decl *Each) {
                                return !Each->getFriendObjectKind() &&
                                       !Files.isLibrary(Each->getLocation());
                              })
              : Files.isLibrary(Scope->getLocation()))
        return;
    visit(Instance);
  }

  std::vector<const DeclaratorDecl *> Found;

private:
  /// Null unless it is an instance of that template itself, and not a member.
  static const RedeclarableTemplateDecl *templateOf(const Decl &Node) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Node))
      return Class->isExplicitSpecialization()
                 ? nullptr
                 : Class->getSpecializedTemplate();
    if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(&Node))
      return Variable->getSpecializedTemplate();
    const auto *Function = dyn_cast<FunctionDecl>(&Node);
    return Function ? Function->getPrimaryTemplate() : nullptr;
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
    for (const auto *Instance : Pattern.specializations())
      if (Instance->getTemplateSpecializationKind() !=
          TSK_ExplicitSpecialization)
        visit(*Instance);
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

  const SourceFiles &Files;
  llvm::DenseSet<const Decl *> Templates;
};

} // namespace

std::vector<const DeclaratorDecl *> findDefinitions(const SourceFiles &Files,
                                                    const Contents &Wanted) {
  Finder Search(Files);
  Search.visitAll(Wanted.TopLevel);
  for (const Decl *Instance : Wanted.Instances)
    Search.visitInstance(*Instance);
  return std::move(Search.Found);
}

std::vector<const Decl *> findRoots(const SourceFiles &Files,
                                    const Contents &Wanted) {
  llvm::SetVector<const Decl *, std::vector<const Decl *>> Roots;
  for (const Decl *Each : findDefinitions(Files, Wanted)) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Each);
        Function && !Function->hasAttr<ConstructorAttr>() &&
        !Function->hasAttr<DestructorAttr>() &&
        (Function->isInlined() || Function->getTemplateSpecializationKind() ==
                                      TSK_ImplicitInstantiation))
      continue;
    while (!Each->getLexicalDeclContext()->isFileContext())
      Each = cast<Decl>(Each->getLexicalDeclContext());
    Roots.insert(Each);
  }
  return Roots.takeVector();
}

} // namespace firstuse
