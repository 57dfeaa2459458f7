//===- MoveOrders.h - What may move, and where to ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_MOVEORDERS_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_MOVEORDERS_H

#include "checks/fix/accessor/UsesFrontend.h"
#include "checks/fix/export/Outliner.h"

namespace firstuse::exporter {

class MoveOrders {
public:
  MoveOrders(accessor::UsesFrontend &Front, SourceSet &Sources, Advisor &Advice,
             std::vector<const Summary *> Summaries)
      : Front(Front), Sources(Sources), Advice(Advice),
        Summaries(std::move(Summaries)) {}

  /// Gathers what the summaries say of the variable, and asks for permission.
  std::optional<Refusal> prepare(const Finding &Fault, Move &Order);
  std::optional<Refusal> mayEdit(const Location &Where) {
    return Front.mayEdit(accessor::Entity(), Where,
                         accessor::EditKind::Declaration);
  }

private:
  bool hasStrayUser(const Move &Order, const std::string &Header,
                    const Summary &Home);

  accessor::UsesFrontend &Front;
  SourceSet &Sources;
  Advisor &Advice;
  std::vector<const Summary *> Summaries;
};

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_MOVEORDERS_H
