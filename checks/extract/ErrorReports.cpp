//===- ErrorReports.cpp - Errors that do not unwind -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/ErrorReports.h"
#include "checks/extract/Arguments.h"
#include "checks/extract/FlowLayout.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace firstuse {

/// The enumerator or integer constant that the value is, if \p Names has it.
static const ValueDecl *constantAmong(const NameSet &Names, const Expr *Value) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Value ? Value->IgnoreParenCasts() : nullptr);
  if (!Name || !Name->getDecl()->getIdentifier())
    return nullptr;
  const ValueDecl *Named = Name->getDecl();
  const auto *Variable = dyn_cast<VarDecl>(Named);
  bool IsConstant = isa<EnumConstantDecl>(Named) ||
                    (Variable && Variable->hasGlobalStorage() &&
                     Variable->getType().isConstQualified() &&
                     Variable->getType()->isIntegralOrEnumerationType());
  return IsConstant && Names.contains(Named->getName()) ? Named : nullptr;
}

/// An enumeration that also has a level for debugging holds no error codes.
static bool isErrorCode(const Expr *Value, const Catalogue &Known) {
  const ValueDecl *Code = constantAmong(Known.ErrorCodes, Value);
  const auto *Enum =
      Code ? dyn_cast<EnumDecl>(Code->getDeclContext()) : nullptr;
  return Code &&
         !(Enum && Known.ErrorSeverities.contains(Code->getName()) &&
           llvm::any_of(Enum->enumerators(), [](const NamedDecl *Other) {
             return Other->getName().ends_with_insensitive("debug") ||
                    Other->getName().ends_with_insensitive("info");
           }));
}

static StringRef calleeName(const Stmt &Node) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

/// If a call or a temporary logs an error, its severity or else its function.
static const ValueDecl *loggedError(const Stmt &Node, const Catalogue &Known) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  // A call with a result may only ask whether the severity is on.
  if (Call ? !Call->getType()->isVoidType()
           : !isa<CXXTemporaryObjectExpr>(Node))
    return nullptr;
  for (const Stmt *Argument : Node.children())
    if (const ValueDecl *Severity = constantAmong(
            Known.ErrorSeverities, dyn_cast_or_null<Expr>(Argument)))
      return !Call || Known.Loggers.contains(calleeName(Node)) ? Severity
                                                               : nullptr;
  if (!Call)
    return nullptr;
  bool Logs = Known.ErrorLoggers.contains(calleeName(Node)) ||
              (Known.Warners.contains(calleeName(Node)) &&
               llvm::any_of(Call->arguments(),
                            [](const Expr *Given) { return isText(*Given); }));
  return Logs ? Call->getDirectCallee() : nullptr;
}

static const Stmt *statementOf(const CFGElement &Element) {
  std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>();
  return Statement ? Statement->getStmt() : nullptr;
}

/// Whether it is a call, or the use of a static.
static bool isWork(const CFGElement &Element) {
  const Stmt *Node = statementOf(Element);
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Node);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return isa_and_nonnull<CallExpr, CXXConstructExpr>(Node) ||
         (Variable && Variable->hasGlobalStorage() && !Name->isNonOdrUse());
}

static bool contains(const Stmt *Whole, const Stmt *Part) {
  return Whole == Part ||
         (Whole && llvm::any_of(Whole->children(), [&](const Stmt *Child) {
            return contains(Child, Part);
          }));
}

/// Whether the block has done work of its own before the element.
static bool hasWorked(const CFGBlock &Block, size_t Element) {
  return std::any_of(
      Block.begin(), Block.begin() + Element, [&](const CFGElement &Earlier) {
        return isWork(Earlier) &&
               !contains(statementOf(Block[Element]), statementOf(Earlier));
      });
}

/// Whether the branch goes on with work of its own after the element, as one
/// does that warns and then takes a default.
static bool goesOn(const CFGBlock &Block, size_t Element) {
  auto CountReached = [](auto Edges) {
    return llvm::count_if(Edges, [](const CFGBlock *Other) {
      // The way back in `do {} while (0)` has a block that nothing reaches.
      return Other && llvm::any_of(Other->preds(), [](const CFGBlock *Before) {
               return Before;
             });
    });
  };
  for (const CFGBlock *Here = &Block;; Element = 0) {
    if (llvm::any_of(llvm::drop_begin(*Here, Element), isWork) ||
        CountReached(Here->succs()) > 1)
      return true;
    const auto *Next = llvm::find_if(
        Here->succs(), [](const CFGBlock *Other) { return Other; });
    if (Next == Here->succ_end() || *Next == &Block ||
        CountReached((*Next)->preds()) != 1)
      return false;
    Here = *Next;
  }
}

static bool mentions(const Stmt *Code, const ValueDecl &Wanted) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Code))
    return Name->getDecl() == &Wanted;
  return Code && llvm::any_of(Code->children(), [&](const Stmt *Child) {
           return mentions(Child, Wanted);
         });
}

const CFGBlock *findErrorReport(const CFGBlock &Block, const Catalogue &Known) {
  for (auto [Index, Element] : llvm::enumerate(Block)) {
    if (!statementOf(Element))
      continue;
    const Stmt &Node = *statementOf(Element);
    if (const auto *Return = dyn_cast<ReturnStmt>(&Node);
        Return && isErrorCode(Return->getRetValue(), Known))
      return &Block;
    const ValueDecl *Severity = loggedError(Node, Known);
    // A temporary is a stream, and the calls that follow fill it.
    if (!Severity || hasWorked(Block, Index) ||
        goesOn(Block, isa<CallExpr>(Node) ? Index + 1 : Block.size()))
      continue;
    // A test of the log's level is no test for an error.
    const CFGBlock *Test = nullptr;
    if (Block.pred_size() == 1)
      Test = *Block.pred_begin();
    return Test && mentions(Test->getTerminatorCondition(), *Severity) ? Test
                                                                       : &Block;
  }
  return nullptr;
}

bool quits(const CFGBlock &Block, const ASTContext &Context,
           const Catalogue &Known) {
  return Block.hasNoReturnElement() &&
         llvm::any_of(Block, [&](const CFGElement &Element) {
           const Stmt *Node = statementOf(Element);
           if (!neverReturns(Node))
             return false;
           if (calleeName(*Node) != "exit")
             return Known.MainLoops.contains(calleeName(*Node));
           const auto &Exit = cast<CallExpr>(*Node);
           return Exit.getNumArgs() == 1 &&
                  constantOf(*Exit.getArg(0), Context).value_or(0) == 0;
         });
}

} // namespace firstuse
