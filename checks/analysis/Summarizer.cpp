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
    : Graph(Graph), All(Graph.Whole.routines().size()), States(All.size()) {}

Summarizer::Known Summarizer::effectsOf(const Routine &Code) {
  if (States[Code.Index] == State::New && Nesting == MaxNesting)
    Graph.Limits.note(Budget::Callbacks, Code.Id);
  else if (States[Code.Index] == State::New)
    forEachComponent(
        Code.Index,
        [&](std::uint32_t Index, VertexVisitor Visit) {
          forEachDependency(Graph.Whole.routines()[Index], Visit);
        },
        [&](ArrayRef<std::uint32_t> Component, bool HasCycle) {
          if (States[Component.front()] == State::New)
            evaluate(Component, HasCycle);
        });
  return {All[Code.Index], States[Code.Index] == State::Done ||
                               Levels.lookup(Code.Index) == Nesting};
}

/// A function whose address is taken counts, since it is often called at once.
void Summarizer::forEachDependency(const Routine &Code,
                                   VertexVisitor Visit) const {
  const Program &Whole = Graph.Whole;
  Code.Body->forEachReference([&](Digest Name, const Step &) {
    for (const Routine *Callee :
         Whole.callees(Whole.id(Code.File, Name), Code.File))
      if (States[Callee->Index] == State::New)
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
  for (std::uint32_t Index : Component) {
    States[Index] = State::Active;
    Levels[Index] = Nesting;
  }
  bool Changed = true;
  for (unsigned Round = 0; Changed && Round <= MaxRounds; ++Round) {
    // In the last round, the calls within the group count as incomplete.
    if (Round == MaxRounds)
      for (std::uint32_t Index : Component) {
        Levels.erase(Index);
        Graph.Limits.note(Budget::Rounds, Graph.Whole.routines()[Index].Id);
      }
    Changed = false;
    for (std::uint32_t Index : Component) {
      Frame Own(*this, Graph.Whole.routines()[Index]);
      Own.evaluateBody({});
      FunctionEffects New = Own.summarize();
      Changed |= HasCycle && !areEqual(New, All[Index]);
      All[Index] = std::move(New);
    }
  }
  for (std::uint32_t Index : Component) {
    States[Index] = State::Done;
    Levels.erase(Index);
  }
}

} // namespace firstuse
