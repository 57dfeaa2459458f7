//===- Schedule.cpp - Many functions at once ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The components of the call graph are evaluated in waves. A wave takes those
// whose callees are finished, and shares them out among drafts.
//
// A call through a pointer shows its target only when the caller is evaluated.
// The caller then waits for that target too. Where that closes a cycle, or
// happens again and again, the Summarizer evaluates the targets out of turn, on
// one thread.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Schedule.h"
#include "checks/analysis/Components.h"
#include "checks/analysis/Draft.h"
#include "checks/analysis/Frame.h"
#include "checks/model/Parallel.h"
#include "checks/model/Progress.h"
#include "llvm/ADT/Sequence.h"
#include <queue>

using namespace llvm;

namespace firstuse {
namespace {

/// The drafts of a wave don't see each other's terms, so more would repeat
/// work.
constexpr unsigned MaxDrafts = 64, MaxWave = 4096;
/// How often a component is evaluated on a draft.
constexpr unsigned MaxTries = 4;
/// To start a thread costs as much as to evaluate about so many steps.
constexpr size_t StepsPerThread = 200;

/// Evaluates items in parallel, and commits them in their order.
class Waves {
public:
  Waves(Summarizer &Functions, unsigned Threads)
      : Functions(Functions), Tables(std::min(Threads, MaxDrafts)) {}

  using Action = function_ref<void(Draft &, unsigned Item)>;
  /// The items have so many \p Steps in all.
  void run(unsigned Items, size_t Steps, Action Evaluate, Action Commit);

private:
  Summarizer &Functions;
  /// One for each thread.
  std::vector<SubstitutionTable> Tables;
};

class Schedule {
public:
  Schedule(Summarizer &Functions, unsigned Threads);

  /// Adds the components of the routine and of its callees.
  void add(std::uint32_t Index);
  /// Finishes all that has been added.
  void run();

private:
  struct Component {
    SmallVector<std::uint32_t, 2> Members;
    /// The routines that it may still have to wait for, the next one last.
    SmallVector<std::uint32_t, 0> Awaited;
    /// Another component that waits for the same routine.
    std::uint32_t NextWaiter = Absent;
    bool HasCycle;
    std::uint8_t Tries = 0;
  };

  /// Makes the component wait for its next routine, or else be ready.
  void advance(std::uint32_t Number);
  void runWave();
  /// A component on a cycle of those that wait for each other.
  std::uint32_t findCycle();
  void evaluateOutOfTurn(std::uint32_t Number);
  bool isFinished(std::uint32_t Number) const {
    return Functions.isFinished(Components[Number].Members.front());
  }

  Summarizer &Functions;
  Waves Workers;
  /// These three are by routine.
  std::vector<SmallVector<std::uint32_t, 0>> Callees;
  std::vector<std::uint32_t> ComponentOf, FirstWaiter;
  /// Callees come before their callers.
  std::deque<Component> Components;
  /// The lowest first, since neighbours have their callees in common.
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>>
      Ready;
  /// Those that have had all their tries.
  std::vector<std::uint32_t> Exhausted;
  /// The way to the last cycle. Each waits for the next.
  SetVector<std::uint32_t> Waiting;
  std::uint32_t FirstUnfinished = 0;
};

} // namespace

void Waves::run(unsigned Items, size_t Steps, Action Evaluate, Action Commit) {
  unsigned Count = std::min(Items, MaxDrafts);
  auto ItemsOf = [&](unsigned Number) {
    return seq(Items * Number / Count, Items * (Number + 1) / Count);
  };
  std::vector<std::unique_ptr<Draft>> Drafts(Count);
  unsigned Threads = std::min(Tables.size(), Steps / StepsPerThread + 1);
  forEachOnThreads(Count, Threads, [&](unsigned Number, unsigned Thread) {
    Drafts[Number] = std::make_unique<Draft>(Functions, Tables[Thread]);
    for (unsigned Item : ItemsOf(Number))
      Evaluate(*Drafts[Number], Item);
  });
  for (auto [Number, Own] : enumerate(Drafts)) {
    Own->beginCommit();
    for (unsigned Item : ItemsOf(Number))
      Commit(*Own, Item);
    Own.reset();
  }
}

Schedule::Schedule(Summarizer &Functions, unsigned Threads)
    : Functions(Functions), Workers(Functions, Threads),
      Callees(Functions.Graph.Whole.routines().size()),
      ComponentOf(Callees.size(), Absent), FirstWaiter(Callees.size(), Absent) {
  unsigned Count = Callees.size();
  forEachInParallel(divideCeil(Count, MaxWave), Threads, [&](unsigned Part) {
    SmallVector<std::uint32_t> Own;
    for (unsigned Index :
         seq(Part * MaxWave, std::min(Count, (Part + 1) * MaxWave))) {
      Functions.forEachDependency(
          Functions.Graph.Whole.routines()[Index],
          [&](std::uint32_t Callee) { Own.push_back(Callee); });
      Callees[Index].assign(Own);
      Own.clear();
    }
  });
}

void Schedule::add(std::uint32_t Index) {
  auto IsNew = [&](std::uint32_t Each) { return ComponentOf[Each] == Absent; };
  if (!IsNew(Index))
    return;
  forEachComponent(
      Index,
      [&](std::uint32_t Caller, VertexVisitor Visit) {
        for_each(make_filter_range(Callees[Caller], IsNew), Visit);
      },
      [&](ArrayRef<std::uint32_t> Members, bool HasCycle) {
        std::uint32_t Number = Components.size();
        Component &Own = Components.emplace_back();
        Own.Members.assign(Members.begin(), Members.end());
        Own.HasCycle = HasCycle;
        for (std::uint32_t Member : Members)
          ComponentOf[Member] = Number;
        Own.Awaited = std::move(Callees[Members.front()]);
        for (std::uint32_t Member : Members.drop_front())
          Own.Awaited.append(Callees[Member]);
        erase_if(Own.Awaited, [&](std::uint32_t Callee) {
          return ComponentOf[Callee] == Number;
        });
        advance(Number);
      });
}

void Schedule::advance(std::uint32_t Number) {
  Component &Own = Components[Number];
  while (!Own.Awaited.empty() && Functions.isFinished(Own.Awaited.back()))
    Own.Awaited.pop_back();
  if (Own.Awaited.empty())
    Ready.push(Number);
  else
    Own.NextWaiter = std::exchange(FirstWaiter[Own.Awaited.back()], Number);
}

void Schedule::runWave() {
  std::vector<std::uint32_t> Wave;
  size_t Steps = 0;
  for (; !Ready.empty() && Wave.size() < MaxWave; Ready.pop()) {
    if (isFinished(Ready.top()))
      continue;
    Wave.push_back(Ready.top());
    for (std::uint32_t Index : Components[Ready.top()].Members)
      Steps += Functions.Graph.Whole.routines()[Index].Body->Steps.size();
  }
  Workers.run(
      Wave.size(), Steps,
      [&](Draft &Work, unsigned Item) {
        Component &Own = Components[Wave[Item]];
        Own.Awaited = Work.evaluate(Own.Members, Own.HasCycle);
      },
      [&](Draft &Work, unsigned Item) {
        Component &Own = Components[Wave[Item]];
        if (Own.Awaited.empty())
          return Work.commit(Own.Members);
        for (std::uint32_t Target : Own.Awaited)
          add(Target);
        if (++Own.Tries == MaxTries)
          Exhausted.push_back(Wave[Item]);
        else
          advance(Wave[Item]);
      });
}

std::uint32_t Schedule::findCycle() {
  auto Next = [&](std::uint32_t Number) {
    return ComponentOf[Components[Number].Awaited.back()];
  };
  while (!Waiting.empty() && isFinished(Waiting.back()))
    Waiting.pop_back();
  std::uint32_t Number =
      Waiting.empty() ? FirstUnfinished : Waiting.pop_back_val();
  while (Waiting.insert(Number))
    Number = Next(Number);
  // Direct calls close no cycle between components.
  while (!Components[Number].Tries)
    Number = Next(Number);
  return Number;
}

void Schedule::evaluateOutOfTurn(std::uint32_t Number) {
  Functions.effectsOf(
      Functions.Graph.Whole.routines()[Components[Number].Members.front()]);
}

void Schedule::run() {
  size_t Total = 0;
  for (const Component &Each : Components)
    Total += Each.Members.size();
  Progress Counter("following calls", Total);
  for (size_t Announced = 0;;) {
    for (; Announced < Functions.finished().size(); ++Announced) {
      Counter.advance();
      for (std::uint32_t Waiter = FirstWaiter[Functions.finished()[Announced]];
           Waiter != Absent;)
        advance(std::exchange(Waiter, Components[Waiter].NextWaiter));
    }
    while (FirstUnfinished < Components.size() && isFinished(FirstUnfinished))
      ++FirstUnfinished;
    if (FirstUnfinished == Components.size())
      return;
    if (!Ready.empty())
      runWave();
    else if (Exhausted.empty())
      evaluateOutOfTurn(findCycle());
    else
      for (std::uint32_t Number : std::exchange(Exhausted, {}))
        evaluateOutOfTurn(Number);
  }
}

void summarizeAll(Summarizer &Functions, ArrayRef<const Routine *> Wanted,
                  unsigned Threads) {
  Progress Phase("building the call graph");
  Schedule Plan(Functions, Threads);
  for (const Routine *Code : Wanted)
    Plan.add(Code->Index);
  Plan.run();
}

std::vector<EdgeList> evaluateEntries(Summarizer &Functions,
                                      ArrayRef<const Routine *> Entries,
                                      unsigned Threads) {
  Progress Counter("following calls from outside", Entries.size());
  Waves Workers(Functions, Threads);
  std::vector<EdgeList> All;
  All.reserve(Entries.size());
  while (All.size() < Entries.size()) {
    auto Wave = Entries.drop_front(All.size()).take_front(MaxWave);
    std::vector<std::optional<EdgeList>> Made(Wave.size());
    // An entry is as good as one call.
    Workers.run(
        Wave.size(), /*Steps=*/Wave.size(),
        [&](Draft &Work, unsigned Item) {
          Made[Item] = Work.evaluateEntry(*Wave[Item]);
        },
        [&](Draft &Work, unsigned Item) {
          if (Made[Item])
            Work.commitEntry(*Wave[Item], *Made[Item]);
        });
    for (auto [Code, Edges] : zip_equal(Wave, Made)) {
      Counter.advance();
      All.push_back(Edges ? std::move(*Edges)
                          : Frame(Functions, *Code).evaluateEntry());
    }
  }
  return All;
}

} // namespace firstuse
