//===- LoopWork.h - How much a turn of a loop does --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPWORK_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPWORK_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace firstuse::accessor {

/// The dearest thing that some code does on its cheapest path.
enum class Work : std::uint8_t {
  /// Arithmetic, and calls that inline to that. A guard would dominate it.
  Light,
  /// A search, or a call of a function that may be small.
  Medium,
  /// Allocation or output, beside which a guard costs nothing.
  Heavy,
};

class WorkEstimate {
public:
  using StmtSet = llvm::SmallPtrSet<const clang::Stmt *, 32>;

  /// Only the paths that go through each of \p Via count.
  Work of(const clang::Stmt *Code, const StmtSet &Via);
  /// For a function that is light on the path which matters.
  void setLight(const clang::FunctionDecl &Function);

private:
  Work ofCall(const clang::FunctionDecl *Callee);
  Work ofBlock(const clang::Stmt &Block, const StmtSet &Via);

  llvm::DenseMap<const clang::FunctionDecl *, Work> Functions;
};

/// `do {} while (0)` is none.
bool isLoop(const clang::Stmt *Node);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPWORK_H
