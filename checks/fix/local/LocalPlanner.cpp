//===- LocalPlanner.cpp - Drives the local cures --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/LocalPlanner.h"
#include "checks/fix/text/Obstacle.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse {

llvm::Error LocalPlanner::plan(llvm::ArrayRef<Finding *> Findings) {
  llvm::Expected<std::vector<Proposal>> Offers = Front.propose(Findings);
  if (!Offers)
    return Offers.takeError();
  for (auto [Fault, Offer] : llvm::zip_equal(Findings, *Offers)) {
    std::vector<Edit> Joined = Offer.Edits;
    if (Offer.Refused)
      Fault->NotFixed = Offer.Refused;
    else if (Joined.empty() || !joinEdits(Joined))
      Fault->NotFixed = refuse(Obstacle::NoAgreement, std::nullopt);
    else
      Fault->NotFixed = Front.mayApply(Offer);
    Proposed[Fault] = std::move(Offer.Edits);
  }
  return llvm::Error::success();
}

std::vector<Edit>
LocalPlanner::edits(llvm::ArrayRef<const Finding *> Findings) {
  std::vector<Edit> Edits;
  for (const Finding *Next : Findings)
    llvm::append_range(Edits, Proposed.at(Next));
  return Edits;
}

} // namespace firstuse
