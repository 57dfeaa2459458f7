//===- Planner.cpp - The planners of a front end --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Planner.h"
#include "checks/fix/text/Format.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/SourceSet.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse {

/// Those that take their smaller cure, each with the fix that it gives up.
static std::map<Finding *, FixRequest>
takeSmallerCures(llvm::MutableArrayRef<Finding> Findings,
                 llvm::ArrayRef<std::unique_ptr<Planner>> Planners) {
  // A variable gets one rewrite, which must cure all its findings.
  std::map<VariableKey, unsigned> Requests;
  for (const Finding &Fault : Findings)
    Requests[Fault.Variable] += !Fault.asksFor<std::monostate>();
  std::map<Finding *, FixRequest> Larger;
  for (Finding &Fault : Findings) {
    if (Fault.NotFixed || Requests[Fault.Variable] > 1)
      continue;
    FixRequest Asked = std::exchange(Fault.Fix, Fault.Smaller);
    if (llvm::any_of(Planners,
                     [&](const auto &Next) { return Next->handles(Fault); }))
      Larger[&Fault] = std::move(Asked);
    else
      Fault.Fix = std::move(Asked);
  }
  return Larger;
}

llvm::Expected<std::vector<Finding *>>
PlannerSet::plan(llvm::MutableArrayRef<Finding> Findings) {
  std::map<Finding *, FixRequest> Larger = takeSmallerCures(Findings, All);
  std::vector<Finding *> Fixable;
  for (const auto &Next : All) {
    std::vector<Finding *> Own;
    for (Finding &Fault : Findings)
      if (!Fault.NotFixed && Next->handles(Fault))
        Own.push_back(&Fault);
    if (Own.empty())
      continue;
    if (llvm::Error Failure = Next->plan(Own))
      return Failure;
    for (Finding *Fault : Own) {
      if (!Fault->NotFixed) {
        Fixable.push_back(Fault);
      } else if (Fault->hasSmallerCure()) {
        Fault->Fix = Larger.at(Fault);
        Fault->NotFixed.reset();
      }
    }
  }
  // The plugin has no planner for a cure that always reaches other files.
  for (Finding &Fault : Findings)
    if (!Fault.NotFixed && llvm::none_of(All, [&](const auto &Next) {
          return Next->handles(Fault);
        }))
      Fault.NotFixed = refuse(Obstacle::OtherFiles, std::nullopt);
  return Fixable;
}

std::vector<Edit> PlannerSet::collect(llvm::ArrayRef<Finding *> Findings) {
  std::vector<Edit> Edits;
  for (const auto &Next : All) {
    std::vector<const Finding *> Own;
    for (const Finding *Fault : Findings)
      if (Next->handles(*Fault))
        Own.push_back(Fault);
    if (!Own.empty())
      llvm::append_range(Edits, Next->edits(Own));
  }
  return Edits;
}

bool PlannerSet::agree(llvm::ArrayRef<Finding *> Findings) {
  std::vector<Edit> Edits = collect(Findings);
  return joinEdits(Edits);
}

std::vector<Edit> PlannerSet::edits(llvm::ArrayRef<Finding *> Findings) {
  std::vector<Edit> Edits = collect(Findings), Formatted;
  joinEdits(Edits);
  for (auto &[Path, Own] : editsByFile(Edits))
    llvm::append_range(Formatted,
                       formatEdits(Sources.text(Path), std::move(Own)));
  return Formatted;
}

} // namespace firstuse
