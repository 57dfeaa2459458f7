//===- DuplicatedStateDefiners.cpp - Who shares a static ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateCure.h"

using namespace llvm;

namespace firstuse::duplicates {

Definers::Definers(const Program &Whole, const Binding &Links,
                   const Copies &All, bool Exported, bool AsDlls)
    : Whole(Whole), Links(Links), Exported(Exported), AsDlls(AsDlls) {
  // Of the visibilities that a binary's files give a symbol, the least wins.
  for (const Copy &One : All) {
    const Static &Facts = *One.Var->Facts;
    if (One.IsNeeded || Facts.Defined == DefinitionKind::Single ||
        Whole.isInSource(*One.Var))
      for (unsigned Binary :
           Whole.layout().binariesOf(One.Var->File).set_bits())
        ByBinary.insert({Binary, {Binary, One.Var->File, false}})
            .first->second.Hidden |=
            !Exported && (Facts.Hidden || Facts.Shared.Hidden);
  }
  append_range(List, make_second_range(ByBinary));
}

std::optional<Barrier> Definers::barrier(Duplication::Side A,
                                         Duplication::Side B) const {
  const Binding::Definer &First = ByBinary.at(A.Binary);
  const Binding::Definer &Second = ByBinary.at(B.Binary);
  const Static &Facts = *A.HeldCopy->Var->Facts;
  if (AsDlls) {
    const Sharing &Own = Facts.Shared;
    bool IsImported =
        Facts.Defined == DefinitionKind::Instantiated
            ? Own.InstantiatedExplicitly
            : Facts.Defined == DefinitionKind::Inline && Own.crossesDlls();
    return IsImported ? std::nullopt
                      : std::optional(Barrier{BarrierKind::Dll, A.Binary});
  }
  if (!Facts.Shared.OnWindows)
    return Links.barrier(First, Second, List,
                         Whole.symbol(A.HeldCopy->Var->Id).Key);
  if (Facts.Defined == DefinitionKind::Single || Exported || First.Hidden ||
      Second.Hidden)
    return Barrier{BarrierKind::Dll, A.Binary};
  return std::nullopt;
}

} // namespace firstuse::duplicates
