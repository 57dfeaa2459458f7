//===- AccessorPlanner.h - Plans lazy accessors -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stages of a rewrite:
//
//   FileUses     what each token with a candidate's name means in one parse
//   ProgramUses     the surveys merged, with one entity for each variable
//   Unparsed   what the tokens mean that no parse explains
//   Examiner   the preconditions, which give a Rewrite or a refusal
//   Writer     the text of any set of rewrites
//
// A variable may need others, whose names are then surveyed in turn.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H

#include "checks/fix/accessor/FixFrontend.h"
#include "checks/fix/accessor/Rewrite.h"
#include "checks/fix/text/Planner.h"

namespace firstuse::accessor {

class AccessorPlanner : public Planner {
public:
  AccessorPlanner(FixFrontend &Front, SourceSet &Sources, Advisor &Advice)
      : Front(Front), Sources(Sources), Advice(Advice) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<LazyAccessorFix, NeverDestroyFix>();
  }
  llvm::Error plan(llvm::ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(llvm::ArrayRef<const Finding *> Findings) override;

private:
  std::vector<EntityId> closureOf(EntityId Start) const;
  std::optional<Refusal> refusalOf(const VariableKey &Key) const;

  FixFrontend &Front;
  SourceSet &Sources;
  Advisor &Advice;
  std::optional<ProgramUses> Known;
  std::map<EntityId, Rewrite> Rewrites;
};

/// The first refusal of \p Advice for the variable or for one that it needs.
/// Adds all of those to \p Needed.
std::optional<Refusal> judgeWithNeeds(const VariableKey &Key, Advisor &Advice,
                                      std::set<VariableKey> &Needed);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORPLANNER_H
