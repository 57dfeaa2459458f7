//===- Provenance.h - Where a destructor got an address ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address of a local static can be had only once the static is built. So an
// object that got it while it was itself being built is destroyed first, even
// if its constructor got it on only some paths. The same holds for the address
// of a function that is only ever taken after that static is built, such as the
// callback in the handle that a registry gives out.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_PROVENANCE_H
#define FIRSTUSE_CHECKS_ANALYSIS_PROVENANCE_H

#include "checks/analysis/ProgramEffects.h"

namespace firstuse {

class Provenance {
public:
  explicit Provenance(ProgramEffects &Effects)
      : Effects(Effects), Late(Effects.phase(Time::AfterLoad)) {}

  using FunctionFilter = llvm::function_ref<bool(SymbolId)>;
  /// Whether \p User is a destructor that can reach the local static only by
  /// what its own object's initializer has stored: a pointer to the static, or
  /// callbacks that pass \p FollowsBuild.
  bool isFromOwnInitializer(const Variable &Var, const Root &User,
                            FunctionFilter FollowsBuild);

private:
  bool isByOwnPointer(const Variable &Var, const Root &User);
  bool isByOwnCallbacks(const Variable &Var, const Root &User,
                        FunctionFilter FollowsBuild);
  /// The functions that the root loads from \p Memory, and calls on its ways to
  /// a use of the static. Nothing if it has another way.
  std::optional<ValueSet> callbacksTo(const Variable &Var, const Root &User,
                                      const llvm::SetVector<TermId> &Memory);
  /// The deferred operations that store an address in the object, which may be
  /// the unknown one.
  llvm::ArrayRef<NodeId> storesOf(TermId Object);
  /// Whether no code but \p Owner's own stores such an address in \p Memory.
  bool isStoredOnlyBy(SymbolId Owner, TermId Object,
                      const llvm::SetVector<TermId> &Memory);
  /// All the memory that the root may read, apart from that of \p Except.
  llvm::SetVector<TermId> memoryOf(const Root &User, SymbolId Except);
  /// Whether only the initializer and destructor of \p Owner lead to the node.
  bool isConfined(NodeId Start, SymbolId Owner);

  ProgramEffects &Effects;
  Phase &Late;
  std::optional<llvm::DenseMap<TermId, llvm::SmallVector<NodeId, 1>>> Stores;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_PROVENANCE_H
