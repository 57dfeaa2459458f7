//===- Constant.cpp - Initialization at compile time ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The keyword makes the compiler prove that nothing is left to do at load, and
// keeps it so. The variable's type stays as it is.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/Constant.h"
#include "checks/fix/local/ParsedText.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

using namespace clang;
using Word = firstuse::accessor::Token;

namespace firstuse {
namespace {

/// To mark more would not be a small cure.
constexpr size_t MaxFunctions = 4;

class ConstantWriter {
public:
  explicit ConstantWriter(ASTContext &Context)
      : Context(Context), Language(Context.getLangOpts()), Text(Context) {}

  const VarDecl *find(const DeclContext &Scope, const VariableKey &Key);
  /// Returns false if the variable cannot be shown to be constant.
  bool write(const VarDecl &Var, Proposal &Offer);

private:
  bool mayEvaluate(const Stmt *Code);
  bool mayCall(const FunctionDecl *Callee);
  bool isSameEverywhere(ArrayRef<Word> Code);
  /// Empty unless the declaration is spelled out, and declares nothing else.
  ArrayRef<Word> tokensOf(const DeclaratorDecl &Declared);

  ASTContext &Context;
  const LangOptions &Language;
  ParsedText Text;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Seen;
  /// Those that must become constexpr.
  SmallVector<const FunctionDecl *> Functions;
  std::set<StringRef> SteadyNames;
};

} // namespace

const VarDecl *ConstantWriter::find(const DeclContext &Scope,
                                    const VariableKey &Key) {
  for (const Decl *Next : Scope.decls()) {
    if (const auto *Var = dyn_cast<VarDecl>(Next);
        Var && Var->getInit() && Var->getIdentifier() &&
        Var->getName() == Key.Name &&
        Text.locate(Var->getLocation()) == Key.Definition)
      return Var;
    if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Next))
      if (const VarDecl *Found = find(*cast<DeclContext>(Next), Key))
        return Found;
  }
  return nullptr;
}

bool ConstantWriter::mayCall(const FunctionDecl *Callee) {
  if (!Callee)
    return false;
  if (Callee->isConstexpr() || Callee->isTrivial() || Callee->isNoReturn() ||
      Callee->getBuiltinID())
    return true;
  if (!Callee->isDefined(Callee))
    return false;
  if (!Seen.insert(Callee).second)
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!Callee->isDefaulted()) {
    // The keyword makes it inline, and in C++11 makes a method const.
    if (Functions.size() == MaxFunctions || Callee->isTemplateInstantiation() ||
        (!Callee->isInlined() && Callee->isExternallyVisible()) ||
        Callee->getPreviousDecl() ||
        (Method && (Method->isVirtual() || Method->getParent()->isLambda() ||
                    (!Language.CPlusPlus14 && Method->isInstance() &&
                     !Method->isConst() && !isa<CXXConstructorDecl>(Method)))))
      return false;
    Functions.push_back(Callee);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (!mayEvaluate(Member->getInit()))
        return false;
  return mayEvaluate(Callee->getBody());
}

/// This only spares a parse where there is no hope. The compiler has the proof.
bool ConstantWriter::mayEvaluate(const Stmt *Code) {
  if (!Code)
    return true;
  if (isa<CXXNewExpr, CXXReinterpretCastExpr, AsmStmt>(Code))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code))
    if (const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
        Var && Var->hasGlobalStorage() &&
        !Var->isUsableInConstantExpressions(Context))
      return false;
  if (const auto *Call = dyn_cast<CallExpr>(Code)) {
    // Only some compilers fold a call of the C library.
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!mayCall(Callee) || (Callee->isExternC() && !Callee->isNoReturn() &&
                             !Callee->getName().starts_with("__builtin")))
      return false;
  }
  if (const auto *Call = dyn_cast<CXXConstructExpr>(Code);
      Call && !mayCall(Call->getConstructor()))
    return false;
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Code))
    return mayEvaluate(Argument->getExpr());
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(Code))
    return mayEvaluate(Member->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Code);
      List && !mayEvaluate(List->getArrayFiller()))
    return false;
  return llvm::all_of(Code->children(),
                      [&](const Stmt *Child) { return mayEvaluate(Child); });
}

/// Another configuration may give a name a meaning that is no constant.
bool ConstantWriter::isSameEverywhere(ArrayRef<Word> Code) {
  return llvm::all_of(Code, [&](const Word &Next) {
    if (Next.Hash != Code.front().Hash && *Next.Hash)
      return false;
    if (!Next.isName() || accessor::isDeclared(&Next) ||
        !SteadyNames.insert(Next.Text).second)
      return true;
    std::vector<const Word *> Others = Text.occurrences(Next.Text);
    // A macro that the project does not define is a flag's, or a library's.
    if (Context.Idents.get(Next.Text).hadMacroDefinition() &&
        llvm::none_of(
            Others, [](const Word *Other) { return Other->macro() == Other; }))
      return Next.is("NULL", "assert") || Next.Text.ends_with("_MAX") ||
             Next.Text.ends_with("_MIN");
    return llvm::all_of(Others, [&](const Word *Other) {
      bool IsMacro = Other->macro() == Other;
      bool IsGlobal = !IsMacro && !*Other->Hash &&
                      !accessor::localScopeEnd(Other) &&
                      (accessor::isDeclared(Other) ||
                       Other->Prev->is("using", "class", "struct"));
      if (!IsMacro && !IsGlobal)
        return true;
      if (Other->File->isConditional(Other->Branch))
        return false;
      // So may what the macro, the constant or the class is made of.
      const Word *Last = Other;
      while (*Last->Next && !Last->is(";", "}"))
        Last = Last->opens() && *Last->Partner ? Last->Partner : Last->Next;
      return Other->Next->is("(") && !IsMacro
                 ? true
                 : isSameEverywhere({Other, Last + 1});
    });
  });
}

ArrayRef<Word> ConstantWriter::tokensOf(const DeclaratorDecl &Declared) {
  if (Declared.getBeginLoc().isMacroID() ||
      Declared.getLocation().isMacroID() ||
      Context.getSourceManager().isInSystemHeader(Declared.getLocation()))
    return {};
  ArrayRef<Word> All = Text.tokens(Declared.getSourceRange());
  if (All.empty() ||
      (isa<VarDecl>(Declared) &&
       (!All.back().Next->is(";") || llvm::any_of(All, [&](const Word &Next) {
         return Next.is(",") && Next.Next == Text.token(Declared.getLocation());
       }))))
    return {};
  // Some configuration may have the keyword already, by a macro or an #if.
  const Word *Before = All.front().Prev;
  if (Before->is("constexpr", "constinit") ||
      (Before->isName() && !isSameEverywhere(*Before)))
    return {};
  return isSameEverywhere(All) ? All : ArrayRef<Word>();
}

/// The first token after a storage class. An edit replaces it, so that it is
/// seen to overlap any other rewrite of the declaration.
static const Word *placeOfKeyword(ArrayRef<Word> Declaration) {
  const Word *At = Declaration.begin();
  while (At->is("static", "extern", "inline", "friend", "explicit") &&
         !At->Next->is("("))
    At = At->Next;
  return At;
}

static Edit replacement(const Word *Old, const Twine &New) {
  return {Old->File->path(), Old->Offset, Old->End - Old->Offset, New.str()};
}

bool ConstantWriter::write(const VarDecl &Var, Proposal &Offer) {
  QualType Type = Var.getType();
  if (!Language.CPlusPlus11 || Var.isTemplated() || Type->isReferenceType() ||
      Var.hasAttr<InitPriorityAttr>() || !mayEvaluate(Var.getInit()) ||
      (Functions.empty() && !Var.hasConstantInitialization()))
    return false;
  // Outside its class, `constexpr` would make a member inline.
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  // A library's class may be constant in only one of its modes.
  if (Class && !Class->hasTrivialDestructor())
    return false;
  bool IsConstexpr = Type.isConstant(Context) && !Type.isVolatileQualified() &&
                     !Var.isOutOfLine() &&
                     (!Class || !Class->hasMutableFields());
  ArrayRef<Word> Own = tokensOf(Var);
  if (Own.empty() || (!IsConstexpr && !Language.CPlusPlus20) ||
      Own.front().Next->Kind == accessor::TokenKind::String)
    return false;
  const Word *At = placeOfKeyword(Own);
  bool ReplacesConst = IsConstexpr && At->is("const") &&
                       !Type->getBaseElementTypeUnsafe()->isPointerType() &&
                       !Type->getBaseElementTypeUnsafe()->isMemberPointerType();
  Offer.Edits.push_back(replacement(
      At,
      ReplacesConst
          ? "constexpr"
          : ((IsConstexpr ? "constexpr " : "constinit ") + At->Text).str()));
  for (const FunctionDecl *Function : Functions) {
    ArrayRef<Word> Theirs = tokensOf(*Function);
    if (Theirs.empty())
      return false;
    At = placeOfKeyword(Theirs);
    Offer.Edits.push_back(replacement(At, "constexpr " + At->Text));
  }
  Offer.Relies.assign(SteadyNames.begin(), SteadyNames.end());
  for (const FunctionDecl *Function : Functions)
    Offer.Relies.push_back(Function->getNameAsString());
  // Only a parse of the new text shows that the functions can be evaluated.
  Offer.NeedsOtherFiles =
      !Functions.empty() ||
      !Context.getSourceManager().isInMainFile(Var.getLocation());
  return true;
}

Proposal proposeConstant(ASTContext &Context, const VariableKey &Key) {
  ConstantWriter Writer(Context);
  Proposal Offer;
  if (const VarDecl *Var = Writer.find(*Context.getTranslationUnitDecl(), Key);
      Var && !Writer.write(*Var, Offer))
    return {{}, refuse(Obstacle::NeedsLargerCure, std::nullopt)};
  return Offer;
}

} // namespace firstuse
