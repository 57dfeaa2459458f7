//===- ProgramEffects.cpp - What runs, and what it does -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ProgramEffects.h"
#include "checks/analysis/Frame.h"
#include "checks/analysis/Schedule.h"
#include "checks/link/Emission.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

ProgramEffects::ProgramEffects(const Program &Whole, unsigned Parallel)
    : Whole(Whole), Graph(Whole), Functions(Graph) {
  std::vector<const Routine *> Used, Entered;
  for (const Routine &Code : Whole.routines()) {
    // A header's unused `static` functions are in every file, and never run.
    if (!Code.Owner && Whole.symbol(Code.Id).Internal &&
        !Whole.emission().isUsed(Code))
      continue;
    Used.push_back(&Code);
    if (isCalledFromOutside(Code))
      Entered.push_back(&Code);
  }
  summarizeAll(Functions, Used, Parallel);
  for (auto [Code, Edges] :
       zip_equal(Entered, evaluateEntries(Functions, Entered, Parallel)))
    addEntryNode(*Code, std::move(Edges));

  std::vector<NodeId> Early, All;
  for (const Routine &Code : make_pointee_range(Used)) {
    All.push_back(Code.Index);
    if (Whole.isMain(Code))
      Mains.push_back(&Code);
    FunctionRole Role = Code.Body->Role;
    if (isLoadRoot(Code))
      LoadRoots.push_back(rootOf(Code, Time::AtLoad));
    else if (Role == FunctionRole::Destructor ||
             Role == FunctionRole::RunsAtExit)
      ExitRoots.push_back(rootOf(Code, Time::AfterLoad));
    else if (EntryNodes.contains(&Code))
      Entries.push_back(rootOf(Code, Time::AfterLoad));
    else if (Code.Owner && !Code.Owner->Facts->Dynamic)
      Early.push_back(Code.Index);
  }
  for (const Root &Each : LoadRoots)
    Early.push_back(Each.Start);
  for (const Root &Each : concat<Root>(LoadRoots, ExitRoots, Entries))
    All.push_back(Each.Start);

  std::vector<SymbolId> Open;
  for (const Variable &Var : Whole.variables())
    if (isOpen(Var))
      Open.push_back(Var.Id);
  Phases[unsigned(Time::AtLoad)].emplace(Functions, Early,
                                         ArrayRef<SymbolId>());
  Phases[unsigned(Time::AfterLoad)].emplace(Functions, All, Open);
  addHandlers();
}

bool ProgramEffects::isOpen(const Variable &Var) const {
  const Static &Facts = *Var.Facts;
  return Whole.isOpen(Var.File) && !Whole.symbol(Var.Id).Internal &&
         !Facts.Const && !Facts.Private && Facts.Scope != StaticScope::Function;
}

bool ProgramEffects::isLoadRoot(const Routine &Code) const {
  if (Code.Body->Role != FunctionRole::Initializer)
    return Code.Body->Role == FunctionRole::RunsAtLoad;
  const Static &Facts = *Code.Owner->Facts;
  return Facts.Dynamic && !Facts.isLazy() && !Facts.isLibrary();
}

bool ProgramEffects::isEntry(const Routine &Code) const {
  const Function &Body = *Code.Body;
  return (
      Whole.isMain(Code) ||
      (Whole.isOpen(Code.File) && Body.Where.File &&
       (Body.Virtual || (!Whole.symbol(Code.Id).Internal && !Body.Private))));
}

bool ProgramEffects::isCalledFromOutside(const Routine &Code) const {
  return Code.Body->Role == FunctionRole::Ordinary &&
         (isEntry(Code) || !Whole.mentions(Code.Id).empty());
}

NodeId ProgramEffects::entryNode(const Routine &Code) {
  if (Code.Owner)
    return Code.Index;
  if (auto Known = EntryNodes.find(&Code); Known != EntryNodes.end())
    return Known->second;
  return addEntryNode(Code, Frame(Functions, Code).evaluateEntry());
}

NodeId ProgramEffects::addEntryNode(const Routine &Code, EdgeList Edges) {
  NodeId Made = EntryNodes[&Code] = Graph.addNode(Code);
  Graph[Made].Edges = std::move(Edges);
  return Made;
}

Root ProgramEffects::rootOf(const Routine &Code, Time Runs) {
  static constexpr RootKind Kinds[] = {
      RootKind::Entry, RootKind::LoadFunction, RootKind::ExitFunction,
      RootKind::Initializer, RootKind::Destructor};
  Root Made{Kinds[unsigned(Code.Body->Role)], &Code, entryNode(Code), Runs};
  if (Made.Kind == RootKind::Entry && !isEntry(Code))
    Made.Kind = RootKind::Callback;
  if (std::optional<Phase> &Solved = Phases[unsigned(Runs)])
    Solved->add(Made.Start);
  return Made;
}

void ProgramEffects::addHandlers() {
  for (const auto &[Registration, Handlers] :
       phase(Time::AfterLoad).handlers()) {
    const Node &Own = Graph[Registration];
    auto [Kind, Into] = std::pair(RootKind::Thread, &Threads);
    if (Own.Deferred->Kind == OperationKind::AtExit)
      std::tie(Kind, Into) = std::pair(RootKind::ExitHandler, &ExitRoots);
    else if (Own.Deferred->Kind == OperationKind::OnSignal)
      std::tie(Kind, Into) = std::pair(RootKind::SignalHandler, &OtherHandlers);
    else if (Own.Deferred->Kind == OperationKind::AtThreadExit)
      std::tie(Kind, Into) =
          std::pair(RootKind::ThreadExitHandler, &OtherHandlers);
    for (auto [Handler, Call] : Handlers)
      for (const Routine *Code : Whole.callees(Handler, Own.Code->File))
        Into->push_back({Kind, Code, Call, Time::AfterLoad, Registration});
  }
}

bool ProgramEffects::may(const Root &From, Effect What, Paths Which) {
  return Graph.Sets.contains(effectSet(From, Which), Graph.idOf(What));
}

Answer ProgramEffects::does(const Root &From, Effect What, Paths Which) {
  if (may(From, What, Which))
    return Graph.Sets.contains(phase(From.Runs).must(From.Start),
                               Graph.idOf(What))
               ? Answer::Always
               : Answer::Sometimes;
  // A pointer that we lost can lead only to a static whose address is kept.
  bool IsHeld = What.isAccess() && phase(Time::AfterLoad).isHeld(What.Id);
  for (Effect Each : effectsOf(From, Which)) {
    bool IsUnseen = Each.Kind == EffectKind::UnknownCall ||
                    (Each.Kind == EffectKind::Call &&
                     Whole.symbol(Each.Id).Kind <= Category::System);
    bool IsLost =
        Each.Kind == (What.Kind == EffectKind::Read ? EffectKind::UnknownRead
                                                    : EffectKind::UnknownWrite);
    if (IsUnseen || (IsLost && IsHeld))
      return Answer::Unknown;
  }
  return Answer::Never;
}

EffectSet ProgramEffects::effectsAt(const Root &From, HazardLevel Level) {
  if (Level >= HazardLevel::Remote)
    return effectSet(From);
  EffectSet Usual = effectSet(From, Paths::WithoutFailures);
  return Level == HazardLevel::Possible
             ? Usual
             : Graph.Sets.intersect(Usual, phase(From.Runs).must(From.Start));
}

static std::vector<Effect> listEffects(const EffectGraph &Graph,
                                       EffectSet Set) {
  std::vector<Effect> All;
  for (EffectId Id : Graph.Sets.members(Set))
    All.push_back(Graph.effect(Id));
  return All;
}

std::vector<Effect> ProgramEffects::effectsOf(const Root &From, Paths Which) {
  return listEffects(Graph, effectSet(From, Which));
}

std::vector<Effect>
ProgramEffects::effectsAmong(EffectSet Wanted, const Root &From, Paths Which) {
  return listEffects(Graph,
                     Graph.Sets.intersect(effectSet(From, Which), Wanted));
}

EffectSet ProgramEffects::select(function_ref<bool(Effect)> Filter) {
  Selection None;
  return select(None, Filter);
}

EffectSet ProgramEffects::select(Selection &Known,
                                 function_ref<bool(Effect)> Filter) {
  std::vector<EffectId> New;
  // A question about no symbol also leaves an effect in the table.
  for (; Known.Count < Graph.effectCount(); ++Known.Count)
    if (Effect Each = Graph.effect(Known.Count);
        (Each.Id != Absent || Each.Kind >= EffectKind::UnknownCall) &&
        Filter(Each))
      New.push_back(Known.Count);
  return Known.Chosen = Graph.Sets.unite(Known.Chosen, Graph.Sets.of(New));
}

EffectSet ProgramEffects::callsOf(StringRef List) {
  Selection &Calls = Listed[List];
  if (Calls.Count == Graph.effectCount())
    return Calls.Chosen;
  NameSet Names = catalogueList(List);
  return select(Calls, [&](Effect Each) {
    return Each.Kind == EffectKind::Call &&
           Names.contains(withoutArguments(Whole.name(Each.Id)));
  });
}

EffectSet ProgramEffects::deviceCalls() {
  return select([&](Effect Each) {
    return Each.Kind == EffectKind::Call &&
           Whole.symbol(Each.Id).isDeviceCall();
  });
}

EffectSet ProgramEffects::entriesTo(unsigned Runtime, RoleSet Roles) {
  return select([&](Effect Each) {
    return Each.Kind == EffectKind::Enter && Whole.hasRole(Each.Id, Roles) &&
           Whole.partOf(Each.Id).Runtime == Runtime;
  });
}

} // namespace firstuse
