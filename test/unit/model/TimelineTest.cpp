//===- TimelineTest.cpp - Reach and order ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"
#include "test/unit/model/Sketch.h"
#include <gmock/gmock.h>

using testing::ElementsAre;
using testing::IsEmpty;

namespace firstuse {
namespace {

constexpr Source Parameter{Source::Kind::Local, 0, FirstParameterLocal};

/// The statics at fault in a program of these files, each with its user.
std::vector<std::string>
conflicts(std::vector<Order::Conflict> (Order::*Find)(), const Sketch &A,
          const Sketch &B) {
  Program Whole({&A.Facts, &B.Facts},
                {{"app", LinkUnit::Kind::Program, {0, 1}}}, false);
  Timeline Times(Whole);
  Order Sequence(Times);
  std::vector<std::string> Names;
  for (const Order::Conflict &Fault : (Sequence.*Find)())
    Names.push_back(Whole.name(Fault.Used->Id) + " by " +
                    Whole.name(Fault.Path->Root->Id));
  return Names;
}

class Files : public testing::Test {
protected:
  std::vector<std::string> early() {
    std::vector<std::string> Found = conflicts(&Order::earlyUses, A, B);
    EXPECT_EQ(Found, conflicts(&Order::earlyUses, B, A)) << "in either order";
    return Found;
  }
  std::vector<std::string> late() { return conflicts(&Order::lateUses, A, B); }

  Sketch A{"a.cpp"}, B{"b.cpp"};
};

TEST_F(Files, OnlyAnEarlierDefinitionInTheFileIsReady) {
  A.global("above");
  A.global("user", {A.read("above"), A.read("below"), A.read("other")});
  A.global("below");
  B.global("other");
  EXPECT_THAT(early(), ElementsAre("below by user", "other by user"));
}

TEST_F(Files, AnAddressIsAUseOnlyWhereItIsRead) {
  A.global("user", {A.call("keep", {A.address("kept", 1)}),
                    A.call("look", {A.address("seen", 1)})});
  B.function("keep",
             {B.step(Step::Kind::Store, {Parameter}, B.symbol("slot"))});
  B.function("look", {B.step(Step::Kind::Read, {Parameter})});
  B.global("kept");
  B.global("seen");
  EXPECT_THAT(early(), ElementsAre("seen by user"));
}

TEST_F(Files, RecursionEnds) {
  A.global("user", {A.call("ping")});
  A.function("ping", {A.call("pong")});
  B.function("pong", {B.call("ping"), B.read("value")});
  B.global("value");
  EXPECT_THAT(early(), ElementsAre("value by user"));
}

TEST_F(Files, AConstantArgumentRulesOutAGuardedStep) {
  Step Guarded = B.read("value");
  Guarded.Only = {FirstParameterLocal, 2, /*Equals=*/true};
  B.function("pick", {Guarded}).Switches = {FirstParameterLocal};
  B.global("value");
  A.global("other", {A.call("pick", {{Source::Kind::Constant, 1, 3}})});
  EXPECT_THAT(early(), IsEmpty());
  A.global("same", {A.call("pick", {{Source::Kind::Constant, 1, 2}})});
  A.global("unknown", {A.call("pick")});
  EXPECT_THAT(early(), ElementsAre("value by same", "value by unknown"));
}

TEST_F(Files, AVirtualCallGoesToTheClassOfItsObject) {
  for (std::string Name : {"Built", "Unbuilt"}) {
    B.function(Name + "::run", {B.read("of" + Name)});
    B.global("of" + Name);
    B.Facts.Classes.push_back(
        {B.symbol(Name), {{B.symbol("run"), B.symbol(Name + "::run")}}});
  }
  A.global("user", {A.step(Step::Kind::VirtualCall,
                           {{Source::Kind::Object, 0, A.symbol("Built")}},
                           A.symbol("run"))});
  EXPECT_THAT(early(), ElementsAre("ofBuilt by user"));
}

TEST_F(Files, ALocalStaticOutlivesTheGlobalThatBuildsIt) {
  Step Build = A.step(Step::Kind::Initialize, {}, A.symbol("log"));
  A.global("log").In = Static::Scope::Function;
  A.destructor();
  A.function("main", {Build});
  A.global("careless");
  A.destructor({A.read("log")});
  A.global("careful", {Build});
  A.destructor({A.read("log")});
  A.global("afterCareful");
  A.destructor({A.read("log")});
  EXPECT_THAT(late(), ElementsAre("log by careless"));
}

} // namespace
} // namespace firstuse
