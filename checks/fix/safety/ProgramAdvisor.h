//===- ProgramAdvisor.h - The verdicts of one analysis ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Advisor.cpp judges the construction of a static,
// and AdvisorAtExit.cpp its end.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_PROGRAMADVISOR_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_PROGRAMADVISOR_H

#include "checks/fix/safety/EarlierBuilds.h"
#include "checks/fix/safety/FixGoals.h"
#include "checks/fix/safety/LateCode.h"
#include "checks/rules/Checks.h"
#include "llvm/ADT/Twine.h"

namespace firstuse {

class ProgramAdvisor : public Advisor {
public:
  ProgramAdvisor(Checker &Rules, llvm::ArrayRef<Finding> Reported,
                 bool UnsafeFixes)
      : Sequence(Rules.order()), Effects(Sequence.Effects),
        Whole(Effects.Whole), User(Rules.preferences()),
        UnsafeFixes(UnsafeFixes), Goals(Sequence, Reported), Around(Effects),
        Seen(Effects, Around), Late(Effects, Around),
        Earlier(Sequence, Around, Seen),
        AllProcesses(Whole.layout().units().size(), true) {}

  LazyVerdict judge(const VariableKey &Key) override;
  std::optional<EarlierBuild> planEarlierBuild(const VariableKey &Key) override;
  bool mayBuildEarlier(const VariableKey &Key,
                       const EarlierBuild &Plan) override {
    return llvm::all_of(Goals.variables(Key), [&](const Variable *Var) {
      return Earlier.isHarmless(*Var, Plan);
    });
  }
  std::vector<VariableKey> dependentsOf(const VariableKey &Key) override;
  const llvm::BitVector &processesOf(FileIndex File) override {
    return Around.mayBeOpened(File) ? AllProcesses
                                    : Whole.layout().processesOf(File);
  }

private:
  /// One copy of a variable, and the verdict that all its copies share.
  struct Case {
    const Variable &Var;
    FixGoal Goal;
    AccessorForm Form;
    LazyVerdict &Verdict;
  };
  using Objection = std::optional<Refusal>;

  LazyVerdict judge(const VariableKey &Key, FixGoal Goal);
  Objection examine(const Case &Subject);
  Objection examineTime(const Case &Subject);
  Objection examineDeferral(const Case &Subject);
  Objection examineEarlyCall(const Case &Subject);
  Objection examineSiblings(const Case &Subject);
  Objection examineSharing(const Case &Subject);
  Objection examineLinking(const Case &Subject);
  Objection examineDestruction(const Case &Subject);
  Objection examineClientsObjects(const Case &Subject);
  bool endsAnyType(const Variable &Var);
  Objection examineSilentDestructor(const Case &Subject);
  Objection examineThreadDestruction(const Case &Subject);
  Objection examineShowingDestructor(const Case &Subject,
                                     const VisibleEffect &Shown);
  bool isBuiltByLateUsers(const Variable &Var);
  bool printsBeforeStreams(const Variable &Var);
  bool mayNeedAnchor(SymbolId Id, FileIndex From) const;
  void addNeeds(const Case &Subject);
  void addCallees(const Routine &Code, std::set<Location> &Into);
  void assumeSilence(const Case &Subject);
  void assumeNoLateCaller(const Case &Subject);

  Refusal refuse(const llvm::Twine &Reason, const llvm::Twine &Advice,
                 Site Where = {}) {
    Refusal Made{Reason.str(), Advice.str(), std::nullopt};
    if (Where)
      Made.Where = Whole.locate(Where);
    return Made;
  }

  Refusal refuseUnsafe(const llvm::Twine &Reason, const llvm::Twine &Advice,
                       Site Where = {}) {
    Refusal Made = refuse(Reason, Advice + " with --unsafe-fixes", Where);
    Made.Lacks = Permission::UnsafeFixes;
    return Made;
  }
  /// Other exit-time code may wait for a pipe to close, or read a file.
  Tolerance toleranceOfCure(const Variable &Var) {
    return {/*Releases=*/!Seen.mayNoticeRelease(Var), /*DeviceCalls=*/false,
            /*Flushes=*/true, /*Cures=*/true};
  }

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;
  Preferences &User;
  bool UnsafeFixes;
  FixGoals Goals;
  Process Around;
  VisibleEffects Seen;
  LateCode Late;
  EarlierBuilds Earlier;
  const llvm::BitVector AllProcesses;
  std::map<VariableKey, LazyVerdict> Verdicts;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_PROGRAMADVISOR_H
