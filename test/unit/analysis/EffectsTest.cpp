//===- EffectsTest.cpp - The four answers ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/ProgramEffects.h"
#include "test/unit/extract/Snippets.h"
#include <gtest/gtest.h>

namespace firstuse {
namespace {

/// Whether the function `f` writes the static `X`.
Answer writes(const std::string &Source) {
  Snippets Code({"int X, Y;" + Source});
  ProgramEffects Effects(Code.link());
  return Effects.does(Effects.rootOf(Code.function("f"), Time::AfterLoad),
                      {EffectKind::Write, Code.id("X")});
}

TEST(Effects, HaveFourAnswers) {
  EXPECT_EQ(writes("void f() { Y = X; }"), Answer::Never);
  EXPECT_EQ(writes("void g() { X = 1; } void f() { g(); }"), Answer::Always);
  EXPECT_EQ(writes("void f() { if (Y) X = 1; }"), Answer::Sometimes);
  EXPECT_EQ(writes("void g(); void f() { g(); }"), Answer::Unknown);
}

TEST(Effects, FollowControlFlow) {
  EXPECT_EQ(writes("void g() { X = 1; } void f() { if (Y) g(); else g(); }"),
            Answer::Always);
  EXPECT_EQ(writes("void f() { if (Y) return; X = 1; }"), Answer::Sometimes);
  EXPECT_EQ(writes("void f() { if (Y) throw 1; X = 1; }"), Answer::Always);
  EXPECT_EQ(writes("void f() { while (Y--) X = 1; }"), Answer::Sometimes);
  EXPECT_EQ(writes("void f() { do X = 1; while (Y--); }"), Answer::Always);
  EXPECT_EQ(writes("void f() { return; X = 1; }"), Answer::Never);
}

TEST(Effects, AnArgumentDecidesABranch) {
  std::string Callee =
      "void g(int N) { if (N == 2) X = 1; } void h(int *P) { if (P) X = 1; }";
  EXPECT_EQ(writes(Callee + "void f() { g(3); h(nullptr); }"), Answer::Never);
  EXPECT_EQ(writes(Callee + "void f() { g(2); }"), Answer::Always);
  EXPECT_EQ(writes(Callee + "void f() { h(&Y); }"), Answer::Always);
  EXPECT_EQ(writes(Callee + "void f() { g(Y); }"), Answer::Sometimes);
}

TEST(Effects, EachCallHasItsOwnArguments) {
  std::string Callee = "void set(int &To) { To = 1; } void other() { set(X); }";
  EXPECT_EQ(writes(Callee + "void f() { set(Y); }"), Answer::Never);
  EXPECT_EQ(writes(Callee + "void f() { set(X); }"), Answer::Always);
}

TEST(Effects, ObjectsAreToldApartByWhatHoldsThem) {
  std::string Holders = "struct Box { int *To; Box(int *To) : To(To) {} void "
                        "set() { *To = 1; } };"
                        "Box *OfX = new Box(&X), *OfY = new Box(&Y);";
  EXPECT_EQ(writes(Holders + "void f() { OfY->set(); }"), Answer::Never);
  EXPECT_EQ(writes(Holders + "void f() { OfX->set(); }"), Answer::Always);
}

TEST(Effects, APointerFromUnseenCodeIsUnknown) {
  EXPECT_EQ(writes("int *Kept = &X; void f(int *P) { *P = 1; }"),
            Answer::Unknown);
  EXPECT_EQ(writes("void f(void (*Call)()) { Call(); }"), Answer::Unknown);
}

TEST(Effects, AVirtualCallGetsOnlyTheObjectThatPickedIt) {
  EXPECT_EQ(writes("struct B { int *To; virtual void run() {} };"
                   "struct Sets : B { void run() override { *To = 1; } };"
                   "B *Idle = new B, *Busy = new Sets;"
                   "void fill() { Idle->To = &X; Busy->To = &Y; }"
                   "void f() { (Y ? Idle : Busy)->run(); }"),
            Answer::Never);
}

TEST(Effects, AStaticThatHoldsTooMuchIsUnknown) {
  auto WithFields = [](unsigned Count) {
    std::string Fields, Stores;
    for (unsigned Index = 0; Index < Count; ++Index) {
      Fields += "int *P" + std::to_string(Index) + ";";
      Stores += "Hub.P" + std::to_string(Index) + " = &Y;";
    }
    return writes(
        "struct { int *Last;" + Fields + "} Hub; void fill() {" + Stores +
        "} void last() { Hub.Last = &X; } void f() { fill(); *Hub.Last = 1; }");
  };
  EXPECT_EQ(WithFields(100), Answer::Always);
  EXPECT_EQ(WithFields(3000), Answer::Unknown);
}

TEST(Effects, TooManyLocalsForAStoredCallbackAreUnknown) {
  auto WithLocals = [](unsigned Count) {
    std::string Calls;
    for (unsigned Index = 0; Index < Count; ++Index)
      Calls += "{ Box Other{&Y}; Call(Other); }";
    return writes("struct Box { int *To; }; void set(Box &In) { *In.To = 1; }"
                  "void (*Call)(Box &) = set;"
                  "void f() { Box Own{&X}; Call(Own);" +
                  Calls + "}");
  };
  EXPECT_EQ(WithLocals(2), Answer::Always);
  EXPECT_EQ(WithLocals(50), Answer::Unknown);
}

TEST(Effects, AConstantOutlastsACallWithManyTargets) {
  EXPECT_EQ(writes("void set(int If) { if (If) X = 1; } void (*Set)(int) = set;"
                   "template <int> void g() { Set(0); }"
                   "void (*All[])() = {g<0>, g<1>, g<2>, g<3>, g<4>, g<5>};"
                   "void f() { All[Y](); }"),
            Answer::Never);
}

TEST(Effects, RecursionEnds) {
  EXPECT_EQ(writes("void g(int *); void h(int *P) { if (Y) g(P); else *P = 1; }"
                   "void g(int *P) { h(P); } void f() { g(&X); }"),
            Answer::Sometimes);
}

TEST(Effects, AQuestionAboutNoSymbolAddsNothingToSelect) {
  Snippets Code({"void f() {}"});
  ProgramEffects Effects(Code.link());
  EXPECT_FALSE(Effects.may(Effects.rootOf(Code.function("f"), Time::AfterLoad),
                           {EffectKind::Write, Absent}));
  EXPECT_EQ(Effects.select(
                [](Effect Each) { return Each.Kind == EffectKind::Write; }),
            0U);
}

TEST(Effects, ASelectionTakesInLaterEffects) {
  Snippets Code({"int X, Y; void f() { X = Y; }"});
  ProgramEffects Effects(Code.link());
  Root Start = Effects.rootOf(Code.function("f"), Time::AfterLoad);
  ProgramEffects::Selection Known;
  auto Writes = [&] {
    return Effects.select(
        Known, [](Effect Each) { return Each.Kind == EffectKind::Write; });
  };
  size_t Before = Effects.Graph.Sets.members(Writes()).size();
  EXPECT_FALSE(Effects.may(Start, {EffectKind::Write, Code.id("Y")}));
  EXPECT_EQ(Effects.Graph.Sets.members(Writes()).size(), Before + 1);

  std::vector<Effect> Own = Effects.effectsAmong(Writes(), Start, Paths::All);
  ASSERT_EQ(Own.size(), 1U);
  EXPECT_EQ(Own.front().Id, Code.id("X"));
}

TEST(Effects, RootsAreTyped) {
  Snippets Code(
      {"extern \"C\" int atexit(void (*)()); struct S { S(); ~S(); } Object;"
       "[[gnu::constructor]] void up() {} [[gnu::destructor]] void down() {}"
       "void handler() {} int main() { atexit(handler); }"});
  ProgramEffects Effects(Code.link());
  auto Kinds = [](llvm::ArrayRef<Root> Roots) {
    std::vector<RootKind> All;
    for (const Root &Each : Roots)
      All.push_back(Each.Kind);
    llvm::sort(All);
    return All;
  };
  EXPECT_EQ(Kinds(Effects.loadRoots()),
            std::vector({RootKind::Initializer, RootKind::LoadFunction}));
  EXPECT_EQ(Kinds(Effects.exitRoots()),
            std::vector({RootKind::Destructor, RootKind::ExitFunction,
                         RootKind::ExitHandler}));
}

} // namespace
} // namespace firstuse
