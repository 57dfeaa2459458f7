//===- Visibility.cpp - What hides a static -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Visibility.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace firstuse {

const NamedDecl &patternOf(const NamedDecl &Named) {
  const NamedDecl *Pattern = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
    Pattern = Function->getTemplateInstantiationPattern();
  else if (const auto *Variable = dyn_cast<VarDecl>(&Named))
    Pattern = Variable->getTemplateInstantiationPattern();
  else if (const auto *Enum = dyn_cast<EnumDecl>(&Named))
    Pattern = Enum->getTemplateInstantiationPattern();
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(&Named))
    Pattern = Class->getTemplateInstantiationPattern();

  // An argument is often named without being instantiated.
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(&Named);
      !Pattern && Special && !Special->isExplicitSpecialization()) {
    const CXXRecordDecl *Class =
        Special->getSpecializedTemplate()->getTemplatedDecl();
    Pattern = Class->hasDefinition() ? Class->getDefinition() : Class;
  }
  return *(Pattern ? Pattern : &Named);
}

static bool crossesDlls(const Decl &Node) {
  return Node.hasAttr<DLLExportAttr>() || Node.hasAttr<DLLImportAttr>();
}

static Marking markingOf(const NamedDecl &Named) {
  const NamedDecl &Written = patternOf(Named);
  for (const Decl *Scope = &Written; Scope;
       Scope = cast_or_null<Decl>(Scope->getDeclContext())) {
    if (crossesDlls(*Scope))
      return Marking::Exported;
    const auto *Given = Scope->getAttr<VisibilityAttr>();
    if (!Given)
      continue;
    if (Given->getVisibility() == VisibilityAttr::Default)
      return Marking::Exported;
    return Scope == &Written && !Given->isImplicit() ? Marking::Hidden
                                                     : Marking::InHiddenScope;
  }
  return Marking::None;
}

/// -fvisibility-inlines-hidden makes GCC overlook the attribute of an inline
/// function that is instantiated, and go by its class.
static bool gccOverlooksExport(const DeclaratorDecl &Owner) {
  const auto *Function = dyn_cast<FunctionDecl>(&Owner);
  if (!Function || !Function->isTemplateInstantiation() ||
      !Function->isInlined() ||
      !Function->getASTContext().getLangOpts().InlineVisibilityHidden)
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return !Method || markingOf(*Method->getParent()) != Marking::Exported;
}

void forEachTag(QualType Given,
                llvm::function_ref<void(const TagDecl &)> Visit) {
  if (QualType Pointee = Given->getPointeeType(); !Pointee.isNull()) {
    forEachTag(Pointee, Visit);
  } else if (const ArrayType *Array = Given->getAsArrayTypeUnsafe()) {
    forEachTag(Array->getElementType(), Visit);
  } else if (const auto *Function = Given->getAs<FunctionProtoType>()) {
    forEachTag(Function->getReturnType(), Visit);
    for (QualType Parameter : Function->param_types())
      forEachTag(Parameter, Visit);
  } else if (const TagDecl *Tag = Given->getAsTagDecl()) {
    Visit(*Tag);
  }
}

namespace {
class ArgumentFinder {
public:
  explicit ArgumentFinder(llvm::function_ref<void(const NamedDecl &)> Visit)
      : Visit(Visit) {}

  void addArgumentsAround(const Decl &Inner) {
    for (const Decl *Scope = &Inner; Scope;
         Scope = cast_or_null<Decl>(Scope->getDeclContext())) {
      const TemplateArgumentList *Arguments = nullptr;
      if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        Arguments = &Class->getTemplateArgs();
      else if (const auto *Var = dyn_cast<VarTemplateSpecializationDecl>(Scope))
        Arguments = &Var->getTemplateArgs();
      else if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        Arguments = Function->getTemplateSpecializationArgs();
      if (Arguments)
        for (const TemplateArgument &Argument : Arguments->asArray())
          addArgument(Argument);
    }
  }

private:
  void addArgument(const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Type) {
      forEachTag(Argument.getAsType(),
                 [&](const TagDecl &Tag) { addNamed(Tag); });
    } else if (Argument.getKind() == TemplateArgument::Declaration) {
      addNamed(*Argument.getAsDecl());
    } else if (Argument.getKind() == TemplateArgument::Pack) {
      for (const TemplateArgument &Element : Argument.pack_elements())
        addArgument(Element);
    } else if (Argument.getKind() == TemplateArgument::Template) {
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Argument.getAsTemplate().getAsTemplateDecl()))
        addNamed(*Template->getTemplatedDecl());
    }
  }

  void addNamed(const NamedDecl &Argument) {
    if (!Seen.insert(&Argument).second)
      return;
    Visit(Argument);
    addArgumentsAround(Argument);
  }

  llvm::function_ref<void(const NamedDecl &)> Visit;
  llvm::SmallPtrSet<const NamedDecl *, 8> Seen;
};
} // namespace

void forEachTemplateArgument(
    const Decl &Instance, llvm::function_ref<void(const NamedDecl &)> Visit) {
  ArgumentFinder(Visit).addArgumentsAround(Instance);
}

namespace {
/// Finds the parts of an instantiation that lack an export.
class PartFinder {
public:
  PartFinder(Extraction &Unit, std::vector<TemplatePart> &Found)
      : Unit(Unit), Found(Found) {}

  void addBearer(const DeclaratorDecl &Owner) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Owner.getDeclContext());
    if (markingOf(Owner) == Marking::Hidden)
      add(Owner, /*IsArgument=*/false);
    else if (markingOf(Owner) != Marking::Exported || gccOverlooksExport(Owner))
      add(Class ? cast<NamedDecl>(*Class) : Owner, /*IsArgument=*/false);
    forEachTemplateArgument(Owner, [&](const NamedDecl &Argument) {
      if (markingOf(Argument) != Marking::Exported)
        add(Argument, /*IsArgument=*/true);
    });
  }

private:
  void add(const NamedDecl &Part, bool IsArgument) {
    std::optional<Point> Where =
        Unit.Files.point(patternOf(Part).getLocation());
    if (IsArgument && (!isa<TagDecl>(Part) || !Part.getIdentifier()))
      Where.reset();
    Found.push_back({Part.getDeclName()
                         ? patternOf(Part).getQualifiedNameAsString()
                         : "(unnamed)",
                     Where, markingOf(Part), IsArgument});
  }

  Extraction &Unit;
  std::vector<TemplatePart> &Found;
};
} // namespace

/// Whether something beside \p Written, or beside its class, is exported.
static bool hasExportedNeighbour(const Decl &Written) {
  const SourceManager &Sources = Written.getASTContext().getSourceManager();
  auto FileOf = [&](const Decl &Node) {
    return Sources.getFileID(Sources.getExpansionLoc(Node.getLocation()));
  };
  FileID File = FileOf(Written);
  auto IsExported = [&](const Decl *Other) {
    const auto *Given = Other->getAttr<VisibilityAttr>();
    return (crossesDlls(*Other) ||
            (Given && Given->getVisibility() == VisibilityAttr::Default)) &&
           FileOf(*Other) == File;
  };
  const DeclContext *Around = Written.getLexicalDeclContext();
  for (; !Around->isTranslationUnit(); Around = Around->getLexicalParent())
    if (llvm::any_of(Around->decls(), IsExported))
      return true;
  if (!Sources.isLoadedFileID(File))
    return llvm::any_of(Around->noload_decls(), IsExported);
  // To list the top level would load all that is precompiled.
  SmallVector<Decl *> InFile;
  Written.getASTContext().getExternalSource()->FindFileRegionDecls(
      File, 0, Sources.getFileIDSize(File), InFile);
  return llvm::any_of(InFile, [&](const Decl *Other) {
    return Other->getLexicalDeclContext() == Around && !Other->isTemplated() &&
           IsExported(Other);
  });
}

static bool spellsExportMacro(const NamedDecl &Named, const Catalogue &Known) {
  const SourceManager &Sources = Named.getASTContext().getSourceManager();
  auto [File, Offset] =
      Sources.getDecomposedLoc(Sources.getFileLoc(Named.getLocation()));
  StringRef Before = Sources.getBufferData(File).take_front(Offset);
  size_t Start = Before.find_last_of(";{}#/") + 1;
  // The rest of a directive, or of a comment, is no part of the declaration.
  if (StringRef Passed = Before.take_front(Start);
      Passed.ends_with("#") ||
      (Passed.ends_with("/") && !Passed.ends_with("*/")))
    Start = Before.find('\n', Start);
  SmallVector<StringRef> Words;
  llvm::SplitString(Before.substr(Start), Words, " \t\r\n(*&:");
  const auto *Class = dyn_cast<CXXRecordDecl>(Named.getDeclContext());
  return llvm::any_of(Words,
                      [&](StringRef Word) {
                        return Known.ExportMacros.contains(Word);
                      }) ||
         (Class && spellsExportMacro(*Class, Known));
}

void describeVisibility(Extraction &Unit, const VarDecl &Definition,
                        const DeclaratorDecl &Owner, Sharing &Facts) {
  const TargetInfo &Target = Unit.Context.getTargetInfo();
  Facts.HiddenByDefault =
      Unit.Context.getLangOpts().getValueVisibilityMode() != DefaultVisibility;
  Facts.Marked = markingOf(Owner);
  if (Facts.PerFile)
    return;
  Facts.HasExportMacro =
      llvm::any_of(patternOf(Owner).redecls(), [&](const Decl *Other) {
        return spellsExportMacro(*cast<NamedDecl>(Other), Unit.Known);
      });
  // MinGW exports a function without its statics.
  Facts.Hidden =
      Facts.OnWindows
          ? !crossesDlls(Owner) || (Definition.isStaticLocal() &&
                                    !Target.getCXXABI().isMicrosoft())
          : Definition.getVisibility() != DefaultVisibility ||
                (Facts.HiddenByDefault && gccOverlooksExport(Owner));
  Facts.HeaderExports = Facts.Hidden &&
                        !Definition.getType().isConstQualified() &&
                        hasExportedNeighbour(patternOf(Owner));
  const auto *Function = dyn_cast<FunctionDecl>(&Owner);
  TemplateSpecializationKind Kind =
      Function ? Function->getTemplateSpecializationKind()
               : Definition.getTemplateSpecializationKind();
  if (!isTemplateInstantiation(Kind))
    return;
  Facts.InstantiatedExplicitly = Kind != TSK_ImplicitInstantiation;
  PartFinder(Unit, Facts.Unexported).addBearer(Owner);
}

} // namespace firstuse
