//===- Entries.cpp - Entries that are needed too early --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Entries.h"
#include "checks/analysis/Components.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

/// What more roots than this add, such as a file's name, picks no one entry.
constexpr unsigned MaxAdders = 16;

Entries::Entries(Order &Sequence)
    : Sequence(Sequence), Effects(Sequence.Effects), Whole(Effects.Whole),
      Changes(Effects), Finders(catalogueList("finders")) {}

bool Entries::addsEntry(Site Use) {
  if (!Use.Action->isCall())
    return Use.Action->Kind == StepKind::Write;
  SymbolId Target = Whole.target(Use);
  auto [Entry, IsNew] = AddsByCallee.try_emplace(Target);
  if (!IsNew || Finders.contains(Whole.lastName(Target)))
    return Entry->second;
  auto IsWrite = [](Effect Each) {
    return Each.Kind == EffectKind::Write ||
           Each.Kind == EffectKind::UnknownWrite;
  };
  auto Writes = [&](const Routine *Callee) {
    if (Callee->Body->Constructs)
      return true;
    EffectSet Own = Effects.effectSet(Effects.rootOf(*Callee, Time::AfterLoad),
                                      Paths::WithoutFailures);
    return Effects.Graph.Sets.intersect(
               Own, Effects.select(AllWrites, IsWrite)) != 0;
  };
  TinyPtrVector<const Routine *> Callees =
      Whole.callees(Target, Use.Code->File);
  return Entry->second = Callees.empty() || any_of(Callees, Writes);
}

void Entries::forEachCallee(NodeId From, function_ref<void(NodeId)> Visit) {
  const Routine &Code = *Effects.Graph[From].Code;
  for (const Edge &Each : Effects.phase(Time::AtLoad).edgesOf(From)) {
    if (!takes(Paths::WithoutFailures, Each))
      continue;
    if (!Each.ToEffect) {
      Visit(Each.Target);
      continue;
    }
    // Whoever is given a template's getter for a type calls it at once.
    Effect Named = Effects.Graph.effect(Each.Target);
    if (Named.Kind == EffectKind::Name && Code.Body->Inline)
      for (const Routine *Getter : Whole.callees(Named.Id, Code.File))
        if (Getter->Body->Inline &&
            Getter->Body->Inputs == FirstArgumentOperand &&
            Finders.contains(Whole.lastName(Named.Id)))
          Visit(Getter->Index);
  }
}

EffectSet Entries::addStep(Site Use) {
  const Step &Action = *Use.Action;
  CallKeys Keys = Use.Code->Body->keysOf(Action);
  EffectSet Added = 0;
  auto Add = [&](std::uint32_t Key, bool Adds) {
    Added = Sets.unite(Added, Sets.single(Steps.size()));
    Steps.push_back({Key, Use, Adds});
  };
  for (std::uint32_t Key : {Keys.Name, Keys.Type})
    if (Key)
      Add(Key, addsEntry(Use));
  // As in `Class("Circle", "Shape")`, one call may add an entry and need
  // another.
  if (Keys.Other && Action.Kind == StepKind::Call && Keys.OtherArgument < 32 &&
      any_of(
          Whole.callees(Whole.target(Use), Use.Code->File),
          [&](const Routine *Callee) {
            return Callee->Body->SearchesBy >> Keys.OtherArgument & 1;
          }))
    Add(Keys.Other, /*Adds=*/false);
  return Added;
}

EffectSet Entries::stepsOf(NodeId Start) {
  auto Gather = [&](ArrayRef<NodeId> Component, bool) {
    EffectSet All = 0;
    for (NodeId Member : Component) {
      forEachCallee(Member, [&](NodeId Next) {
        All = Sets.unite(All, StepsByNode.lookup(Next));
      });
      if (const Routine &Code = *Effects.Graph[Member].Code;
          Member == Code.Index)
        for (const Step &Action : Code.Body->Steps)
          All = Sets.unite(All, addStep({&Code, &Action}));
    }
    for (NodeId Member : Component)
      StepsByNode[Member] = All;
  };
  if (!StepsByNode.contains(Start))
    forEachComponent(
        Start,
        [&](NodeId From, VertexVisitor Visit) {
          forEachCallee(From, [&](NodeId Next) {
            if (!StepsByNode.contains(Next))
              Visit(Next);
          });
        },
        Gather);
  return StepsByNode.at(Start);
}

std::optional<Effect> Entries::useOf(const Root &User, Site Needs,
                                     SymbolId Table) {
  SmallVector<Root, 2> Starts{User};
  if (Needs)
    Starts.push_back(Effects.rootOf(*Needs.Code, Time::AfterLoad));
  for (const Root &Start : Starts)
    for (EffectKind Kind : {EffectKind::Read, EffectKind::Write})
      for (bool Behind : {false, true})
        if (Effects.may(Start, {Kind, Table, Behind}, Paths::WithoutFailures))
          return Effect{Kind, Table, Behind};
  return std::nullopt;
}

std::optional<Entries::Unordered> Entries::match(Adder Adds, const Root &User,
                                                 Site Needs) {
  if (!Whole.runTogether(Adds.Start->file(), User.file()))
    return std::nullopt;
  auto Pair = [&](Effect Change, Effect Use) {
    return Unordered{{Adds.Start, Change, {Adds.Where}}, {&User, Use, {Needs}}};
  };
  // If the table is in a library, all we see is the calls that have the key.
  auto IsOutside = [&](Site Use) {
    return Use.Action->Kind == StepKind::Call &&
           Whole.callees(Whole.target(Use), Use.Code->File).empty();
  };
  CallKeys Keys = Needs.Code->Body->keysOf(*Needs.Action);
  if (IsOutside(Needs)) {
    if (IsOutside(Adds.Where) &&
        ((Keys.Type &&
          Keys.Type ==
              Adds.Where.Code->Body->keysOf(*Adds.Where.Action).Type) ||
         Whole.lastName(Whole.target(Adds.Where)).contains("egister")))
      return Pair({EffectKind::Call, Whole.target(Adds.Where)},
                  {EffectKind::Call, Whole.target(Needs)});
    return std::nullopt;
  }
  // A search by which the other root adds its entry makes what is missing.
  auto Creates = [&](Effect Change) {
    return Needs.Action->Kind == StepKind::Call && !Keys.Other &&
           any_of(Whole.callees(Whole.target(Needs), Needs.Code->File),
                  [&](const Routine *Search) {
                    return Effects.may(Effects.rootOf(*Search, Time::AfterLoad),
                                       Change) &&
                           is_contained(Effects.calleesOf(*Adds.Where.Code),
                                        Search);
                  });
  };
  for (Effect Change : Changes.of(*Adds.Start))
    if (std::optional<Effect> Use = useOf(User, Needs, Change.Id);
        Use && Change.Id != User.Code->Id && !Creates(Change))
      return Pair(Change, *Use);
  return std::nullopt;
}

/// The matches have one user and one entry, which any of their adders provides.
void Entries::addUnordered(ArrayRef<Unordered> Matches,
                           std::vector<Unordered> &Found) {
  if (any_of(Matches, [&](const Unordered &Each) {
        return Each.Adds.User->Code->Id == Each.Needs.User->Code->Id ||
               Sequence.runsBefore(*Each.Adds.User, *Each.Needs.User);
      }))
    return;
  for (Unordered Each : Matches) {
    // The whole way is better than its one step, if it is the way to that step.
    for (Conflict *Side : {&Each.Adds, &Each.Needs})
      if (CallPath Path = Effects.pathTo(*Side->User, Side->Does);
          Side->Path.empty() || !Side->Path.front().isInProject() ||
          any_of(Path, [&](Site Where) {
            return Where.Action == Side->Path.front().Action;
          }))
        Side->Path = std::move(Path);
    Found.push_back(std::move(Each));
  }
}

/// The root keeps a copy of a whole table, or its size.
void Entries::findWholeTables(const Root &User, EffectSet TableReads,
                              std::vector<Unordered> &Found) {
  if (!User.owner() || isUnused(Whole, *User.owner()))
    return;
  for (Effect Use :
       Effects.effectsAmong(TableReads, User, Paths::WithoutFailures)) {
    if (Use.Id == User.Code->Id)
      continue;
    std::vector<Unordered> Matches;
    for (const Root *Start : Writers[Use.Id])
      if (Whole.runTogether(Start->file(), User.file()))
        Matches.push_back({{Start, {EffectKind::Write, Use.Id}}, {&User, Use}});
    addUnordered(Matches, Found);
  }
}

std::vector<Entries::Unordered> Entries::unordered() {
  DenseMap<std::uint32_t, SmallVector<Adder, 1>> Adders;
  for (const Root &Start : Effects.loadRoots()) {
    for (Effect Change : Changes.of(Start))
      if (!Change.Behind &&
          Whole.definitions(Change.Id).front()->Facts->Container)
        Writers[Change.Id].insert(&Start);
    for (EffectId Id : Sets.members(stepsOf(Start.Start)))
      if (auto [Key, Where, Adds] = Steps[Id]; Adds)
        if (SmallVector<Adder, 1> &Own = Adders[Key];
            Own.size() <= MaxAdders &&
            (Own.empty() || Own.back().Start != &Start))
          Own.push_back({&Start, Where});
  }
  EffectSet TableReads = Effects.select([&](Effect Use) {
    return Use.Kind == EffectKind::Read && !Use.Behind &&
           Writers.contains(Use.Id);
  });
  std::vector<Unordered> Found;
  for (const Root &User : Effects.loadRoots()) {
    bool Searches = false;
    for (EffectId Id : Sets.members(stepsOf(User.Start))) {
      auto [Key, Where, Adds] = Steps[Id];
      Searches |= !Adds;
      ArrayRef<Adder> Own = listAt(Adders, Key);
      if (Adds || Own.size() > MaxAdders ||
          any_of(Own, [&](Adder Each) { return Each.Start == &User; }))
        continue;
      std::vector<Unordered> Matches;
      for (Adder Each : Own)
        if (std::optional<Unordered> Pair = match(Each, User, Where))
          Matches.push_back(std::move(*Pair));
      addUnordered(Matches, Found);
    }
    if (!Searches)
      findWholeTables(User, TableReads, Found);
  }
  return Found;
}

} // namespace firstuse
