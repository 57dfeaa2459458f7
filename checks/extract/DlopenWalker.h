//===- DlopenWalker.h - From a function to load terms -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One pass in the order of evaluation, which keeps a term for each variable and
// joins them where branches meet. A loop's body is taken to run once.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_DLOPENWALKER_H
#define FIRSTUSE_CHECKS_EXTRACT_DLOPENWALKER_H

#include "checks/extract/Dlopen.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace firstuse {

/// What the walkers of one file share.
class DlopenContext {
public:
  explicit DlopenContext(Extraction &Unit) : Unit(Unit) {}

  Extraction &Unit;
  /// The definitions that call the loader, directly or not.
  llvm::DenseSet<const clang::Decl *> Loading;

  /// Whether it is a string, or holds strings that we follow.
  bool carriesText(clang::QualType Type);

private:
  llvm::DenseMap<const clang::RecordDecl *, bool> TextRecords;
};

class DlopenWalker {
public:
  DlopenWalker(DlopenContext &Shared, const clang::DeclaratorDecl &Definition);

  DlopenRoutine walk();
  /// Whether the walk found signs of a wrapper that is in another file, so that
  /// it is worth repeating with the definition among those that are loading.
  bool wantsConditions() const { return WantsConditions; }

private:
  using Kind = DlopenTermKind;
  using Values = llvm::SmallMapVector<const clang::ValueDecl *, TermIndex, 4>;

  // DlopenWalker.cpp: terms, variables and control flow.
  TermIndex add(DlopenTerm Term);
  TermIndex make(Kind Form, llvm::ArrayRef<TermIndex> Parts);
  TermIndex text(llvm::StringRef Value, clang::SourceLocation Where);
  TermIndex either(TermIndex A, TermIndex B);
  TermIndex negation(TermIndex Test) { return make(Kind::Not, Test); }
  bool isFollowed(clang::QualType Type);
  TermIndex read(const clang::ValueDecl &Variable);
  TermIndex valueOnEntry(const clang::ValueDecl &Variable);
  TermIndex initialValue(const clang::ValueDecl &Variable);
  void write(const clang::ValueDecl *Variable, TermIndex Value);
  /// The value of \p Source, with what is known where it is evaluated.
  TermIndex guarded(const clang::Expr *Source);
  TermIndex guard();
  /// The outcome of a test of a string that is written as "".
  std::optional<bool> outcomeOf(TermIndex Test) const;
  void merge(Values &Into, const Values &Other);
  void walk(const clang::Stmt *Code);
  void walkLoop(const clang::Stmt &Loop);
  /// Returns the value of either branch, if they are expressions.
  TermIndex walkBranches(const clang::Expr *Test, const clang::Stmt *Then,
                         const clang::Stmt *Else);
  void finish();

  // DlopenValues.cpp: expressions.
  TermIndex value(const clang::Expr *Source);
  TermIndex literal(const clang::StringLiteral &Written);
  TermIndex field(const clang::MemberExpr &Access);
  TermIndex binding(const clang::BindingDecl &Name);
  TermIndex element(const clang::Expr *Whole, const clang::Expr *Index);
  TermIndex aggregate(const clang::InitListExpr &Braces);
  TermIndex operation(const clang::BinaryOperator &Operator);
  TermIndex comparison(bool IsEqual, const clang::Expr *Left,
                       const clang::Expr *Right);
  TermIndex assign(const clang::Expr *Target, const clang::Expr *Source);
  TermIndex flags(const clang::Expr *Source);
  std::optional<llvm::APSInt> constant(const clang::Expr *Source) const;
  /// The variable that writing to or through \p Target changes.
  static const clang::ValueDecl *variableOf(const clang::Expr *Target);

  // DlopenCalls.cpp: calls.
  TermIndex call(const clang::CallExpr &Call);
  TermIndex construct(const clang::CXXConstructExpr &Construction);
  TermIndex loaderCall(const clang::CallExpr &Call, Loader Function);
  TermIndex projectCall(const clang::FunctionDecl &Callee,
                        llvm::ArrayRef<const clang::Expr *> Arguments,
                        clang::SourceLocation Where);
  TermIndex libraryCall(const clang::FunctionDecl &Callee,
                        llvm::ArrayRef<const clang::Expr *> Arguments,
                        clang::SourceLocation Where);
  TermIndex pointerCall(llvm::ArrayRef<const clang::Expr *> Arguments,
                        clang::SourceLocation Where);
  TermIndex addCall(DlopenCallKind Form, const clang::FunctionDecl *Callee,
                    clang::SourceLocation Where,
                    std::vector<TermIndex> Arguments);

  DlopenContext &Shared;
  Extraction &Unit;
  const clang::DeclaratorDecl &Definition;
  /// Only then do we follow handles and conditions.
  bool IsLoading;
  bool WantsConditions = false;
  DlopenRoutine Made;
  Values Current;
  llvm::DenseMap<const clang::ValueDecl *, TermIndex> Initial;
  llvm::SmallPtrSet<const clang::VarDecl *, 2> InFlags;
  /// The variables at each `return`, merged.
  std::optional<Values> AtExit;
  llvm::SmallVector<TermIndex> Returned, EmptyStrings;
  /// What is false here: by the conditions around us, and by the branches that
  /// have left the loop and the function.
  llvm::SmallVector<TermIndex> Enclosing, LeftLoop, LeftFunction;
  /// The size of Enclosing directly in a loop that nothing cuts short.
  std::optional<size_t> EndlessAt;
  /// The last call of dl_iterate_phdr.
  TermIndex Search = Absent;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_DLOPENWALKER_H
