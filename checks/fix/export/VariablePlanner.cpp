//===- VariablePlanner.cpp - One copy, and no use changed -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/VariablePlanner.h"
#include "checks/fix/export/MoveOrders.h"

using namespace firstuse::accessor;
using llvm::ArrayRef;

namespace firstuse::exporter {
namespace {

class VariablePlanner : public Planner {
public:
  VariablePlanner(MoveOrders Orders, SourceSet &Sources)
      : Orders(std::move(Orders)), Sources(Sources) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<SharedVariableFix>();
  }
  llvm::Error plan(ArrayRef<Finding *> Findings) override {
    for (Finding *Fault : Findings) {
      Fault->NotFixed = Orders.prepare(*Fault, Moves[Fault]);
      if (!Fault->NotFixed &&
          !Outliner(Sources, {}).shareVariable(Moves[Fault]))
        Fault->NotFixed = refuse(Obstacle::NeedsLargerCure, std::nullopt);
    }
    return llvm::Error::success();
  }
  std::vector<Edit> edits(ArrayRef<const Finding *> Findings) override {
    Outliner Out(Sources, {});
    for (const Finding *Fault : Findings)
      Out.shareVariable(Moves.at(Fault));
    return Out.finish();
  }

private:
  MoveOrders Orders;
  SourceSet &Sources;
  std::map<const Finding *, Move> Moves;
};

} // namespace

std::unique_ptr<Planner>
makeVariablePlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice,
                    std::vector<const Summary *> Summaries) {
  return std::make_unique<VariablePlanner>(
      MoveOrders(Front, Sources, Advice, std::move(Summaries)), Sources);
}

} // namespace firstuse::exporter
