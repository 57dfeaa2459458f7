//===- QuickAction.cpp - A parse with shortcuts ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/QuickAction.h"
#include "checks/extract/Extraction.h"
#include "refactor/parse/PchDeclOrder.h"
#include "refactor/parse/PchValidator.h"
#include "refactor/parse/SharedHeader.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace firstuse {
namespace {

using UnitHandler = llvm::function_ref<void(ASTContext &, const Contents &)>;

/// \p Project is null if the parse loads libraries at most.
Contents contentsOf(const ASTContext &Context, const PchDeclOrder *Project) {
  return Project ? Project->contents() : parsedContents(Context);
}

/// A precompiled header forgets the instances that it could not define.
bool definesPrecompiledVariable(const Decl *Node) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(Node))
    return llvm::any_of(cast<DeclContext>(Node)->noload_decls(),
                        definesPrecompiledVariable);
  if (const auto *Template = dyn_cast<VarTemplateDecl>(Node))
    Node = Template->getTemplatedDecl();
  const auto *Variable = dyn_cast<VarDecl>(Node);
  return Variable && Variable->isTemplated() && !Variable->isConstexpr() &&
         !Variable->isFromASTFile() &&
         Variable->getCanonicalDecl()->isFromASTFile();
}

/// Sema asks its external sources for more work just before it instantiates
/// what is pending. That is our chance to do the needed part, and drop the
/// rest.
class SelectiveInstantiation : public ExternalSemaSource {
public:
  SelectiveInstantiation(Sema &Semantics, const Catalogue &Known,
                         const PchDeclOrder *Project)
      : Semantics(Semantics), Known(Known), Project(Project) {}

  void ReadPendingInstantiations(
      SmallVectorImpl<std::pair<ValueDecl *, SourceLocation>> &Left) override {
    ASTContext &Context = Semantics.getASTContext();
    Extraction Unit(Context, Context.getSourceManager(), Known, /*Root=*/"",
                    contentsOf(Context, Project).Files);
    auto &Pending = Semantics.PendingInstantiations;
    while (!Pending.empty() || Semantics.DefineUsedVTables()) {
      if (Pending.empty())
        continue;
      auto [Instance, Where] = Pending.front();
      Pending.pop_front();
      auto *Function = dyn_cast<FunctionDecl>(Instance);
      if (!Function)
        Left.emplace_back(Instance, Where);
      else if (Unit.Libraries.mayReachProject(*Function))
        Semantics.InstantiateFunctionDefinition(
            Where, Function, /*Recursive=*/false, /*DefinitionRequired=*/false,
            /*AtEndOfTU=*/true);
    }
    // An instance on a local type must have a body, and ours now may not.
    Semantics.UndefinedButUsed.remove_if(
        [&](const auto &Use) { return Unit.Symbols.isStandard(*Use.first); });
  }

private:
  Sema &Semantics;
  const Catalogue &Known;
  const PchDeclOrder *Project;
};

class Consumer : public SemaConsumer {
public:
  Consumer(const Catalogue &Known, const PchDeclOrder *Project,
           decltype(Contents::Arrival) Arrival, UnitHandler Handle)
      : Known(Known), Project(Project), Arrival(std::move(Arrival)),
        Handle(Handle) {}

  void InitializeSema(Sema &Semantics) override {
    Source = llvm::makeIntrusiveRefCnt<SelectiveInstantiation>(Semantics, Known,
                                                               Project);
    Semantics.addExternalSource(Source.get());
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Each : Group)
      if (const auto *Function = dyn_cast<FunctionDecl>(Each);
          Project && Function && Function->isTemplateInstantiation())
        Instances.push_back(Function);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    if (Project)
      Instances.push_back(Variable);
  }
  /// These come from the precompiled header.
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTranslationUnit(ASTContext &Context) override {
    Contents Wanted = contentsOf(Context, Project);
    Wanted.Instances = std::move(Instances);
    Wanted.Arrival = Arrival;
    if (Project && llvm::any_of(Wanted.TopLevel, definesPrecompiledVariable))
      objectToSharing(Context.getDiagnostics(),
                      "it defines a template's variable of a shared header");
    if (!Context.getDiagnostics().hasErrorOccurred())
      Handle(Context, Wanted);
  }

private:
  const Catalogue &Known;
  const PchDeclOrder *Project;
  decltype(Contents::Arrival) Arrival;
  UnitHandler Handle;
  IntrusiveRefCntPtr<ExternalSemaSource> Source;
  std::vector<const Decl *> Instances;
};

class QuickAction : public ASTFrontendAction {
public:
  QuickAction(const SharedHeader *Shared, const Catalogue &Known,
              UnitHandler Handle)
      : Shared(Shared), Known(Known), Handle(Handle) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    auto Arrival = Contents().Arrival;
    if (Shared)
      Arrival = watchForChangedMeaning(Compiler.getPreprocessor(), *Shared);
    const PchDeclOrder *Project = nullptr;
    if (Shared && !Shared->Parts.empty()) {
      auto Callbacks = std::make_unique<PchDeclOrder>(Compiler, *Shared);
      Project = Callbacks.get();
      Compiler.getPreprocessor().addPPCallbacks(std::move(Callbacks));
    }
    return std::make_unique<Consumer>(Known, Project, std::move(Arrival),
                                      Handle);
  }

  const SharedHeader *Shared;
  const Catalogue &Known;
  UnitHandler Handle;
};

} // namespace

std::unique_ptr<FrontendAction> makeQuickAction(const SharedHeader *Shared,
                                                const Catalogue &Known,
                                                UnitHandler Handle) {
  return std::make_unique<QuickAction>(Shared, Known, Handle);
}

} // namespace firstuse
