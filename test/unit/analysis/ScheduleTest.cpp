//===- ScheduleTest.cpp - Many functions at once --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Schedule.h"
#include "checks/analysis/ProgramEffects.h"
#include "test/unit/extract/Snippets.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include <gtest/gtest.h>
#include <set>

namespace firstuse {
namespace {

/// More than there are drafts, so that a draft has several functions.
constexpr unsigned Copies = 150;

/// Each copy has guards, heap objects, handlers, recursion, a call whose target
/// only its evaluation shows, and a cycle through such a call.
std::string program() {
  std::string Text = R"(
    extern "C" int atexit(void (*)());
    struct Node { int *Value; Node *Next; };
    struct Task { virtual void run(int *) = 0; };
    void start(Task *T, int *P) { T->run(P); }
    int Flag;
    Node *Common;)";
  for (unsigned Number : llvm::seq(Copies))
    Text += llvm::formatv(R"(
      int A{0}, B{0}, C{0}, D{0}, E{0}, Never{0};
      Node *Head{0};
      void guarded{0}(bool Does, int *P) {{ if (Does) {{ *P = 1; A{0} = 1; } }
      void keep{0}() {{ Common = Head{0} = new Node{{&B{0}, Head{1}}; }
      void handler{0}() {{ *Head{0}->Value = 1; }
      void odd{0}(Node *N);
      void even{0}(Node *N) {{ if (Flag) odd{0}(N); else *N->Value = 1; }
      void odd{0}(Node *N) {{ even{0}(N); }
      void again{0}();
      struct Own{0} : Task {{
        void run(int *P) override {{ *P = 1; if (Flag) again{0}(); }
      };
      struct Plain{0} : Task {{ void run(int *P) override {{ *P = 1; } };
      void again{0}() {{ Own{0} T; start(&T, &C{0}); }
      void f{0}() {{
        Node Local{{&D{0}, nullptr};
        Plain{0} T;
        guarded{0}(false, &Never{0});
        guarded{0}(true, &A{1});
        keep{0}();
        handler{0}();
        atexit(handler{0});
        even{0}(&Local);
        again{0}();
        start(&T, &E{0});
      })",
                          Number, Number / 2)
                .str();
  return Text;
}

TEST(Schedule, FollowsWhatEachFunctionDoes) {
  Snippets Code({program()});
  ProgramEffects Effects(Code.link(), /*Parallel=*/4);
  EXPECT_EQ(Effects.exitRoots().size(), Copies);
  for (unsigned Number : llvm::seq(Copies)) {
    std::string Own = std::to_string(Number);
    std::set<std::string> Written;
    for (Effect Each : Effects.effectsOf(
             Effects.rootOf(Code.function("f" + Own), Time::AfterLoad)))
      if (Each.Kind == EffectKind::Write && !Each.Behind)
        Written.insert(Effects.Whole.name(Each.Id));
    EXPECT_EQ(Written,
              (std::set<std::string>{
                  "A" + Own, "A" + std::to_string(Number / 2), "B" + Own,
                  "C" + Own, "D" + Own, "E" + Own, "Common", "Head" + Own}));
  }
}

/// Every edge and latent operation, with its ids.
std::vector<std::uint64_t> numbersOf(const Program &Whole, unsigned Threads) {
  ProgramEffects Effects(Whole, Threads);
  std::vector<std::uint64_t> All;
  for (NodeId Id : llvm::seq<NodeId>(Effects.Graph.size()))
    for (const Edge &Each : Effects.Graph[Id].Edges)
      All.insert(All.end(), {Id, Each.Target, Each.ToEffect, Each.Path});
  for (const Routine &Code : Whole.routines())
    for (const Latent &Each :
         Effects.Functions.effectsOf(Code).Effects.Operations) {
      All.insert(All.end(), {Each.Target, Each.Subject, Each.Path});
      for (const ValueSet &Operand : Each.Details->Operands)
        llvm::append_range(All, Operand);
    }
  return All;
}

TEST(Schedule, GivesTheSameIdsOnAnyNumberOfThreads) {
  Snippets Code({program()});
  const Program &Whole = Code.link();
  std::vector<std::uint64_t> Alone = numbersOf(Whole, 1);
  ASSERT_GT(Alone.size(), Copies);
  for (unsigned Threads : {2, 7, 100})
    EXPECT_EQ(numbersOf(Whole, Threads), Alone) << Threads;
}

TEST(Schedule, FinishesATargetThatNoOneAskedFor) {
  Snippets Code(
      {"struct S { virtual void run() {} }; void unused() {}"
       "void start(S *P) { P->run(); } void f() { S X; start(&X); }"});
  EffectGraph Graph(Code.link());
  Summarizer Functions(Graph);
  summarizeAll(Functions, &Code.function("f"), 2);
  EXPECT_TRUE(Functions.isFinished(Code.function("f").Index));
  EXPECT_TRUE(Functions.isFinished(Code.function("S::run").Index));
  EXPECT_FALSE(Functions.isFinished(Code.function("unused").Index));
}

TEST(Schedule, FollowsTargetsThatEachLeadToTheNext) {
  std::string Text =
      "int X; struct Base { virtual Base *next() = 0; };"
      "struct S0 : Base { Base *next() { X = 1; return this; } };";
  std::string Calls;
  for (unsigned Number : llvm::seq(1, 20)) {
    Text += llvm::formatv("struct S{0} : Base {{ Base *next(); };"
                          "Base *S{0}::next() {{ return new S{1}; }",
                          Number, Number - 1)
                .str();
    Calls += "->next()";
  }
  Snippets Code({Text + "int Y = (static_cast<Base *>(new S19)" + Calls +
                 "->next(), 0);"});
  ProgramEffects Effects(Code.link());
  EXPECT_TRUE(Effects.may(Effects.loadRoots().front(),
                          {EffectKind::Write, Code.id("X")}));
}

} // namespace
} // namespace firstuse
