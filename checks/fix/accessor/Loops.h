//===- Loops.h - The loops that repeat a use --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An accessor tests its guard on each call, and that keeps a loop from being
// vectorized. So a use in a loop goes through a reference that is bound ahead
// of it. This finds the uses that need one, and the place for it.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPS_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPS_H

#include "checks/fix/accessor/FileUses.h"
#include "checks/fix/accessor/LoopWork.h"
#include "checks/fix/accessor/UseContext.h"

namespace firstuse::accessor {

class LoopSurvey {
public:
  LoopSurvey(clang::ASTContext &Context, Places &Where)
      : Context(Context), Where(Where) {}

  /// \p Path leads to a use.
  void add(llvm::ArrayRef<Ancestor> Path);
  /// For each use in turn. Null for one that no loop repeats, or only one that
  /// does heavy work.
  std::vector<std::optional<Repetition>> finish();

private:
  class CallerSearch;
  struct Pending {
    std::optional<Repetition> Found;
    /// Set if it is in a light function, and in no tight loop of that.
    const clang::FunctionDecl *Function = nullptr;
    /// What to do if a tight loop calls that function.
    Repetition IfCalled;
  };

  Work workAround(llvm::ArrayRef<Ancestor> Path, const clang::Stmt *Code);
  /// Whether the innermost long loop on the path does only light work.
  bool isInTightLoop(llvm::ArrayRef<Ancestor> Path);
  /// The function that the path ends in, if it does only light work.
  const clang::FunctionDecl *lightFunction(llvm::ArrayRef<Ancestor> Path);
  Repetition aheadOf(llvm::ArrayRef<Ancestor> Path);
  Repetition aheadOfLambda(llvm::ArrayRef<Ancestor> Path);

  clang::ASTContext &Context;
  Places &Where;
  WorkEstimate Estimate;
  std::vector<Pending> Uses;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPS_H
