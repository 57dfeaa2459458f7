//===- FrameSummary.cpp - What a caller needs to know ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Frame.h"

using namespace llvm;

namespace firstuse {

Frame::Occasion Frame::Occasion::weakened() const {
  Occasion Weaker = *this;
  Weaker.If.weaken();
  Weaker.FollowsStep = false;
  return Weaker;
}

TraceId Frame::traceOf(const Occasion &At) {
  if (At.Whole)
    return At.Whole;
  if (At.Caller || At.Within)
    return At.Whole = Graph.Traces.join(At.Caller ? traceOf(*At.Caller) : 0,
                                        At.Within);
  if (Current && !CurrentTrace)
    CurrentTrace = Graph.Traces.single({&Code, Current});
  return CurrentTrace;
}

void Frame::addEdge(std::uint32_t Target, bool ToEffect, const Occasion &At) {
  if (!isRecording())
    return;
  NodeId From = Code.Index;
  if (At.If.isGuarded()) {
    From = Graph.guardedNode(From, At.If);
    Occasion Guarded{{Likelihood::Always, At.If.Tests}};
    // The edges of that node have the rest of the way.
    Guarded.IsPathless = true;
    addLatent({OperationKind::Include, false, From}, Guarded);
  }
  // What is sure to happen is kept for each block, to tell what comes first.
  bool IsOrdered =
      At.FollowsStep && Current &&
      (ToEffect ? Graph.effect(Target).Kind == EffectKind::Build ||
                      Graph.effect(Target).Kind == EffectKind::Register
                : !Graph[Target].Deferred ||
                      Graph[Target].Deferred->Kind >= OperationKind::Call);
  auto [Entry, IsNew] =
      EdgeIndex.try_emplace({Make_64(From, Target << 1 | ToEffect),
                             IsOrdered ? Current->Block : Absent},
                            Edges.size());
  if (!IsNew && Edges[Entry->second].second.When <= At.If.When)
    return;
  Edge Made{Target, ToEffect, At.If.When, IsOrdered, traceOf(At), Current};
  if (IsNew)
    Edges.emplace_back(From, Made);
  else
    Edges[Entry->second].second = Made;
}

void Frame::addLatent(Operation Does, const Occasion &At) {
  if (!isRecording())
    return;
  Condition If = At.If;
  if (IsWidening) {
    If = {std::max(If.When, Likelihood::Sometimes)};
    if (Terms[Does.Subject].Depth > 0)
      Does.Subject = Terms.beyond(Does.Subject);
  }
  std::uint64_t Rest = unsigned(Does.Kind) << 1 | Does.Optional;
  if (If.isGuarded())
    Rest |= std::uint64_t(
                Guards.try_emplace(If.guard(), Guards.size() + 1).first->second)
            << 8;
  auto [Entry, IsNew] = LatentIndex.try_emplace(
      {Make_64(Does.Subject, Does.Target), Rest}, Latents.size());
  if (IsNew)
    return Latents.push_back(
        {std::move(Does), If, At.Age, At.IsPathless ? 0 : traceOf(At)});
  Pending &Old = Latents[Entry->second];
  if (Old.Does.Operands.size() < Does.Operands.size())
    Old.Does.Operands.resize(Does.Operands.size(), TermTable::Any);
  for (auto [Index, Operand] : enumerate(Old.Does.Operands)) {
    // An empty operand stands for any number.
    ValueSet More = Index < Does.Operands.size()
                        ? std::move(Does.Operands[Index])
                        : ValueSet();
    if (Operand.empty() != More.empty())
      More.insert(TermTable::Any);
    Operand.insert(More);
    bound(Operand);
  }
  Old.Age = std::min(Old.Age, At.Age);
  if (If.When < Old.If.When) {
    Old.If = If;
    Old.Path = traceOf(At);
  }
}

/// The objects that an operation names outlive the function, with what they
/// hold. Returns a number that they are all below.
size_t Frame::addObjectContents() {
  ValueSet Named;
  for (const Pending &Each : Latents) {
    Named.insert(Each.Does.Subject);
    for (const ValueSet &Operand : Each.Does.Operands)
      Named.insert(Operand);
  }
  DenseSet<const Object *> Seen;
  size_t Count = 0;
  Occasion At = Occasion().weakened();
  forEachReachable(Named, [&](Object &Each) {
    if (!Seen.insert(&Each).second)
      return false;
    for (TermId Cell : Each.Cells)
      addLatent(
          {OperationKind::Store, false, Absent, Cell, {Cells[Cell].Values}},
          At);
    if (Each.HasEscaped)
      addLatent(
          {OperationKind::Escape, false, Absent, ObjectTerms.at(Each.Key)}, At);
    Count = std::max<size_t>(Count, Terms[ObjectTerms.at(Each.Key)].Id + 1);
    return true;
  });
  return Count;
}

void Frame::widen() {
  // What is near the parameters matters most.
  auto Rank = [&](const Pending &Each) {
    return std::tuple(Each.Does.Kind != OperationKind::Return,
                      Terms[Each.Does.Subject].Depth +
                          bool(freshObject(Each.Does.Subject)),
                      Each.Age);
  };
  std::vector<Pending> All = std::exchange(Latents, {});
  LatentIndex.clear();
  SmallVector<Pending *> Ranked(make_pointer_range(All));
  sort(Ranked, [&](const Pending *A, const Pending *B) {
    return std::pair(Rank(*A), A) < std::pair(Rank(*B), B);
  });
  MayPublish = false;
  Graph.Limits.note(Budget::Latent, Code.Id);
  for (auto [Index, Each] : enumerate(make_pointee_range(Ranked))) {
    IsWidening = Index >= Max.Latent;
    Occasion At{Each.If, false, Each.Age, nullptr, Each.Path};
    Operation &Does = Each.Does;
    if (IsWidening)
      At.If = {std::max(At.If.When, Likelihood::Sometimes)};
    if (!IsWidening || Does.Kind == OperationKind::Return ||
        (Does.Kind > OperationKind::Store &&
         Does.Kind <= OperationKind::Escape)) {
      addLatent(std::move(Does), At);
    } else if (Does.Kind == OperationKind::Store) {
      escape(Does.Operands.front(), At);
      // Whoever loads from there must not take the cell for empty.
      if (Terms.isLatent(Does.Subject))
        addLatent({OperationKind::Escape, false, Absent,
                   Terms.objectOf(Does.Subject)},
                  At);
      else
        store(Does.Subject, TermTable::Unknown, At);
    } else {
      perform(Does,
              Terms.isLatent(Does.Subject) ? TermTable::Unknown : Does.Subject,
              Does.Operands, At);
    }
  }
}

FunctionEffects Frame::summarize() {
  Current = nullptr;
  CurrentTrace = 0;
  IsSolved = true;
  size_t Outliving = addObjectContents();
  if (Latents.size() > Max.Latent) {
    widen();
    Outliving = Objects.size();
  }

  Graph[Code.Index].Edges.clear();
  for (NodeId Guarded : Graph[Code.Index].Guarded)
    Graph[Guarded].Edges.clear();
  Graph[Code.Index].Edges.reserve(count(make_first_range(Edges), Code.Index));
  for (const auto &[From, Made] : Edges)
    Graph[From].Edges.push_back(Made);

  // A caller needs fewer passes if it makes the stores before it loads.
  FunctionEffects Made;
  Made.Fails = Flow ? Flow->alwaysFails() : Code.Body->Fails;
  Made.Operations.reserve(Latents.size());
  for (bool Stores : {true, false})
    for (Pending &Each : Latents)
      if ((Each.Does.Kind == OperationKind::Store) == Stores)
        Made.Operations.push_back(
            {Each.Does.Kind, Each.Does.Optional, Each.If.When, Each.Age,
             Each.Does.Target, Each.Does.Subject, Each.Path,
             Graph.intern(Each.If.Tests, Each.Does.Operands)});
  Made.Origins.reserve(Outliving);
  for (size_t Index = 0; Index < Outliving; ++Index)
    Made.Origins.push_back(Objects[Index].Key.second);
  return Made;
}

EdgeList Frame::takeEdges() {
  auto All = make_second_range(Edges);
  return EdgeList(All);
}

} // namespace firstuse
