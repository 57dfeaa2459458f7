//===- Reach.h - What one function sets off ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows the calls from one root, such as an initializer, and with them the
// values that it passes. So a virtual call goes to the classes built on this
// path, a callback runs only where it is invoked, and an address is a use only
// when something reads through it.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_REACH_H
#define FIRSTUSE_CHECKS_ANALYSIS_REACH_H

#include "checks/analysis/Value.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace firstuse {

struct Reach {
  struct Use {
    /// The best step to show for it: where the static is named, if it is.
    Site Where;
    /// The first steps to touch the static itself, and memory behind it.
    Site Read, Write, ReadBehind, WriteBehind;

    bool touchesObject() const { return Read || Write; }
  };
  struct OutsideCall {
    Site Where;
    SymbolId Callee;
  };

  const Routine *Root = nullptr;
  /// Each function that may run, with the first call that leads to it.
  llvm::MapVector<const Routine *, Site> Routines;
  llvm::MapVector<SymbolId, Use> Uses;
  /// The statics that are named, used or not.
  llvm::MapVector<SymbolId, Site> Mentions;
  /// The local statics and thread_locals that are initialized on the way.
  llvm::MapVector<SymbolId, Site> Initialized;
  /// Calls of functions that we don't look into: one for each function.
  std::vector<OutsideCall> OutsideCalls;
  /// Virtual and indirect calls with no callee that we know.
  std::vector<Site> UnknownCalls;
  /// The steps that register something to run at exit.
  llvm::MapVector<const Step *, Site> Registrations;
  /// What is stored on the way.
  llvm::DenseMap<SymbolId, ValueSet> Slots;

  /// The calls from the root to \p Last, and Last.
  std::vector<Site> pathTo(Site Last) const;
};

struct ReachOptions {
  /// Leave out what runs only on the way to an error.
  bool SkipFailures = false;
  /// A virtual call may also go to any overrider in the program.
  bool AnyOverrider = false;
  /// A static's field may hold whatever that field of any object does.
  bool AnyContents = false;
  /// What the initializer of a static left in a slot.
  llvm::function_ref<const ValueSet *(const Variable &, SymbolId Slot)> Initial;
  /// Whether other code may have put something into a static's fields.
  llvm::function_ref<bool(const Variable &)> IsRefilled;
  /// What other code may have left in a slot, by the time that the root runs.
  llvm::function_ref<const ValueSet &(SymbolId Slot)> Earlier;
};

Reach findReach(const Program &Whole, const Routine &Root,
                const ReachOptions &Options);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_REACH_H
