//===- LateCode.cpp - What may run when a static is gone ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/LateCode.h"

using namespace llvm;

namespace firstuse {

static bool always(const Routine &) { return true; }

/// A call through a pointer that we lost may go to any function whose address
/// is taken.
static ProgramEffects::Closure withCallbacks(ProgramEffects &Effects,
                                             std::vector<NodeId> Starts) {
  ProgramEffects::Closure Done = Effects.everything(Starts, always);
  if (!Done.contains(Effects.Graph.idOf({EffectKind::UnknownCall})))
    return Done;
  for (const Root &Each : Effects.entries())
    if (!Effects.Whole.mentions(Each.Code->Id).empty())
      Starts.push_back(Each.Start);
  return Effects.everything(Starts, always);
}

LateCode::LateCode(ProgramEffects &Effects)
    : Effects(Effects), Whole(Effects.Whole) {
  std::vector<NodeId> Exits, Signals, Entries;
  for (const Root &Each :
       concat<const Root>(Effects.exitRoots(), Effects.otherHandlers()))
    (Each.Kind == RootKind::SignalHandler ? Signals : Exits)
        .push_back(Each.Start);
  AtExit = withCallbacks(Effects, Exits);
  OnSignal = Effects.everything(Signals, always);

  for (const Root &Each : Effects.entries())
    if (!Whole.isMain(*Each.Code))
      Entries.push_back(Each.Start);
  for (const Variable &Var : Whole.variables())
    if (Var.Initializer && !Whole.symbol(Var.Id).Internal)
      Entries.push_back(Var.Initializer->Index);
  FromOutside = Effects.everything(
      Entries, [&](const Routine &Code) { return Whole.isOpen(Code.File); });
}

Site LateCode::findUse(const ProgramEffects::Closure &Done,
                       const Variable &Var) const {
  SmallVector<Effect> Uses{{EffectKind::Name, Var.Id}};
  for (bool Behind : {false, true})
    for (EffectKind Kind : {EffectKind::Read, EffectKind::Write,
                            EffectKind::Escape, EffectKind::Expose})
      Uses.push_back({Kind, Var.Id, Behind});
  // A pointer that we lost can lead only to a static whose address is kept.
  if (Effects.phase(Time::AfterLoad).isHeld(Var.Id))
    Uses.append({{EffectKind::UnknownRead}, {EffectKind::UnknownWrite}});
  for (Effect Use : Uses)
    for (Site Where : listAt(Done, Effects.Graph.idOf(Use)))
      if (Whole.layout().shareProcess(Where.Code->File, Var.File))
        return Where;
  return {};
}

Site LateCode::useAtThreadExit(const Variable &Var) const {
  std::vector<NodeId> Ends;
  for (const Variable &Other : Whole.variables())
    if (Other.Facts->ThreadLocal && Other.Destructor && Other.Id != Var.Id)
      Ends.push_back(Other.Destructor->Index);
  for (const Root &Each : Effects.otherHandlers())
    if (Each.Kind == RootKind::ThreadExitHandler)
      Ends.push_back(Each.Start);
  return findUse(withCallbacks(Effects, Ends), Var);
}

bool LateCode::isExposed(const Variable &Var) const {
  bool CanBeNamed = Var.Facts->Scope != StaticScope::Function &&
                    (!Whole.isInSource(Var) || !Whole.symbol(Var.Id).Internal);
  return (CanBeNamed && Whole.isOpen(Var.File)) || findUse(FromOutside, Var);
}

} // namespace firstuse
