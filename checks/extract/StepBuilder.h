//===- StepBuilder.h - Appends the steps of one function --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H
#define FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H

#include "checks/extract/Extraction.h"
#include "llvm/ADT/DenseSet.h"

namespace firstuse {

/// All that an expression may evaluate to.
using Sources = llvm::SmallVector<Source, 2>;

inline Source localSource(std::uint32_t Local) {
  return {Source::Kind::Local, 0, Local};
}

/// The object that a glvalue names.
struct Place {
  Sources Address;
  clang::QualType Type;
  clang::SourceLocation Where;
  /// Its contents are in this local, or else in the slot of this static or
  /// field, or else in the slot of its type.
  std::uint32_t Local = Absent;
  const clang::ValueDecl *Slot = nullptr;
};

class StepBuilder {
public:
  StepBuilder(Extraction &Unit, Function &Body)
      : Unit(Unit), Body(Body), LastPoint(Body.Where) {}

  /// When the steps that follow run.
  struct Condition {
    bool Failing = false;
    Guard Only;
  } When;

  std::uint32_t newLocal() { return Body.Locals++; }
  void addSwitch(std::uint32_t Parameter);

  Step &add(Step::Kind Is, clang::SourceLocation Where,
            llvm::ArrayRef<Sources> Operands, SymbolIndex Target = Absent);
  /// Gives the step a result.
  Sources resultOf(Step &Added);
  void copy(std::uint32_t Local, const Sources &Value);
  void touch(const Sources &Address, bool Writes, clang::SourceLocation Where);

  Sources hold(const Sources &Value);
  Sources unhold(const Sources &Holder);
  /// Makes a value of one shape fit into another.
  Sources convert(const Sources &Value, const Shape &From, const Shape &To);

  /// These three move values, and touch nothing.
  Sources contents(const Place &Object);
  Sources address(const Place &Object);
  void store(const Place &Object, const Sources &Value);

  /// The class of a complete object, if virtual calls depend on it.
  Sources objectOf(clang::QualType Type);
  Sources functionValue(const clang::FunctionDecl &Function);

private:
  SymbolIndex slotOf(const Place &Object);

  Extraction &Unit;
  Function &Body;
  Point LastPoint;
  llvm::DenseSet<std::pair<std::uint32_t, unsigned>> TouchedLocals;
};

void append(Sources &To, const Sources &More);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H
