//===- PreferLoadedCopy.cpp - Try the loaded copy first -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The call stays where it is, with its flags, its search path and its errors.
// Only the name changes, and only if a copy is loaded. The helper that does so
// and its place depend on the file alone, so that all fixes there share it.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/PreferLoadedCopy.h"
#include "checks/extract/Dlopen.h"
#include "checks/fix/local/LoadHelper.h"
#include "checks/fix/local/ParsedText.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace firstuse {
namespace {

using accessor::SourceFile;
using Word = accessor::Token;

class CallFinder : public RecursiveASTVisitor<CallFinder> {
public:
  CallFinder(ParsedText &Text, const Location &Where)
      : Text(Text), Where(Where) {}

  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-*)
  bool shouldVisitTemplateInstantiations() const { return true; }
  // Clang's own traversal asserts on an instance of a member variable template.
  bool
  TraverseVarTemplateSpecializationDecl(VarTemplateSpecializationDecl *Node) {
    return TraverseVarDecl(Node);
  }
  bool VisitCallExpr(const CallExpr *Call) {
    std::optional<Loader> Function = loaderOf(*Call);
    if (Function && Function->Kind == LoaderKind::Open &&
        Text.locate(loaderLocation(*Call)) == Where)
      Found.push_back(Call);
    return true;
  }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-*)

  /// A macro or a template may make several calls of one.
  std::vector<const CallExpr *> Found;

private:
  ParsedText &Text;
  const Location &Where;
};

/// The end of the last line, among the includes, that every one of \p Calls can
/// see. Zero if there is none.
unsigned placeForHelper(const SourceFile &File, ArrayRef<const Word *> Calls) {
  unsigned Place = 0;
  bool SeenInclude = false, OwesInclude = false;
  const Word *Code = nullptr;
  for (const Word &Last : File.tokensIn(0, Calls.front()->Offset)) {
    const Word &Next = *(&Last + 1);
    if (!*Last.Hash)
      Code = &Last;
    if (!*Last.Hash || !Next.StartsLine ||
        (Code && (*Code->Parent || !Code->is(";", "}"))))
      continue;
    bool IsInclude = Last.Hash->Next->is("include");
    OwesInclude |= IsInclude;
    unsigned End = File.lineEnd(Last.End);
    StringRef Rest = File.text().slice(Last.End, End);
    if ((SeenInclude && !OwesInclude) ||
        (Rest.contains("/*") && !Rest.contains("*/")) ||
        llvm::any_of(Calls, [&](const Word *Call) {
          return !File.branchHolds(Next.Branch, Call->Branch);
        }))
      continue;
    Place = File.text().find('\n', End) + 1;
    SeenInclude |= OwesInclude;
    OwesInclude = false;
  }
  return Place;
}

/// Whether more of the functions that a file defines are in camelCase than in
/// snake_case.
bool usesCamelCase(const SourceFile &File) {
  int Balance = 0;
  for (const Word &Name : File.tokens())
    if (Name.isName() && Name.Next->is("(") && !*Name.Hash &&
        Name.Next->skip()->is("{", "const", "noexcept"))
      Balance += Name.Text.contains('_')
                     ? -1
                     : llvm::any_of(Name.Text.drop_front(), llvm::isUpper);
  return Balance > 0;
}

class Preferrer {
public:
  Preferrer(ASTContext &Context, ParsedText &Text, const LoadedCopyFix &Fix,
            const Word &Callee)
      : Context(Context), Text(Text), Callee(Callee), File(*Callee.File),
        Fix(Fix) {}

  Proposal propose(ArrayRef<const CallExpr *> Calls) {
    for (const CallExpr *Call : Calls)
      if (Call->getDirectCallee()->getName().starts_with("dl"))
        changeName(*Call);
      else
        changeCallee();
    if (Result.Refused)
      Result.Edits.clear();
    llvm::sort(Result.Edits);
    Result.Edits.erase(llvm::unique(Result.Edits), Result.Edits.end());
    return std::move(Result);
  }

private:
  void refuse(Obstacle Kind) {
    Result.Refused = firstuse::refuse(Kind, std::nullopt);
  }

  /// In the file, or else in the body of the macro that makes the call.
  ArrayRef<Word> tokensOf(const Expr &Argument, const CallExpr &Call) {
    ArrayRef<Word> Written = Text.tokens(Argument.getSourceRange());
    if (!Written.empty())
      return Written;
    const Word *Name = Text.token(
        Context.getSourceManager().getSpellingLoc(loaderLocation(Call)));
    const Word *Begin = Name->Next->Next, *End = Begin;
    if (!Name->is("dlopen") || !Name->Next->is("(") || !*Name->macro())
      return {};
    while (*End && !End->is(","))
      End = End->skip();
    // Other expansions may be for other libraries.
    if (!*End || std::any_of(Begin, End, [](const Word &Next) {
          return accessor::isMacroParameter(&Next);
        }))
      return {};
    return {Begin, End};
  }

  void changeName(const CallExpr &Call) {
    Loader Function = *loaderOf(Call);
    Expr::EvalResult Namespace;
    if (Function.Name > 0 &&
        (!Call.getArg(0)->EvaluateAsInt(Namespace, Context) ||
         !Namespace.Val.getInt().isZero()))
      return refuse(Obstacle::OwnNamespace);
    ArrayRef<Word> Name = tokensOf(*Call.getArg(Function.Name), Call);
    if (Name.empty() || Name.front().File != &File)
      return refuse(Obstacle::NameFromMacro);
    // The helper may include <stdlib.h> only if that brings no new macro.
    if (!Fix.Overrides.empty() &&
        !Context.Idents.get("EXIT_FAILURE").hadMacroDefinition())
      return refuse(Obstacle::NeedsStdlib);
    std::string Helper = addHelper(
        [](StringRef Loader) {
          return Loader == "dlopen" || Loader == "dlmopen";
        },
        [&](const HelperStyle &Style) { return dlopenHelper(Style, Fix); });
    Result.Edits.push_back(insertion(File, Name.front().Offset, Helper + "("));
    Result.Edits.push_back(insertion(File, Name.back().End, ")"));
  }

  /// With a bare name, the flags that go with a path would be an error.
  void changeCallee() {
    if (!Callee.Text.starts_with("LoadLibrary") || !Fix.Overrides.empty() ||
        !Fix.Paths.empty() || !Fix.Libraries.empty())
      return refuse(Obstacle::SharedLoadLibrary);
    std::string Helper =
        addHelper([&](StringRef Loader) { return Loader == Callee.Text; },
                  [&](const HelperStyle &Style) {
                    return windowsHelper(Style, Callee.Text);
                  });
    Result.Edits.push_back(
        {File.path(), Callee.Offset, Callee.End - Callee.Offset, Helper});
  }

  /// A header that does not show it is C++ may be read as C too.
  bool isCxx() const {
    return Context.getLangOpts().CPlusPlus &&
           (llvm::sys::path::extension(File.path()) != ".h" ||
            (!File.text().contains("__cplusplus") &&
             llvm::any_of(File.tokens(), [](const Word &Next) {
               return Next.is("::", "namespace", "class", "template",
                              "nullptr");
             })));
  }

  /// Returns the name of the function to call.
  std::string
  addHelper(llvm::function_ref<bool(StringRef)> IsLoader,
            llvm::function_ref<LoadHelper(const HelperStyle &)> Write) {
    std::vector<const Word *> Calls;
    for (const Word &Next : File.tokens())
      if (&Next == &Callee || (IsLoader(Next.Text) && !*Next.Hash))
        Calls.push_back(&Next);
    unsigned Place = placeForHelper(File, Calls);
    unsigned Branch = File.tokensIn(Place, Callee.End).front().Branch;

    HelperStyle Style;
    Style.IsCxx = isCxx();
    Style.InHeader = !accessor::isMainFileName(File.path());
    Style.CamelCase = usesCamelCase(File);
    Style.MaybeUnused = llvm::any_of(
        Calls, [&](const Word *Call) { return Call->Branch != Branch; });
    // Two headers with a helper each may meet in one file, and two sources in a
    // unity build.
    std::string Own = llvm::convertToSnakeFromCamelCase(Fix.FileLabel);
    llvm::erase_if(
        Own, [](char Next) { return !llvm::isAlnum(Next) && Next != '_'; });
    Own = StringRef(Own).ltrim("0123456789_").str();
    Own = (Own.empty() ? "own" : Own) + "_";
    for (Style.Prefix = Fix.FileLabel.empty() ? "" : Own;;
         Style.Prefix += Own) {
      LoadHelper Helper = Write(Style);
      if (isInFile(Helper))
        return Helper.Names.back();
      if (llvm::any_of(Helper.Names, [&](StringRef Name) {
            return Context.Idents.find(Name) != Context.Idents.end() ||
                   File.text().contains(Name);
          }))
        continue;
      if (!File.text().substr(Place).ltrim('\r').starts_with("\n"))
        Helper.Text += "\n";
      Result.Edits.push_back(insertion(File, Place, Helper.Text));
      return Helper.Names.back();
    }
  }

  /// Whether an earlier fix has left the same helper, however it is laid out.
  bool isInFile(const LoadHelper &Helper) const {
    SourceFile Wanted("", Helper.Text);
    ArrayRef<Word> Before = File.tokensIn(0, Callee.Offset);
    return std::search(Before.begin(), Before.end(), Wanted.tokens().begin(),
                       Wanted.tokens().end(), [](const Word &A, const Word &B) {
                         return A.Text == B.Text;
                       }) != Before.end();
  }

  ASTContext &Context;
  ParsedText &Text;
  const Word &Callee;
  const SourceFile &File;
  const LoadedCopyFix &Fix;
  Proposal Result;
};

} // namespace

Proposal proposeLoadedCopy(ASTContext &Context, const Location &Call,
                           const LoadedCopyFix &Fix) {
  ParsedText Text(Context);
  CallFinder Calls(Text, Call);
  Calls.TraverseAST(Context);
  if (Calls.Found.empty())
    return {};
  const Word &Callee = *Text.token(loaderLocation(*Calls.Found.front()));
  return Preferrer(Context, Text, Fix, Callee).propose(Calls.Found);
}

} // namespace firstuse
