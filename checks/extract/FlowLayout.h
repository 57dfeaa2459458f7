//===- FlowLayout.h - Clang's CFG as a body's blocks ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_FLOWLAYOUT_H
#define FIRSTUSE_CHECKS_EXTRACT_FLOWLAYOUT_H

#include "checks/model/Catalogue.h"
#include "checks/model/Function.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/DenseSet.h"

namespace firstuse {

/// Numbers the reachable blocks of a clang::CFG, and says what their edges
/// test.
class FlowLayout {
public:
  /// Fills \p Blocks, apart from the locals that they test.
  FlowLayout(const clang::Decl &Owner, const clang::Stmt &Code,
             const Catalogue &Known, std::vector<Block> &Blocks);

  /// False if Clang could not build the graph.
  bool isValid() const { return Graph != nullptr; }
  /// By number.
  llvm::ArrayRef<const clang::CFGBlock *> blocks() const { return Order; }
  /// Whether the statement is evaluated as a part of another element.
  bool isOperand(const clang::Stmt &Node) const {
    return Operands.contains(&Node);
  }
  /// The number of an expression's block, which is Absent if it is unreachable.
  std::optional<std::uint32_t> blockOf(const clang::Expr &Node) const;
  /// The block that tests this scalar, or whether this object is empty.
  std::optional<std::uint32_t> testerOf(const clang::Expr &Subject) const;

private:
  void number();
  void markOperands(const clang::Stmt &Node);
  void addEdges(const clang::CFGBlock &From, Block &Into);
  Block::Edge caseEdge(const clang::CFGBlock &To) const;

  const clang::ASTContext &Context;
  const Catalogue &Known;
  std::unique_ptr<clang::CFG> Graph;
  std::vector<const clang::CFGBlock *> Order, Handlers;
  /// By Clang's own number.
  std::vector<std::uint32_t> Numbers;
  llvm::DenseMap<const clang::Stmt *, std::uint32_t> Homes, Testers;
  llvm::DenseSet<const clang::Stmt *> Operands;
};

/// An integer or a null pointer as a Source holds it, if it is constant and
/// fits.
std::optional<std::uint32_t> constantOf(const clang::Expr &Value,
                                        const clang::ASTContext &Context);
/// The outcome of a condition, if it is the same in every run.
std::optional<bool> constantOutcome(const clang::Expr *Test,
                                    const clang::ASTContext &Context);
/// Whether the expression throws, or calls a function that does not return.
bool neverReturns(const clang::Stmt *Node);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_FLOWLAYOUT_H
