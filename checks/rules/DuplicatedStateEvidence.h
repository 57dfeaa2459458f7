//===- DuplicatedStateEvidence.h - What a static is for ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATEEVIDENCE_H
#define FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATEEVIDENCE_H

#include "checks/model/CatalogueList.h"
#include "checks/rules/DuplicatedStateCure.h"

namespace firstuse::duplicates {

/// Tells state that is meant to exist once from tables, registrars and flags
/// that rightly exist many times.
class Evidence {
public:
  explicit Evidence(ProgramEffects &Effects)
      : Effects(Effects), Whole(Effects.Whole) {}

  bool isRead(const Variable &Var) const;
  /// Whether any code but its own initializer and destructor names it.
  bool isMentioned(const Variable &Var) const;
  std::optional<ProgramEffects::Touch> writeOf(const Duplication &Fault) const;
  /// For `static int Id = NextId++`, the write of NextId. Id is never written
  /// again, but each copy of it gets another value.
  std::optional<ProgramEffects::Touch>
  counterWriteOf(const Variable &Var) const;
  /// Each file has its own device variables too, and so needs its own flag to
  /// say that they are filled in. Sharing that flag would break the program.
  bool tracksDeviceVariable(const Variable &Var) const;
  /// A write of one file's copy, even by a function that only a client calls.
  std::optional<ProgramEffects::Touch> writeOfCopy(const Variable &Var) const;
  /// Whether its header defines a function that two files could not both have.
  bool isIncludedOnce(const Variable &Var) const;
  /// Whether it is there for clients to assign.
  bool isSetting(const Variable &Var) const;
  /// Whether each run of some program has both copies at work.
  bool isMetInEveryRun(const Duplication &Fault) const;

private:
  bool isUsed(Site Where) const;

  ProgramEffects &Effects;
  const Program &Whole;

  NameSet SymbolFunctions = catalogueList("device-symbol-functions");
};

} // namespace firstuse::duplicates

#endif // FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATEEVIDENCE_H
