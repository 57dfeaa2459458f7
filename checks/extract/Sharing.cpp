//===- Sharing.cpp - What decides a static's copies -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Sharing.h"
#include "checks/extract/Visibility.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ODRHash.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"

using namespace clang;

namespace firstuse {

/// Whether the code allocates, itself or within \p Depth calls.
static bool allocates(const Stmt *Code, Names &Symbols, unsigned Depth) {
  if (!Code)
    return false;
  if (isa<CXXNewExpr>(Code))
    return true;
  // What a function keeps in a static is that static's, and not its caller's.
  if (const auto *Declares = dyn_cast<DeclStmt>(Code))
    if (const auto *Local = dyn_cast<VarDecl>(*Declares->decl_begin());
        Local && Local->hasGlobalStorage())
      return false;
  if (const auto *Call = dyn_cast<CallExpr>(Code)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return false;
    if (!Symbols.isLibrary(*Callee))
      return Depth > 0 && allocates(Callee->getBody(), Symbols, Depth - 1);
    StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
    if (Name.starts_with("make_") || Name.ends_with("alloc"))
      return true;
  }
  return llvm::any_of(Code->children(), [&](const Stmt *Child) {
    return allocates(Child, Symbols, Depth);
  });
}

static bool ownsMemory(const VarDecl &Variable, Names &Symbols) {
  const Expr *Init = Variable.getInit();
  if (!Init || Variable.isConstexpr() ||
      Variable.getType()->isArithmeticType() ||
      Variable.getType()->isArrayType())
    return false;
  // A copy, or an object that is given something to change, is only a handle.
  if (const auto *Construct =
          dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit()))
    if (!Variable.getType().isConstQualified() &&
        llvm::all_of(Construct->arguments(), [](const Expr *Argument) {
          QualType Type = Argument->getType();
          return Type->isArithmeticType() || Type->isEnumeralType() ||
                 isa<StringLiteral>(Argument->IgnoreUnlessSpelledInSource());
        }))
      return true;
  return allocates(Init, Symbols, /*Depth=*/1);
}

static bool synchronizes(QualType Type, Extraction &Unit) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (const auto *Alias = Element->getAs<TypedefType>())
    if (StringRef Name = Alias->getDecl()->getName();
        Name == "pthread_once_t" || Unit.Known.Locks.contains(Name))
      return true;
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class)
    return false;
  if (Unit.Symbols.isLibrary(*Class))
    return Class->getName() == "once_flag" || findMember(*Class, "unlock") ||
           findMember(*Class, "Unlock");
  return llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
    return synchronizes(Field->getType(), Unit);
  });
}

/// The outermost function around a local static, or else the variable.
static const DeclaratorDecl &ownerOf(const VarDecl &Variable) {
  const DeclaratorDecl *Owner = &Variable;
  for (const DeclContext *Around = Variable.getDeclContext(); Around;
       Around = Around->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Around))
      Owner = Function;
  return *Owner;
}

/// Whether a member would be defined twice if its class had linkage.
static bool isDefinedApart(const Decl *Member) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Member))
    return Method->isUserProvided() && !Method->isInlined() &&
           !Method->isPureVirtual();
  const auto *Variable = dyn_cast<VarDecl>(Member);
  return Variable && !Variable->isInline();
}

static void addLocalType(Extraction &Unit, const TagDecl &Tag,
                         llvm::SmallPtrSetImpl<const TagDecl *> &Seen,
                         Sharing &Facts) {
  if (Tag.isExternallyVisible() || !Seen.insert(&Tag).second)
    return;
  auto Add = [&](const TagDecl &Other) {
    addLocalType(Unit, Other, Seen, Facts);
  };
  const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
  if (Special && Special->getSpecializedTemplate()->isExternallyVisible()) {
    for (QualType Argument : typeArguments(*Special))
      forEachTag(Argument, Add);
    return;
  }
  std::optional<Point> Where = Unit.Files.point(Tag.getLocation());
  if (const auto *Outer = dyn_cast<TagDecl>(Tag.getDeclContext()))
    Add(*Outer);
  else if (Where && Tag.getIdentifier() && !Special &&
           Tag.isCompleteDefinition() && !Tag.getPreviousDecl())
    Facts.LocalTypes.push_back(*Where);
  else
    Facts.HasLocalType = true;
  const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
  if (!Class || !Class->hasDefinition())
    return;
  Facts.HasLocalType |= llvm::any_of(Class->decls(), isDefinedApart);
  for (const CXXBaseSpecifier &Base : Class->bases())
    forEachTag(Base.getType(), Add);
  for (const FieldDecl *Field : Class->fields())
    forEachTag(Field->getType(), Add);
}

/// The first token of a declaration, if the macro that declares it spells that.
static SourceLocation startInMacro(const DeclaratorDecl &Written) {
  const SourceManager &Sources = Written.getASTContext().getSourceManager();
  SourceLocation Start = Written.getInnerLocStart();
  if (!Sources.isMacroBodyExpansion(Start))
    return {};
  for (SourceLocation Name = Written.getLocation(); Name.isMacroID();
       Name = Sources.getImmediateExpansionRange(Name).getBegin())
    if (Sources.getFileID(Name) == Sources.getFileID(Start))
      return Sources.getSpellingLoc(Start);
  return {};
}

static void describeOwner(Extraction &Unit, const DeclaratorDecl &Owner,
                          Sharing &Facts) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Owner)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if (Method && Method->getParent()->isLambda())
      return;
    Facts.Function = Unit.Symbols.function(*Function);
    Facts.InlineHidden = Function->getVisibility() == HiddenVisibility;
    Facts.IsVirtual = Method && Method->isVirtual();
    if (Function->getDeclaredReturnType()->getContainedAutoType())
      Facts.DeducedResult = Unit.Symbols.spell(Function->getReturnType());
  }
  // The chain of declarations starts at the one that it is asked of.
  for (const Decl *Written : patternOf(Owner).redecls())
    if (std::optional<Point> Where = Unit.Files.point(Written->getLocation()))
      Facts.Declarations.push_back(*Where);
  Facts.StartInMacro = Unit.Files.point(startInMacro(Owner));
  Facts.HasCLinkage = !Unit.Context.getLangOpts().CPlusPlus ||
                      Owner.getLexicalDeclContext()->isExternCContext();
  for (const DeclContext *Around = Owner.getDeclContext(); Around;
       Around = Around->getParent())
    Facts.InInlineNamespace |= Around->isInlineNamespace();
  llvm::SmallPtrSet<const TagDecl *, 4> Seen;
  auto Add = [&](const TagDecl &Tag) { addLocalType(Unit, Tag, Seen, Facts); };
  forEachTag(Owner.getType(), Add);
  if (const auto *Class = dyn_cast<TagDecl>(Owner.getDeclContext()))
    Add(*Class);
}

static const Stmt *codeOf(const ValueDecl &Named) {
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  return Variable ? Variable->getInit() : Named.getBody();
}

/// Whether the code leads to a name that the source file defines for itself.
/// \p Seen gets the internal names on the way.
static bool usesSourceName(const Stmt *Code,
                           llvm::SetVector<const ValueDecl *> &Seen) {
  if (!Code)
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code)) {
    const ValueDecl *Named = Name->getDecl();
    if (Named->isExternallyVisible() || !Seen.insert(Named))
      return false;
    const SourceManager &Sources = Named->getASTContext().getSourceManager();
    return llvm::any_of(Named->redecls(),
                        [&](const Decl *Each) {
                          return Sources.isInMainFile(Each->getLocation());
                        }) ||
           usesSourceName(codeOf(*Named), Seen);
  }
  return llvm::any_of(Code->children(), [&](const Stmt *Child) {
    return usesSourceName(Child, Seen);
  });
}

static void forEachExpr(const Stmt *Code,
                        llvm::function_ref<void(const Expr &)> Visit) {
  for (SmallVector<const Stmt *> Pending{Code}; !Pending.empty();)
    if (const Stmt *Next = Pending.pop_back_val()) {
      if (!isa<PredefinedExpr>(Next))
        llvm::append_range(Pending, Next->children());
      if (const auto *Value = dyn_cast<Expr>(Next);
          Value && !Value->getType().isNull())
        Visit(*Value);
    }
}

/// A variable counts by its name alone, since it may become an accessor.
static std::vector<std::uint32_t> referentsOf(const Stmt *Code,
                                              const ASTContext &Context) {
  std::vector<std::uint32_t> All;
  forEachExpr(Code, [&](const Expr &Next) {
    std::string Text;
    // What __LINE__ and __FILE__ give is bound to change.
    const SourceManager &Sources = Context.getSourceManager();
    if (Sources.isWrittenInScratchSpace(
            Sources.getSpellingLoc(Next.getExprLoc())))
      return;
    if (Expr::EvalResult Number;
        isa<IntegerLiteral, UnaryExprOrTypeTraitExpr>(Next) &&
        !Next.isValueDependent() && Next.EvaluateAsInt(Number, Context))
      Text = llvm::toString(Number.Val.getInt(), 10);
    if (const auto *Literal = dyn_cast<StringLiteral>(&Next))
      Text = Literal->getBytes();
    if (isa<ExplicitCastExpr>(Next) && Next.getType()->isArithmeticType())
      Text = Next.getType().getCanonicalType().getAsString();
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Next);
        Name && !Name->getDecl()->getParentFunctionOrMethod() &&
        !Name->getDecl()->isInAnonymousNamespace()) {
      Text = Name->getDecl()->getQualifiedNameAsString();
      if (const FunctionDecl *Callee = Name->getDecl()->getAsFunction())
        for (const ParmVarDecl *Parameter : Callee->parameters())
          Text += Parameter->getType().getCanonicalType().getAsString();
    }
    // A lambda or an unnamed type is printed with its place.
    if (!Text.empty() && !StringRef(Text).contains(" at ") &&
        !StringRef(Text).contains("(anonymous"))
      All.push_back(llvm::djbHash(Text));
  });
  llvm::sort(All);
  return All;
}

/// An alias may stand for another type in each file.
static void hashCode(const Stmt *Code, ODRHash &Hash) {
  if (Code)
    Hash.AddStmt(Code);
  forEachExpr(Code, [&](const Expr &Next) {
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Next);
    Hash.AddQualType(
        (Size ? Size->getTypeOfArgument() : Next.getType()).getCanonicalType());
  });
}

static unsigned hashDefinition(const VarDecl &Definition,
                               const DeclaratorDecl &Owner) {
  ODRHash Hash;
  Hash.AddQualType(Definition.getType().getCanonicalType());
  const Stmt *Code = codeOf(Owner);
  hashCode(Code, Hash);
  // A class that leaves its unnamed namespace takes its methods along.
  if (const CXXRecordDecl *Class = Definition.getType()->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && !Class->isExternallyVisible())
    for (const CXXMethodDecl *Method : Class->methods())
      if (Method->isUserProvided() && !Method->isTemplateInstantiation())
        hashCode(Method->getBody(), Hash);
  llvm::SetVector<const ValueDecl *> Helpers;
  if (usesSourceName(Code, Helpers)) {
    const SourceManager &Sources = Owner.getASTContext().getSourceManager();
    return Hash.CalculateHash() ^
           llvm::djbHash(Sources.getFileEntryRefForID(Sources.getMainFileID())
                             ->getName());
  }
  for (const ValueDecl *Helper : Helpers)
    hashCode(codeOf(*Helper), Hash);
  return Hash.CalculateHash();
}

Sharing describeSharing(Extraction &Unit, const VarDecl &Definition) {
  Sharing Facts;
  const CXXRecordDecl *Class =
      Definition.getType().getNonReferenceType()->getAsCXXRecordDecl();
  Facts.Stateless = Class && Class->hasDefinition() && Class->isEmpty();
  Facts.OwnsMemory = ownsMemory(Definition, Unit.Symbols);
  QualType Pointee = Definition.getType()->getPointeeType();
  Facts.Synchronizes = synchronizes(
      Facts.OwnsMemory && !Pointee.isNull() ? Pointee : Definition.getType(),
      Unit);
  Facts.OnWindows = Unit.Context.getTargetInfo().getTriple().isOSWindows();

  const DeclaratorDecl &Owner = ownerOf(Definition);
  const NamedDecl &Written = patternOf(Owner);
  std::optional<Point> Where =
      Unit.Files.point(patternOf(Definition).getLocation());
  if (!Where || Definition.isConstexpr())
    return Facts;
  // A definition in a source may be one that a fix has moved there.
  if (!Unit.Facts.isInSource(*Where) || Owner.getPreviousDecl())
    Facts.Referents = referentsOf(codeOf(Owner), Unit.Context);
  if (Unit.Facts.isInSource(*Where))
    return Facts;
  Facts.PerFile = !Written.isExternallyVisible();
  Facts.SaysInline = Definition.isInlineSpecified();
  if (Facts.PerFile)
    Facts.DefinitionHash = hashDefinition(Definition, Owner);
  describeVisibility(Unit, Definition, Owner, Facts);
  describeOwner(Unit, Owner, Facts);
  return Facts;
}

} // namespace firstuse
