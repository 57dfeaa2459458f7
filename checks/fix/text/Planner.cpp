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

llvm::Expected<std::vector<Finding *>>
PlannerSet::plan(llvm::MutableArrayRef<Finding> Findings) {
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
    llvm::copy_if(Own, std::back_inserter(Fixable),
                  [](const Finding *Fault) { return !Fault->NotFixed; });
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
