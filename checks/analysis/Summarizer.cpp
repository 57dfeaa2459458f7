//===- Summarizer.cpp - Every function's effects, once --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Summarizer.h"
#include "checks/analysis/Components.h"
#include "checks/analysis/Frame.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

/// These bound the stack, and the time that a recursive group takes.
constexpr unsigned MaxNesting = 64, MaxRounds = 4;

Summarizer::Summarizer(EffectGraph &Graph)
    : Graph(Graph), Substitutions(OwnTable), Store(OwnStore) {
  Store.Effects.resize(Graph.Whole.routines().size());
  Store.IsFinished.resize(Store.Effects.size());
}

Summarizer::Summarizer(EffectGraph &Graph, Summarizer &Shared,
                       SubstitutionTable &Table)
    : Graph(Graph), Substitutions(Table), Store(Shared.Store) {}

Summarizer::Known Summarizer::effectsOf(const Routine &Code) {
  const FunctionEffects &Own = Store.Effects[Code.Index];
  if (isFinished(Code.Index))
    return {Own, true};
  if (auto Level = Levels.find(Code.Index); Level != Levels.end())
    return {Own, Level->second == Nesting};
  if (isDraft()) {
    // Another thread may be at work on it. The caller will be done again.
    static const FunctionEffects Nothing;
    Missing.insert(Code.Index);
    return {Nothing, true};
  }
  if (Nesting == MaxNesting) {
    Graph.Limits.note(Budget::Callbacks, Code.Id);
    return {Own, false};
  }
  auto IsNew = [&](std::uint32_t Index) {
    return !isFinished(Index) && !Levels.contains(Index);
  };
  forEachComponent(
      Code.Index,
      [&](std::uint32_t Index, VertexVisitor Visit) {
        forEachDependency(Graph.Whole.routines()[Index],
                          [&](std::uint32_t Callee) {
                            if (IsNew(Callee))
                              Visit(Callee);
                          });
      },
      [&](ArrayRef<std::uint32_t> Component, bool HasCycle) {
        if (!IsNew(Component.front()))
          return;
        evaluate(Component, HasCycle);
        finish(Component);
      });
  return {Own, isFinished(Code.Index)};
}

void Summarizer::forEachDependency(const Routine &Code,
                                   VertexVisitor Visit) const {
  const Program &Whole = Graph.Whole;
  Code.Body->forEachReference([&](Digest Name, const Step &) {
    for (const Routine *Callee :
         Whole.callees(Whole.id(Code.File, Name), Code.File))
      Visit(Callee->Index);
  });
}

static bool areEqual(const FunctionEffects &A, const FunctionEffects &B) {
  return std::equal(A.Operations.begin(), A.Operations.end(),
                    B.Operations.begin(), B.Operations.end(),
                    [](const Latent &X, const Latent &Y) {
                      return X.Kind == Y.Kind && X.Target == Y.Target &&
                             X.Subject == Y.Subject && X.Details == Y.Details;
                    });
}

void Summarizer::evaluate(ArrayRef<std::uint32_t> Component, bool HasCycle) {
  SaveAndRestore Inside(Nesting, Nesting + 1);
  for (std::uint32_t Index : Component)
    Levels[Index] = Nesting;
  bool Changed = true;
  for (unsigned Round = 0; Changed && Missing.empty() && Round <= MaxRounds;
       ++Round) {
    // In the last round, the calls within the group count as incomplete.
    if (Round == MaxRounds)
      for (std::uint32_t Index : Component) {
        Levels[Index] = 0;
        Graph.Limits.note(Budget::Rounds, Graph.Whole.routines()[Index].Id);
      }
    Changed = false;
    for (std::uint32_t Index : Component) {
      Frame Own(*this, Graph.Whole.routines()[Index]);
      Own.evaluateBody({});
      FunctionEffects New = Own.summarize();
      Changed |= HasCycle && !areEqual(New, Store.Effects[Index]);
      Store.Effects[Index] = std::move(New);
    }
  }
  for (std::uint32_t Index : Component)
    Levels.erase(Index);
}

void Summarizer::finish(ArrayRef<std::uint32_t> Component) {
  for (std::uint32_t Index : Component)
    Store.IsFinished.set(Index);
  append_range(Store.Finished, Component);
}

} // namespace firstuse
