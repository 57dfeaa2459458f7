//===- StepBuilder.h - Appends steps to a function --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H
#define FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H

#include "checks/extract/Extraction.h"
#include "llvm/ADT/DenseSet.h"

namespace firstuse {

/// All that an expression may evaluate to. Empty stands for any number.
using Sources = llvm::SmallVector<Source, 2>;

inline Source localSource(std::uint32_t Local) {
  return {SourceKind::Local, Local};
}
inline Source constantSource(std::uint32_t Number) {
  return {SourceKind::Constant, Number};
}
constexpr Source UnknownSource{SourceKind::Unknown};

void append(Sources &To, const Sources &More);

/// The object that a glvalue names.
struct Place {
  Sources Address;
  clang::QualType Type;
  clang::SourceLocation Where;
  /// Set for a scalar variable, which is kept in this local and not in memory.
  std::uint32_t Local = Absent;
  /// It shares its address with the other elements of an array or a container.
  bool IsElement = false;
};

class StepBuilder {
public:
  StepBuilder(Extraction &Unit, Function &Body)
      : Unit(Unit), Body(Body), LastPoint(Body.Where) {}

  /// The block that the next steps are in.
  std::uint32_t Block = 0;

  Function &function() { return Body; }
  std::uint32_t newLocal() { return Body.Locals++; }
  /// A variable, a temporary or an allocation.
  Place newObject(clang::QualType Type, clang::SourceLocation Where);

  Step &add(StepKind Kind, clang::SourceLocation Where,
            llvm::ArrayRef<Sources> Operands, Digest Target = 0);
  size_t size() const { return Body.Steps.size(); }
  /// Makes the calls from step \p First on depend on \p Owned not being zero.
  void requireOwner(size_t First, const Sources &Owned);
  /// Gives the step a result.
  Sources resultOf(Step &Added);

  void copy(std::uint32_t Local, const Sources &Value);
  void touch(const Sources &Address, bool Writes, clang::SourceLocation Where);

  /// For an argument that goes through an ellipsis.
  void touchVariadic(const clang::FunctionDecl &Callee, clang::QualType Type,
                     const Sources &Value, clang::SourceLocation Where);
  /// Ends an object whose destructor we cannot find.
  void disposeUnknown(clang::SourceLocation Where) {
    add(StepKind::Dispose, Where, Sources{UnknownSource}).Optional = true;
  }

  /// These move values, and touch nothing.
  Sources load(const Sources &Address);
  Sources load(const Place &Object);
  void store(const Sources &Address, const Sources &Value);
  void store(const Place &Object, const Sources &Value);
  void copyObject(const Sources &To, const Sources &From, clang::QualType Type);

  /// Moves a variable from its local into memory, if need be.
  Sources address(const Place &Object);
  Place field(const Sources &Object, const clang::FieldDecl &Field,
              clang::SourceLocation Where);

  /// The class of a complete object, if virtual calls depend on it.
  Sources classOf(clang::QualType Type);
  Sources functionValue(const clang::FunctionDecl &Function);
  Sources callOperators(const clang::CXXRecordDecl &Functor);

  void setKeys(size_t Position, CallKeys Given);

  /// Drops the copies and loads whose results nothing needs.
  void removeDeadSteps();

private:
  Extraction &Unit;
  Function &Body;
  Point LastPoint;
  std::uint32_t Objects = 0;
  /// The object that stands for a local whose address is taken.
  llvm::DenseMap<std::uint32_t, Sources> Spills;
  /// The locals that have been read through, by block.
  llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> Reads;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_STEPBUILDER_H
