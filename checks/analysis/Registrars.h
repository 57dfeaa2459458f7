//===- Registrars.h - Statics that exist for their effect -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_REGISTRARS_H
#define FIRSTUSE_CHECKS_ANALYSIS_REGISTRARS_H

#include "checks/analysis/Order.h"

namespace firstuse {

/// To name it and do nothing, as in `(void)Registered`, is no use.
bool isUnused(const Program &Whole, const Variable &Var);

/// What load-time code does to statics that may hold entries.
class RegistryChanges {
public:
  explicit RegistryChanges(ProgramEffects &Effects);

  /// Those of a root, apart from its own static's. Containers come first.
  llvm::SmallVector<Effect> of(const Root &Start) const;

private:
  bool mayHoldEntries(const Variable *Var) const;

  ProgramEffects &Effects;
  /// Roots share most of their effects, so these are picked out once.
  EffectSet Candidates = 0;
};

/// A registrar is load-time code that adds an entry to another static, its
/// registry. If it is a variable, nothing uses that.
class Registrars {
public:
  explicit Registrars(ProgramEffects &Effects);

  struct Dropped : Conflict {
    /// Positions in Layout::units(). They are the same if nothing here links
    /// the archive.
    unsigned Archive, Binary;
  };
  /// For each registrar, a binary that needs its entry and does not link it.
  std::vector<Dropped> dropped();

private:
  bool registersOwnCode(const Root &Start);
  bool isRegistrar(const Root &Start);
  bool isRead(SymbolId Registry, unsigned Binary);
  bool hasLinkedCopy(const Root &Start, unsigned Archive, unsigned Binary);
  bool leavesOut(const Root &Start, unsigned Archive, unsigned Binary);
  std::optional<Dropped> droppedFrom(const Root &Start, unsigned Archive,
                                     unsigned Binary,
                                     const RegistryChanges &Changes);

  ProgramEffects &Effects;
  const Program &Whole;
  /// The files with a definition that some linked file needs.
  llvm::BitVector Needed;
  std::map<std::pair<SymbolId, unsigned>, bool> Readers;
  ProgramEffects::Selection OutsideCalls;
  const NameSet Finders;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_REGISTRARS_H
