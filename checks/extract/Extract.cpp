//===- Extract.cpp - From an AST to a Summary -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Extract.h"
#include "checks/extract/Assemble.h"
#include "checks/extract/BodyWalker.h"
#include "checks/extract/Definitions.h"
#include "checks/extract/Dlopen.h"
#include "checks/extract/Interface.h"
#include "checks/extract/Statics.h"
#include "checks/model/SourceSuffixes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace firstuse {
namespace {

/// Names what the file defines, and then defines all that has been named.
class Extractor {
public:
  explicit Extractor(Extraction &Unit) : Unit(Unit) {}

  /// Returns how many of the statics have a place in the file's order.
  size_t run(const Contents &Wanted) {
    const NamedDecl *Builder = streamBuilder(Unit.Context);
    SourceLocation Streams =
        Builder ? Wanted.Arrival(Builder->getLocation()) : SourceLocation();
    if (Streams.isValid())
      Unit.Facts.StreamsAfter = 0;
    std::vector<const VarDecl *> Unordered;
    for (const DeclaratorDecl *Definition :
         findDefinitions(Unit.Files, Wanted)) {
      const auto *Variable = dyn_cast<VarDecl>(Definition);
      if (!Variable) {
        Unit.Symbols.function(*cast<FunctionDecl>(Definition));
        continue;
      }
      if (isTemplateInstantiation(Variable->getTemplateSpecializationKind())) {
        Unordered.push_back(Variable);
        continue;
      }
      addOnce(*Variable);
      if (SourceLocation Own = Wanted.Arrival(Variable->getLocation());
          Streams.isValid() && Own.isValid() &&
          Unit.Context.getSourceManager().isBeforeInTranslationUnit(Own,
                                                                    Streams))
        Unit.Facts.StreamsAfter = Unit.Made.Statics.size();
    }
    size_t Ordered = Unit.Made.Statics.size();
    for (const VarDecl *Variable : Unordered)
      addOnce(*Variable);
    while (const NamedDecl *Named = Unit.Symbols.takeNamed()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Named))
        addFunction(*Function);
      else if (const auto *Record = dyn_cast<CXXRecordDecl>(Named))
        addClass(*Record);
      else if (const VarDecl *Variable = cast<VarDecl>(Named)->getDefinition())
        addOnce(*Variable);
    }
    return Ordered;
  }

private:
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
        !runsOnHost(*Definition) || Unit.Types.isModelled(*Definition))
      return;
    Function Body;
    Body.Name = Unit.Symbols.function(*Definition);
    Body.Where = Unit.Files.point(Definition->getLocation()).value_or(Point());
    Body.Inline = Definition->isInlined() ||
                  (Definition->isTemplateInstantiation() &&
                   Definition->getTemplateSpecializationKind() !=
                       TSK_ExplicitInstantiationDefinition);
    QualType Result = Definition->getReturnType()->getPointeeType();
    Body.Hidden = Definition->getVisibility() == HiddenVisibility;
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    Body.Virtual = Method && Method->isVirtual();
    Body.Constructs = isa<CXXConstructorDecl>(Definition);
    Body.Weak = Definition->hasAttr<WeakAttr>() && !Body.Inline;
    Body.Coroutine = isa_and_nonnull<CoroutineBodyStmt>(Definition->getBody());
    Body.Private = Definition->getAccess() == AS_private;
    Body.ReturnsMutable =
        !Result.isNull() && !Result.isConstant(Unit.Context) && !Body.Private;
    describeInterface(Unit, *Definition, Body);
    if (const auto *Early = Definition->getAttr<ConstructorAttr>()) {
      Body.Role = FunctionRole::RunsAtLoad;
      Body.Priority =
          priorityOf(*Early, Unit.Context).value_or(DefaultPriority);
    } else if (const auto *Late = Definition->getAttr<DestructorAttr>()) {
      Body.Role = FunctionRole::RunsAtExit;
      Body.Priority = priorityOf(*Late, Unit.Context).value_or(DefaultPriority);
    }
    if (Body.Role != FunctionRole::Ordinary)
      Body.MacroPlaces = Unit.Files.macroPlaces(Definition->getLocation());
    if (Body.Where.File)
      Unit.Defined.emplace_back(Definition, Unit.Made.Functions.size());
    BodyWalker(Unit, Body).walkFunction(*Definition);
    Unit.Made.Functions.push_back(std::move(Body));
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
    Unit.Made.Classes.push_back(std::move(Facts));
  }

  Extraction &Unit;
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
  if (!Unit.Made.Files.empty()) {
    const auto &[Key, Path] = Unit.Made.Files.front();
    Unit.Facts.SourceFile = Key;
    Unit.Facts.IsHeader =
        llvm::sys::path::has_extension(Path) && isHeaderName(Path);
  }
  Unit.Facts.MicrosoftAbi = Context.getTargetInfo().getCXXABI().isMicrosoft();
  Unit.Facts.GuardsStatics = Context.getLangOpts().ThreadsafeStatics;
  Unit.Facts.HasInlineVariables = Context.getLangOpts().CPlusPlus17;
  for (const auto &Feature : Context.getTargetInfo().getTargetOpts().FeatureMap)
    if (Feature.second)
      Unit.Facts.CpuFeatures.emplace_back(Feature.first());
  llvm::sort(Unit.Facts.CpuFeatures);
  size_t Ordered = Extractor(Unit).run(Wanted);
  addDlopenRoutines(Unit);
  llvm::append_range(
      Unit.Facts.LibraryNames,
      llvm::map_range(Unit.Symbols.Modelled, std::mem_fn(&StringRef::str)));
  return assemble(std::move(Unit.Facts), std::move(Unit.Made), Ordered,
                  Wanted.Precompiled);
}

} // namespace firstuse
