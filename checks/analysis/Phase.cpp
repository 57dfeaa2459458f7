//===- Phase.cpp - What statics hold --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Phase.h"
#include "checks/analysis/Frame.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

/// A cell with more, such as a registry of every operator, is unknown.
constexpr unsigned MaxValues = 256, MaxAddresses = 64;
/// An argument is replaced by what it stands for if that is so few terms.
constexpr unsigned FewValues = 6;

static bool areTooMany(const ValueSet &Values, const TermTable &Terms) {
  auto IsAddress = [&](TermId Each) { return Terms.isAddress(Each); };
  return Values.size() > MaxValues ||
         (Values.size() > MaxAddresses &&
          count_if(Values, IsAddress) > MaxAddresses);
}

Phase::Phase(Summarizer &Functions, ArrayRef<NodeId> Starts,
             ArrayRef<SymbolId> Open)
    : Functions(Functions), Graph(Functions.Graph), Terms(Graph.Terms) {
  for (SymbolId Static : Open)
    escape(Terms.leaf(TermKind::Static, Static));
  for (NodeId Start : Starts)
    reach(Start);
  Progress Counter("following pointers");
  solve(&Counter);
}

ArrayRef<Edge> Phase::edgesOf(NodeId Id) const {
  return Graph[Id].Deferred ? listAt(Resolved, Id) : ArrayRef(Graph[Id].Edges);
}

SmallVector<const Edge *> Phase::allEdgesOf(const Routine &Code) const {
  SmallVector<const Edge *> All(make_pointer_range(edgesOf(Code.Index)));
  for (NodeId Guarded : Graph[Code.Index].Guarded)
    append_range(All, make_pointer_range(edgesOf(Guarded)));
  return All;
}

void Phase::reach(NodeId Start) {
  for (SmallVector<NodeId> Pending{Start}; !Pending.empty();) {
    NodeId Id = Pending.pop_back_val();
    if (Id >= IsReached.size()) {
      IsReached.resize(Graph.size() * 2);
      IsQueued.resize(IsReached.size());
    }
    if (IsReached[Id])
      continue;
    IsReached.set(Id);
    Reached.push_back(Id);
    if (Graph[Id].Deferred) {
      enqueue(Id);
      continue;
    }
    Functions.effectsOf(*Graph[Id].Code);
    for (const Edge &Next : Graph[Id].Edges)
      if (std::optional<NodeId> Target = Graph.nodeBehind(Next))
        Pending.push_back(*Target);
  }
}

void Phase::enqueue(NodeId Id) {
  if (IsQueued[Id])
    return;
  IsQueued.set(Id);
  OperationKind Kind = Graph[Id].Deferred->Kind;
  bool Stores = Kind == OperationKind::Store || Kind == OperationKind::Escape;
  bool Calls = Kind >= OperationKind::Call && Kind != OperationKind::Join;
  Queues[Stores ? 0 : Calls ? 1 : 2].push_back(Id);
}

void Phase::solve(Progress *Counter) {
  for (;;) {
    while (OpaqueCount < Graph.opaqueStatics().size())
      escape(
          Terms.leaf(TermKind::Static, Graph.opaqueStatics()[OpaqueCount++]));
    auto *Queue =
        find_if(Queues, [](const auto &Each) { return !Each.empty(); });
    if (Queue == Queues.end())
      return;
    SaveAndRestore Reading(Reader, Queue->front());
    Queue->pop_front();
    IsQueued.reset(Reader);
    evaluate(Reader);
    if (Counter)
      Counter->advance();
  }
}

void Phase::evaluate(NodeId Id) {
  const Node &Own = Graph[Id];
  Operation Does = *Own.Deferred;
  if (Does.Kind >= OperationKind::Join)
    return evaluateKept(Id);
  ValueSet Subjects = resolve(Does.Subject);
  if (Does.Kind == OperationKind::Store)
    return store(Subjects, resolve(Does.Operands.front()));
  if (Does.Kind == OperationKind::Escape) {
    escape(Subjects);
    if (Terms.kind(Does.Subject) != TermKind::Load)
      return;
  }
  // A path that starts afresh from an object can go further.
  for (ValueSet &Operand : Does.Operands)
    if (any_of(Operand, [&](TermId Each) { return Terms[Each].Depth > 1; }))
      if (ValueSet Known = resolve(Operand);
          !Known.empty() && Known.size() <= FewValues) {
        Operand = Known;
        Operand.insert(TermTable::Any);
      }
  EdgeList Edges = Frame(Functions, *Own.Code, Own.Generation)
                       .evaluateDeferred(Does, Subjects);
  for (const Edge &Next : Edges)
    if (std::optional<NodeId> Target = Graph.nodeBehind(Next))
      reach(*Target);
  Resolved[Id] = std::move(Edges);
}

void Phase::evaluateKept(NodeId Id) {
  const Node &Own = Graph[Id];
  const ValueSet &Code = Own.Deferred->Operands.front();
  EdgeList Edges;
  for (TermId Each : resolve(Code)) {
    if (Terms.kind(Each) != TermKind::Function)
      continue;
    NodeId Call = Graph.defer(
        {OperationKind::Call, false, Absent, Each, {{}, {}, Code, Code, Code}},
        *Own.Code, Own.Generation);
    reach(Call);
    if (Own.Deferred->Kind == OperationKind::Join)
      Edges.push_back(Edge{Call, false, Likelihood::Sometimes, false});
    else
      Registered[Id].insert({Terms[Each].Id, Call});
  }
  if (Own.Deferred->Kind != OperationKind::Join)
    return;
  // What runs at the thread's end can be told only once its calls are resolved.
  if (!Queues[0].empty() || !Queues[1].empty())
    return enqueue(Id);
  append_range(Edges, threadEnds(Edges, *Own.Code));
  Resolved[Id] = std::move(Edges);
}

/// The destructors of the keys and thread_locals that a thread may use.
EdgeList Phase::threadEnds(ArrayRef<Edge> Thread, const Routine &Code) {
  EdgeList Ends;
  SetVector<NodeId> Seen;
  auto AddEnd = [&](NodeId End) {
    reach(End);
    if (Seen.insert(End))
      Ends.push_back(Edge{End, false, Likelihood::Sometimes, false});
  };
  for (const Edge &Start : Thread)
    Seen.insert(Start.Target);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    for (const Edge &Each : EdgeList(edgesOf(Seen[Next]))) {
      if (!Each.ToEffect) {
        Seen.insert(Each.Target);
        continue;
      }
      Effect Done = Graph.effect(Each.Target);
      if (Done.Kind == EffectKind::Register &&
          Graph[Done.Id].Deferred->Kind == OperationKind::AtThreadExit)
        for (auto [Handler, Call] : Registered.lookup(Done.Id))
          AddEnd(Call);
      if (Done.Kind == EffectKind::Build)
        if (const Variable *Var = Graph.Whole.variable(Done.Id, Code.File);
            Var && Var->Facts->ThreadLocal && Var->Destructor)
          AddEnd(Var->Destructor->Index);
    }
  return Ends;
}

Phase::Footprint Phase::footprintOf(SymbolId Static) {
  Footprint Found;
  Found.MayBeLost = isHeld(Static);
  SetVector<TermId> &Seen = Found.Objects;
  Seen.insert(Terms.leaf(TermKind::Static, Static));
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    if (SymbolId Holder = Terms.holderOf(Seen[Next]); Holder != Absent)
      Found.Holders.insert(Holder);
    else
      Found.IsUntracked = true;
    const Object &Own = Objects[Seen[Next]];
    Found.HasEscaped |= Own.HasEscaped;
    Found.MayBeLost |= Own.HasEscaped;
    for (TermId Address : Own.Cells)
      for (TermId Value : Cells.find(Address)->second.Values) {
        Found.MayBeLost |= Value == TermTable::Unknown;
        if (Terms.kind(Value) == TermKind::Function)
          Found.Functions.push_back(Terms[Value].Id);
        if (Terms.kind(Terms.objectOf(Value)) == TermKind::Heap)
          Seen.insert(Terms.objectOf(Value));
      }
  }
  return Found;
}

ValueSet Phase::resolve(const ValueSet &Values) {
  ValueSet All;
  for (TermId Each : Values)
    All.insert(resolveTerm(Each));
  return All;
}

ValueSet Phase::resolveTerm(TermId Id) {
  Term Own = Terms[Id];
  if (Own.Kind == TermKind::Beyond || Terms.isLatent(Id))
    return TermTable::Unknown;
  if (Own.Depth == 0)
    return Id;
  ValueSet Found;
  for (TermId Base : resolveTerm(Own.Base)) {
    if (Base == TermTable::Unknown) {
      Found.insert(Base);
    } else if (Terms.isAddress(Base) && Own.Kind == TermKind::Field) {
      Found.insert(Terms.field(Base, Own.Id, Own.InnerField));
    } else if (Terms.isAddress(Base)) {
      Cell &From = cell(Base);
      if (Reader != Absent && !From.IsFull)
        From.Readers.insert(Reader);
      Found.insert(From.Values);
      if (Objects[Terms.objectOf(Base)].HasEscaped)
        Found.insert(TermTable::Unknown);
    }
    if (areTooMany(Found, Terms))
      return TermTable::Unknown;
  }
  return Found;
}

Phase::Cell &Phase::cell(TermId Address) {
  auto [Entry, IsNew] = Cells.try_emplace(Address);
  if (IsNew)
    Objects[Terms.objectOf(Address)].Cells.push_back(Address);
  return Entry->second;
}

void Phase::store(const ValueSet &Addresses, const ValueSet &Values) {
  for (TermId Each : Values)
    if (Term Whole = Terms[Terms.objectOf(Each)];
        Whole.Kind == TermKind::Static)
      Held.insert(Whole.Id);
  for (TermId Address : Addresses)
    if (Terms.isAddress(Address))
      storeInCell(Address, Values);
}

void Phase::storeInCell(TermId Address, const ValueSet &Values) {
  if (Address == TermTable::Unknown || cell(Address).IsFull)
    return escape(Values);
  Cell &To = cell(Address);
  if (!To.Values.insert(Values))
    return;
  for (NodeId Each : To.Readers)
    enqueue(Each);
  if (areTooMany(To.Values, Terms)) {
    To.IsFull = true;
    Graph.Limits.note(Budget::Values, Terms.holderOf(Address));
    escape(std::exchange(To.Values, TermTable::Unknown));
  } else if (Objects[Terms.objectOf(Address)].HasEscaped) {
    escape(Values);
  }
}

void Phase::escape(const ValueSet &Values) {
  for (SmallVector<TermId> Pending(Values.begin(), Values.end());
       !Pending.empty();) {
    TermId Whole = Terms.objectOf(Pending.pop_back_val());
    Term Own = Terms[Whole];
    if ((Own.Kind != TermKind::Static && Own.Kind != TermKind::Heap) ||
        std::exchange(Objects[Whole].HasEscaped, true))
      continue;
    if (Own.Kind == TermKind::Static)
      Held.insert(Own.Id);
    for (TermId Address : Objects[Whole].Cells) {
      const Cell &Inside = Cells.find(Address)->second;
      append_range(Pending, Inside.Values);
      for (NodeId Each : Inside.Readers)
        enqueue(Each);
    }
  }
}

} // namespace firstuse
