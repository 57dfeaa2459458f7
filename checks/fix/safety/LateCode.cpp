//===- LateCode.cpp - What may run when a static is gone ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/LateCode.h"
#include "checks/link/Emission.h"

using namespace llvm;

namespace firstuse {

static bool always(const Routine &) { return true; }

/// A call through a pointer that we lost may go to any function whose address
/// is taken.
static ProgramEffects::Closure withCallbacks(ProgramEffects &Effects,
                                             std::vector<NodeId> Starts) {
  ProgramEffects::Closure Done = Effects.everything(Starts, always);
  if (!Done.contains(Effects.Graph.idOf({EffectKind::UnknownCall})) &&
      !Done.contains(Effects.Graph.idOf({EffectKind::UnknownDisposal})))
    return Done;
  for (const Root &Each : Effects.entries())
    if (!Effects.Whole.mentions(Each.Code->Id).empty())
      Starts.push_back(Each.Start);
  return Effects.everything(Starts, always);
}

LateCode::LateCode(ProgramEffects &Effects, const Process &Around)
    : Effects(Effects), Whole(Effects.Whole), Around(Around) {
  std::vector<NodeId> Exits, ThreadExits, Signals, Entries, Callbacks;
  for (const Root &Each :
       concat<const Root>(Effects.exitRoots(), Effects.otherHandlers())) {
    (Each.Kind == RootKind::SignalHandler ? Signals : Exits)
        .push_back(Each.Start);
    if (Each.Kind == RootKind::ThreadExitHandler ||
        (Each.owner() && Each.owner()->Facts->ThreadLocal))
      ThreadExits.push_back(Each.Start);
    if (Each.Kind != RootKind::SignalHandler &&
        any_of(Effects.calleesOf(*Each.Code), [](const Routine *Code) {
          return (Code->Body->UsesBorrowed || Code->Body->Delegates) &&
                 Code->Body->Where.File;
        }))
      Borrowers.push_back(Each.Code);
  }
  for (const Routine &Code : Whole.routines()) {
    bool IsInternal = Whole.symbol(Code.Id).Internal;
    if (Whole.isMain(Code) || Code.Body->Role == FunctionRole::Destructor ||
        (!Code.Owner && IsInternal && !Whole.emission().isUsed(Code)))
      continue;
    bool IsCallback =
        !Code.Owner && (Code.Body->Virtual || Code.Body->Coroutine ||
                        !Whole.mentions(Code.Id).empty());
    bool IsNamed =
        !IsInternal &&
        (Code.Owner || (Code.Body->Where.File && !Code.Body->Private));
    if (IsCallback && Around.foreignCall(Code.File) != Absent)
      Callbacks.push_back(Effects.rootOf(Code, Time::AfterLoad).Start);
    if ((IsCallback || IsNamed) && Around.isOpen(Code.File))
      Entries.push_back(Effects.rootOf(Code, Time::AfterLoad).Start);
    if (!Code.Owner && is_contained(Around.deallocators(Code.File), &Code))
      Exits.push_back(Effects.rootOf(Code, Time::AfterLoad).Start);
  }
  AtExit = withCallbacks(Effects, Exits);
  AtThreadExit = withCallbacks(Effects, ThreadExits);
  OnSignal = withCallbacks(Effects, Signals);
  FromCallbacks = Effects.everything(Callbacks, always);
  FromOutside = Effects.everything(Entries, always);
}

Site LateCode::findUse(const ProgramEffects::Closure &Done,
                       const Variable &Var) const {
  Phase::Footprint Memory = Effects.phase(Time::AfterLoad).footprintOf(Var.Id);
  SmallVector<Effect> Uses{{EffectKind::Name, Var.Id}};
  for (EffectKind Kind : {EffectKind::Read, EffectKind::Write,
                          EffectKind::Escape, EffectKind::Expose}) {
    Uses.push_back({Kind, Var.Id, /*Behind=*/false});
    for (SymbolId Holder : Memory.Holders)
      Uses.push_back({Kind, Holder, /*Behind=*/true});
  }
  if (Memory.MayBeLost)
    Uses.append({{EffectKind::UnknownRead}, {EffectKind::UnknownWrite}});
  for (Effect Use : Uses)
    for (auto [Where, IsOwn] : listAt(Done, Effects.Graph.idOf(Use)))
      if (!(IsOwn && Use.Id == Var.Id) &&
          Whole.layout().shareProcess(Where.Code->File, Var.File))
        return Where;
  return {};
}

Site LateCode::useInSignalHandler(const Variable &Var) const {
  Site Use = findUse(OnSignal, Var);
  if (!Use)
    return {};
  // A handler that locks can hang already.
  for (const auto &[Id, Places] : OnSignal)
    if (Effect Each = Effects.Graph.effect(Id);
        Each.Kind == EffectKind::Call &&
        Whole.symbol(Each.Id).Kind == Category::Locks &&
        any_of(Places, [&](const ProgramEffects::Occurrence &Next) {
          return Whole.layout().shareProcess(Next.Where.Code->File, Var.File);
        }))
      return {};
  return Use;
}

bool LateCode::isExposed(const Variable &Var) const {
  bool CanBeNamed = Var.Facts->Scope != StaticScope::Function &&
                    (!Whole.isInSource(Var) || !Whole.symbol(Var.Id).Internal);
  return (CanBeNamed && Around.isOpen(Var.File)) || findUse(FromOutside, Var) ||
         (Around.losesPointers(Var.File) &&
          any_of(Borrowers, [&](const Routine *Other) {
            return Other->Id != Var.Id &&
                   Whole.layout().shareProcess(Other->File, Var.File);
          }));
}

bool LateCode::isLent(const Variable &Var) const {
  Phase::Footprint Memory = Effects.phase(Time::AfterLoad).footprintOf(Var.Id);
  bool CallsForeign = Around.foreignCall(Var.File) != Absent;
  // What clients can name counts as escaped, which isExposed() is about.
  if (Effects.isOpen(Var))
    Memory.HasEscaped = any_of(Effects.touches(Var.Id), [](const auto &Each) {
      return Each.Does.Kind == EffectKind::Escape;
    });
  bool HasExitCode = any_of(Effects.exitRoots(), [&](const Root &Other) {
    return Other.Code->Id != Var.Id &&
           Whole.layout().shareProcess(Other.file(), Var.File);
  });
  return Memory.IsUntracked ||
         (Memory.HasEscaped && (CallsForeign || HasExitCode)) ||
         (CallsForeign && findUse(FromCallbacks, Var));
}

std::vector<const Routine *> LateCode::callersOf(const Variable &Var) const {
  SetVector<const Routine *, std::vector<const Routine *>> Callers;
  SetVector<NodeId> Nodes;
  for (Site Each : Whole.mentions(Var.Id))
    Nodes.insert(Each.Code->Index);
  for (size_t Next = 0; Next < Nodes.size(); ++Next) {
    const Node &Own = Effects.Graph[Nodes[Next]];
    if (!Own.Deferred && !Own.Code->Owner)
      Callers.insert(Own.Code);
    for (const ProgramEffects::Incoming &Each : Effects.arrivalsAt(Nodes[Next]))
      Nodes.insert(Each.From);
  }
  return Callers.takeVector();
}

} // namespace firstuse
