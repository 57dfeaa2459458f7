//===- DescribeDeclaration.cpp - The name and scope of a variable ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Describe.h"
#include "checks/fix/accessor/MacroLog.h"
#include "checks/fix/accessor/Places.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace firstuse::accessor {

const VarDecl *originOf(const VarDecl *Var) {
  for (;;) {
    Var = Var->getCanonicalDecl();
    const VarTemplateDecl *Template = Var->getDescribedVarTemplate();
    if (const auto *Special = dyn_cast<VarTemplateSpecializationDecl>(Var))
      Var = Special->getSpecializedTemplate()->getTemplatedDecl();
    else if (Template && Template->getInstantiatedFromMemberTemplate())
      Var = Template->getInstantiatedFromMemberTemplate()->getTemplatedDecl();
    else if (const VarDecl *Pattern =
                 Var->getInstantiatedFromStaticDataMember())
      Var = Pattern;
    else
      return Var;
  }
}

std::vector<std::string> scopeNames(const DeclContext *Context) {
  std::vector<std::string> Names;
  for (; Context; Context = Context->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Context);
    if (Named && Named->getIdentifier() && !Context->isFunctionOrMethod() &&
        !Context->isInlineNamespace() && !Context->isTransparentContext())
      Names.insert(Names.begin(), Named->getName().str());
  }
  return Names;
}

/// What has this name in \p Context or in its bases.
static SmallVector<const NamedDecl *> membersNamed(const DeclContext *Context,
                                                   const IdentifierInfo *Name) {
  if (!Context->isLookupContext() || Context->isTransparentContext())
    return {};
  SmallVector<const NamedDecl *> Found;
  llvm::append_range(Found, Context->lookup(Name));
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Context))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Inherited = Base.getType()->getAsCXXRecordDecl())
        if (Inherited->hasDefinition())
          Found.append(membersNamed(Inherited->getDefinition(), Name));
  return Found;
}

static bool isTaken(const VarDecl &Var, const IdentifierInfo *Name) {
  for (const DeclContext *Around = Var.getDeclContext(); Around;
       Around = Around->getParent()) {
    if (const auto *Parameters =
            cast<Decl>(Around)->getDescribedTemplateParams())
      for (const NamedDecl *Parameter : *Parameters)
        if (Parameter->getIdentifier() == Name)
          return true;
    for (const NamedDecl *Found : membersNamed(Around, Name))
      if (!Found->getAsFunction())
        return true;
  }
  return Name->hadMacroDefinition();
}

bool canMoveInto(const VarDecl &Var, Words Spelled,
                 const FunctionDecl &Function) {
  const SourceManager &SM = Var.getASTContext().getSourceManager();
  bool InSameFile = Var.isInline() ? Var.isStaticDataMember() &&
                                         Function.getLexicalDeclContext() ==
                                             Var.getDeclContext()
                                   : SM.isInMainFile(Var.getLocation());
  if (!InSameFile || Var.isTemplated() || Function.isTemplated() ||
      Function.isTemplateInstantiation() || Function.getNumParams() != 0 ||
      Function.getParentFunctionOrMethod() || !Function.getIdentifier() ||
      (Function.isInlined() && !Var.isInline() &&
       (Var.isStaticDataMember() || Function.isExternallyVisible())))
    return false;
  const DeclContext *Home = Var.getDeclContext()->getRedeclContext();
  while (isa<NamespaceDecl>(Home) &&
         cast<NamespaceDecl>(Home)->isAnonymousNamespace())
    Home = Home->getParent()->getRedeclContext();
  if (!Home->Encloses(Function.getDeclContext()))
    return false;
  // Each name in the definition must refer to the same thing in the function.
  auto IsBetween = [&](const Decl *Each) {
    return !Each->isImplicit() &&
           SM.isPointWithin(Each->getLocation(), Var.getLocation(),
                            Function.getEndLoc());
  };
  for (const DeclContext *Around = Function.getDeclContext(); Around;
       Around = Around->getParent()) {
    if (!Around->isFileContext())
      continue;
    if (llvm::any_of(Around->using_directives(), IsBetween))
      return false;
    for (int Kind = OO_None + 1; Kind < NUM_OVERLOADED_OPERATORS; ++Kind)
      if (llvm::any_of(
              Around->lookup(
                  Var.getASTContext().DeclarationNames.getCXXOperatorName(
                      static_cast<OverloadedOperatorKind>(Kind))),
              IsBetween))
        return false;
  }
  for (const IdentifierInfo *Word : Spelled)
    for (const DeclContext *Around = Function.getDeclContext(); Around;
         Around = Around->getParent())
      for (const NamedDecl *Found : membersNamed(Around, Word))
        if (Found->getCanonicalDecl() != Var.getCanonicalDecl() &&
            (!Around->Encloses(Var.getDeclContext()) ||
             SM.isBeforeInTranslationUnit(
                 Var.getLocation(), Found->getCanonicalDecl()->getLocation())))
          return false;
  return true;
}

/// Whether everything that \p Member stands for is defined in this file.
static bool isAllHere(const Decl *Member, const MacroLog &Macros,
                      llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  if (!Member || Member->isImplicit() || !Seen.insert(Member).second)
    return Member != nullptr;
  if (const auto *Friend = dyn_cast<FriendDecl>(Member))
    return isAllHere(
        Friend->getFriendType()
            ? Friend->getFriendType()->getType()->getAsCXXRecordDecl()
            : Friend->getFriendDecl(),
        Macros, Seen);
  if (const auto *Function = dyn_cast<FunctionDecl>(Member))
    return Function->isDefined();
  if (const auto *Static = dyn_cast<VarDecl>(Member))
    return Static->hasInit() || Static->getDefinition();
  const auto *Class = dyn_cast<CXXRecordDecl>(Member);
  if (!Class) // Another file could specialize a template.
    return !isa<TemplateDecl>(Member) || isa<TypeAliasTemplateDecl>(Member);
  Class = Class->getDefinition();
  if (!Class || Class->isTemplated())
    return false;
  const SourceManager &SM = Macros.PP.getSourceManager();
  SourceRange Body = SM.getExpansionRange(Class->getSourceRange()).getAsRange();
  for (SourceRange Skipped : Macros.Skipped)
    if (SM.isPointWithin(Skipped.getBegin(), Body.getBegin(), Body.getEnd()))
      return false;
  return llvm::all_of(Class->decls(), [&](const Decl *Inner) {
    return isAllHere(Inner, Macros, Seen);
  });
}

static bool usersAreKnown(const VarDecl &Var, const MacroLog &Macros) {
  const SourceManager &SM = Macros.PP.getSourceManager();
  if (Var.isStaticLocal())
    return true;
  if (!Var.isExternallyVisible())
    return SM.isInMainFile(originOf(&Var)->getLocation());
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  return Var.getAccess() == AS_private &&
         isAllHere(cast<Decl>(Var.getDeclContext()), Macros, Seen);
}

static void flatten(const MacroInfo &Macro, SourceLocation At, Preprocessor &PP,
                    unsigned Depth, std::vector<std::string> &Body) {
  for (const clang::Token &Next : Macro.tokens()) {
    const IdentifierInfo *Word = Next.getIdentifierInfo();
    const MacroInfo *Inner =
        Word ? PP.getMacroDefinitionAtLoc(Word, At).getMacroInfo() : nullptr;
    if (Inner && Inner != &Macro && Depth > 0)
      flatten(*Inner, At, PP, Depth - 1, Body);
    else
      Body.push_back(PP.getSpelling(Next));
  }
}

/// The macros on the lines of a declaration's head and on those just above,
/// where an attribute may stand. The AST does not show one that expands to
/// nothing.
static std::vector<MacroWord> macrosAround(const Places::Extent &Extent,
                                           Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  auto [File, First] = SM.getDecomposedSpellingLoc(Extent.First);
  StringRef Text = SM.getBufferData(File);
  size_t Begin = First;
  for (int Lines = 0; Lines < 3 && Begin > 0; ++Lines)
    Begin = Text.take_front(Begin - 1).rfind('\n') + 1;
  Text = Text.slice(
      Begin, Text.find_first_of(
                 "={;", SM.getDecomposedSpellingLoc(Extent.Name).second));

  SourceLocation At = SM.getExpansionLoc(Extent.Name);
  auto IsWordByte = [](char Byte) { return isAsciiIdentifierContinue(Byte); };
  std::vector<MacroWord> Found;
  while (!(Text = Text.drop_until(IsWordByte)).empty()) {
    StringRef Word = Text.take_while(IsWordByte);
    Text = Text.drop_front(Word.size());
    if (const MacroInfo *Macro =
            PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Word), At)
                .getMacroInfo()) {
      Found.push_back({Word.str(), Macro->isFunctionLike(), {}});
      flatten(*Macro, At, PP, /*Depth=*/4, Found.back().Body);
    }
  }
  return Found;
}

static bool hasMacroNamesake(const VarDecl &Var, Preprocessor &PP) {
  for (const MacroDirective *Directive =
           PP.getLocalMacroDirectiveHistory(Var.getIdentifier());
       Directive; Directive = Directive->getPrevious())
    if (Directive->getMacroInfo() &&
        Directive->getMacroInfo()->isFunctionLike())
      return true;
  return false;
}

/// Whether a header has declared this name of namespace std before \p Var.
static bool followsStd(const VarDecl &Var, StringRef Name) {
  ASTContext &Context = Var.getASTContext();
  for (const NamedDecl *Std :
       Context.getTranslationUnitDecl()->lookup(&Context.Idents.get("std")))
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Std))
      for (const NamedDecl *Found :
           Namespace->lookup(&Context.Idents.get(Name)))
        if (Context.getSourceManager().isBeforeInTranslationUnit(
                Found->getCanonicalDecl()->getLocation(), Var.getLocation()))
          return true;
  return false;
}

static bool survivesRewrite(const Attr &Attribute, const VarDecl &Var) {
  // The static in an inline function is not shared between DLLs.
  if (isa<DLLExportAttr, DLLImportAttr>(Attribute))
    return !Var.isInline() && !Var.isTemplated();
  return isa<AbiTagAttr, AlignedAttr, AlwaysDestroyAttr, DeprecatedAttr,
             InitPriorityAttr, NoDestroyAttr, TLSModelAttr, UnusedAttr,
             VisibilityAttr>(Attribute) ||
         (Attribute.isImplicit() && !isa<AsmLabelAttr, WeakAttr>(Attribute));
}

static void findObjections(const VarDecl &Var, Places &Where,
                           VariableUses &Record) {
  auto Object = [&](Obstacle Kind, StringRef Detail = "") {
    Record.Objections.push_back(
        {Kind, Where.shown(Var.getLocation()), Detail.str()});
  };
  for (const Attr *Attribute : Var.attrs())
    if (!survivesRewrite(*Attribute, Var))
      Object(Obstacle::SymbolAttribute,
             isa<AsmLabelAttr>(Attribute) ? "asm" : Attribute->getSpelling());
  if (Var.isStaticLocal())
    return;
  if (Var.isExternC() || !Var.getASTContext().getLangOpts().CPlusPlus)
    Object(Obstacle::CLinkage);
  if (isa<VarTemplatePartialSpecializationDecl>(Var))
    Object(Obstacle::PartialSpecialization);
  if (Var.isStaticDataMember())
    for (const NamedDecl *Found :
         membersNamed(Var.getDeclContext(), Var.getIdentifier()))
      if (isa<CXXMethodDecl>(Found) && cast<CXXMethodDecl>(Found)->isVirtual())
        Object(Obstacle::NameClash, "a virtual function of a base class");
}

static bool inheritsExport(const VarDecl &Var) {
  const auto *Own = Var.getAttr<VisibilityAttr>();
  if (!Var.isExternallyVisible() || (Own && !Own->isImplicit()))
    return false;
  for (const DeclContext *Around = Var.getDeclContext(); Around;
       Around = Around->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Around))
      if (auto Given =
              Named->getExplicitVisibility(NamedDecl::VisibilityForValue))
        return *Given == DefaultVisibility;
  return false;
}

static void findTraits(const VarDecl &Var, const MacroLog &Macros,
                       VariableUses &Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Var.getDeclContext());
  Record.set(Trait::Member, Class != nullptr);
  Record.set(Trait::Private, Var.getAccess() == AS_private);
  Record.set(Trait::NotPublic, Class && Var.getAccess() != AS_public);
  Record.set(Trait::UsersUnknown, !usersAreKnown(Var, Macros));
  Record.set(Trait::HasFriends, Class && Class->hasFriends());
  Record.set(Trait::Local, Var.isStaticLocal());
  Record.set(Trait::Internal, !Var.isExternallyVisible());
  Record.set(Trait::InUnnamedNamespace, Var.isInAnonymousNamespace());
  Record.set(Trait::Template, Var.getDescribedVarTemplate() != nullptr);
  Record.set(Trait::Templated, Var.isTemplated());
  Record.set(Trait::Specialized, isa<VarTemplateSpecializationDecl>(Var));
  Record.set(Trait::Inline, Var.isInline());
  Record.set(Trait::ThreadLocal, Var.getTLSKind() != VarDecl::TLS_None);
  Record.set(Trait::HasMacroNamesake, hasMacroNamesake(Var, Macros.PP));
  Record.set(Trait::LacksTypeTraits, !followsStd(Var, "remove_reference"));
  Record.set(Trait::LacksPlacementNew, !followsStd(Var, "nothrow"));
  Record.set(Trait::InheritsExport, inheritsExport(Var));
  Record.set(Trait::HidesInlines,
             Var.getASTContext().getLangOpts().InlineVisibilityHidden);
}

static std::vector<std::string> findRedeclared(const VarDecl &Var,
                                               Words Spelled) {
  std::vector<std::string> Names;
  for (const DeclContext *Around = Var.getDeclContext();
       Around && !Around->Encloses(Var.getLexicalDeclContext());
       Around = Around->getParent())
    for (const IdentifierInfo *Word : Spelled)
      for (const NamedDecl *Found : membersNamed(Around, Word))
        if (!Found->isImplicit())
          Names.push_back(Word->getName().str());
  return Names;
}

SourceLocation describeDeclaration(const VarDecl &Var, Words Spelled,
                                   const MacroLog &Macros, Places &Where,
                                   VariableUses &Record) {
  findTraits(Var, Macros, Record);
  findObjections(Var, Where, Record);
  for (const char *Name : LocalNames) {
    const IdentifierInfo *Word = Macros.PP.getIdentifierInfo(Name);
    if (llvm::is_contained(Spelled, Word) || isTaken(Var, Word))
      Record.TakenNames.emplace_back(Name);
  }

  Declaration Found;
  if (Var.isThisDeclarationADefinition() == VarDecl::Definition)
    Found.Defines = {Where.shown(Var.getLocation()), Record.Name};
  Found.InClass = Var.getLexicalDeclContext()->isRecord();
  Found.InFunction = Var.getLexicalDeclContext()->isFunctionOrMethod();
  Found.InHeader = !Where.SM.isInMainFile(Var.getLocation());
  Found.Redeclared = findRedeclared(Var, Spelled);
  std::optional<Places::Extent> Extent = Where.extentOf(
      Var.getInnerLocStart(), Var.getLocation(), Var.getEndLoc());
  Found.Name =
      Extent ? Where.site(Extent->Name) : Where.shown(Var.getLocation());
  if (Extent) {
    Found.NameLast = Where.site(Extent->NameLast).Offset;
    Found.First = Where.site(Extent->First).Offset;
    Found.Last = Where.site(Extent->Last).Offset;
    Found.Macros = macrosAround(*Extent, Macros.PP);
  } else {
    Record.Objections.push_back({Obstacle::UnusualDeclaration, Found.Name, ""});
  }
  Record.Declarations.push_back(std::move(Found));
  return Extent ? Extent->NameLast : SourceLocation();
}

} // namespace firstuse::accessor
