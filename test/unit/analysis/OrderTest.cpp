//===- OrderTest.cpp - What may run too early or late ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"
#include "test/unit/extract/Snippets.h"
#include <gmock/gmock.h>

using testing::ElementsAre;
using testing::IsEmpty;

namespace firstuse {
namespace {

/// The statics at fault, each with its user. Fails the test unless every order
/// of the files gives the same.
std::vector<std::string> conflicts(std::vector<Conflict> (Order::*Find)(),
                                   std::vector<std::string> Files) {
  std::optional<std::vector<std::string>> First;
  llvm::sort(Files);
  do {
    Snippets Code(Files);
    const Program &Whole = Code.link();
    ProgramEffects Effects(Whole);
    Order Sequence(Effects);
    std::vector<std::string> Names;
    for (const Conflict &Fault : (Sequence.*Find)())
      Names.push_back(Whole.name(Fault.Used->Id) + " by " +
                      Whole.name(Fault.User->Code->Id));
    llvm::sort(Names);
    EXPECT_EQ(Names, First.value_or(Names)) << "in another order of the files";
    First = Names;
  } while (std::next_permutation(Files.begin(), Files.end()));
  return *First;
}

std::vector<std::string> early(std::vector<std::string> Files) {
  return conflicts(&Order::earlyUses, std::move(Files));
}

std::vector<std::string> late(std::vector<std::string> Files) {
  return conflicts(&Order::lateUses, std::move(Files));
}

TEST(Order, OnlyAnEarlierDefinitionInTheFileIsReady) {
  EXPECT_THAT(early({"int f(); extern int below, other; int above = f();"
                     "int user = above + below + other; int below = f();",
                     "int f(); int other = f();"}),
              ElementsAre("below by user", "other by user"));
}

TEST(Order, AnAddressIsAUseOnlyWhereItIsRead) {
  EXPECT_THAT(early({"extern int kept, seen; int keep(int *), look(int *);"
                     "int user = keep(&kept) + look(&seen);",
                     "int *slot; int keep(int *P) { slot = P; return 0; }"
                     "int look(int *P) { return *P; }",
                     "int f(); int kept = f(), seen = f();"}),
              ElementsAre("seen by user"));
}

TEST(Order, AVirtualCallGoesToTheClassOfItsObject) {
  EXPECT_THAT(
      early({"extern int a, b; struct Base { virtual int run() = 0; };"
             "struct A : Base { int run() override { return a; } };"
             "struct B : Base { int run() override { return b; } } unused;"
             "int run(Base &&Object) { return Object.run(); }"
             "int user = run(A());",
             "int f(); int a = f(), b = f();"}),
      ElementsAre("a by user"));
}

TEST(Order, WhatMainStoresIsNotThereAtLoad) {
  EXPECT_THAT(
      early({"extern int value; int get() { return value; } int (*hook)();"
             "int user = hook ? hook() : 0; int main() { hook = get; }",
             "int f(); int value = f();"}),
      IsEmpty());
}

TEST(Order, ALocalStaticOutlivesTheGlobalThatBuildsIt) {
  std::string Log =
      "struct Log { int *Lines = new int; ~Log() { delete Lines; } };"
      "Log &log() { static Log one; return one; }"
      "struct Careless { ~Careless() { ++*log().Lines; } };"
      "struct Careful : Careless { Careful() { log(); } };"
      "int main() { log(); }";
  EXPECT_THAT(late({Log + "Careless first; Careful second;"}),
              ElementsAre("one by first"));
  EXPECT_THAT(late({Log + "Careful first; Careless second;"}), IsEmpty());
}

} // namespace
} // namespace firstuse
