//===- AccessorPlanner.h - Plans lazy accessors -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stages of a rewrite:
//
//   FileUses     what each token with a candidate's name means in one parse
//   ProgramUses  the surveys merged, with one entity for each variable
//   Unparsed     what the tokens mean that no parse explains
//   Examiner     the preconditions, which give a Rewrite or a refusal
//   Writer       the text of any set of rewrites
//
// A variable may need others, whose names are then surveyed in turn.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H

#include "checks/fix/accessor/Rewrite.h"
#include "checks/fix/accessor/UsesFrontend.h"
#include "checks/fix/text/Planner.h"

namespace firstuse::accessor {

class AccessorPlanner : public Planner {
public:
  AccessorPlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice)
      : Front(Front), Sources(Sources), Advice(Advice) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<LazyAccessorFix, NeverDestroyFix>();
  }
  llvm::Error plan(llvm::ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) override;

  /// Call it before plan() for an accessor whose body will move to a source. It
  /// must then spell its return type, and not be merged into a getter.
  void expectMove(const VariableKey &Key) { Moving.insert(Key); }
  bool moves(const VariableKey &Key) const { return Moving.count(Key); }
  /// Whether plan() refused the variable because the front end forbids it.
  bool isForbidden(const VariableKey &Key) const;

private:
  std::vector<EntityId> closureOf(EntityId Start) const;
  std::optional<Refusal> refusalOf(const VariableKey &Key) const;

  UsesFrontend &Front;
  SourceSet &Sources;
  Advisor &Advice;
  std::set<VariableKey> Moving;
  std::optional<ProgramUses> Known;
  std::map<EntityId, Rewrite> Rewrites;
};

/// The first refusal of \p Advice for the variable or for one that it needs.
/// Adds all of those to \p Needed.
std::optional<Refusal> judgeWithNeeds(const VariableKey &Key, Advisor &Advice,
                                      std::set<VariableKey> &Needed);

/// The findings that have a fix, though their initializers use a static which
/// is left to call a device at load. Their fixes would only hide the crash.
std::vector<std::pair<Finding *, Refusal>>
findStranded(llvm::MutableArrayRef<Finding> Findings, Advisor &Advice);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H
