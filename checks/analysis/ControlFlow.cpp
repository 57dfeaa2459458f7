//===- ControlFlow.cpp - Dominators of a body's blocks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without its loops the graph is acyclic and sorted, so one pass each way does.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ControlFlow.h"

using namespace llvm;

namespace firstuse {

ControlFlow::ControlFlow(ArrayRef<Block> Blocks) : All(Blocks.size()) {
  for (std::uint32_t Here = 0; Here < Blocks.size(); ++Here)
    for (const Block::Edge &Edge : Blocks[Here].Successors) {
      if (Edge.To <= Here)
        continue;
      Facts &Next = All[Edge.To];
      std::uint32_t A = Here, B = Next.Entries.empty() ? Here : Next.Dominator;
      while (A != B)
        std::tie(A, B) =
            std::pair(std::min(A, B), All[std::max(A, B)].Dominator);
      Next.Dominator = A;
      Next.Entries.push_back({Here, &Edge});
    }

  for (std::uint32_t Here = Blocks.size(); Here-- > 0;) {
    Facts &Own = All[Here];
    Own.Fails = Blocks[Here].Aborts ? !Blocks[Here].Quits
                                    : !Blocks[Here].Successors.empty();
    bool LeadsToError = Own.Fails;
    for (const Block::Edge &Edge : Blocks[Here].Successors) {
      Own.Fails &= Edge.To > Here && All[Edge.To].Fails;
      LeadsToError &= Edge.To > Here && All[Edge.To].Complains;
      bool Returns =
          Edge.To + 1 == Blocks.size() || All[Edge.To].PostDominator != Absent;
      if (Edge.To <= Here || Edge.OnError || !Returns)
        continue;
      std::uint32_t A = Edge.To;
      std::uint32_t B = Own.PostDominator == Absent ? A : Own.PostDominator;
      while (A != B)
        std::tie(A, B) =
            std::pair(All[std::min(A, B)].PostDominator, std::max(A, B));
      Own.PostDominator = A;
    }
    Own.Complains = LeadsToError || Blocks[Here].ReportsError;
  }
  // A function that never returns, as main may not, has no error paths.
  if (!All.empty() && All.front().Fails)
    for (Facts &Each : All)
      Each.Fails = false;
  AlwaysFails = !All.empty() && All.front().Complains;
  if (AlwaysFails)
    for (Facts &Each : All)
      Each.Complains = false;
}

} // namespace firstuse
