//===- DuplicatedStateEvidence.cpp - What a static is for -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateEvidence.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace firstuse::duplicates {

bool Evidence::isRead(const Variable &Var) const {
  return any_of(Flow.touches(Var.Id), [&](const FlowGraph::Touch &Use) {
    return Use.Where.At->Is != Step::Kind::Write && Code.isUsed(*Use.Where.In);
  });
}

Site Evidence::counterWriteOf(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  if (!Facts.Dynamic || !Facts.ClassName.empty() || Facts.Type == "bool" ||
      !isRead(Var))
    return {};
  for (const auto &[Id, Use] : Times.afterLoad(*Var.Initializer).Uses)
    if (const Variable *Drawn = Whole.variable(Id, Var.File);
        Drawn && Id != Var.Id && Use.Write && !Drawn->Facts->Container)
      return Use.Write;
  return {};
}

Site Evidence::writeOf(const Duplication &Fault) const {
  // A client may call what nothing here calls, and write through its result.
  bool ForClients = Fault.Kind == DuplicationKind::Unexported;
  Site Possible;
  SmallPtrSet<const Symbol *, 4> Seen;
  for (const Copy &One : *Fault.AllCopies) {
    const Static &Facts = *One.Var->Facts;
    if ((Facts.Const && !Facts.Shared.OwnsMemory) ||
        !Seen.insert(&Whole.symbol(One.Var->Id)).second)
      continue;
    for (const FlowGraph::Touch &Use : Flow.touches(One.Var->Id)) {
      if (!(Use.Changes || Facts.Shared.Synchronizes) ||
          (Use.Behind ? !Facts.Shared.OwnsMemory : Facts.Const) ||
          (!ForClients && !Code.isUsed(*Use.Where.In)))
        continue;
      if (Use.Where.At->Is == Step::Kind::Write)
        return Use.Where;
      if (!Possible && (ForClients || Use.Where.At->Is != Step::Kind::Copy))
        Possible = Use.Where;
    }
  }
  return Possible;
}

bool Evidence::isMentioned(const Variable &Var) const {
  return any_of(Flow.mentions(Var.Id), [&](Site Where) {
    return !Where.In->Owner || Where.In->Owner->Id != Var.Id;
  });
}

bool Evidence::tracksDeviceVariable(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  if (!Facts.ClassName.empty() && !Facts.Flag && !Facts.Shared.Synchronizes)
    return false;
  SmallPtrSet<const Routine *, 4> Users;
  for (Site Where : Flow.mentions(Var.Id))
    Users.insert(Where.In);
  return any_of(Users, [&](const Routine *User) {
    return any_of(Times.afterLoad(*User).OutsideCalls, [&](auto Call) {
      // The call must be compiled anew for each file, or it names one copy.
      return SymbolFunctions.contains(Whole.name(Call.Callee)) &&
             (Call.Where.In == User ||
              Whole.symbol(Call.Where.In->Id).Internal ||
              Call.Where.At->Where.File != 0);
    });
  });
}

} // namespace firstuse::duplicates
