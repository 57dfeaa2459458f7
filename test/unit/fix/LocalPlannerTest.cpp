//===- LocalPlannerTest.cpp - Uniting the proposals of several parses -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/LocalPlanner.h"
#include "checks/fix/text/Obstacle.h"
#include "gtest/gtest.h"

namespace firstuse {
namespace {

/// Proposes the given edits for the one finding, and permits everything.
class FixedProposal : public ProposalFrontend {
public:
  explicit FixedProposal(std::vector<Edit> Edits) {
    Offer.Edits = std::move(Edits);
  }

  llvm::Expected<std::vector<Proposal>>
  propose(llvm::ArrayRef<Finding *>) override {
    return std::vector{Offer};
  }
  std::optional<Refusal> mayApply(const Proposal &) override { return {}; }

private:
  Proposal Offer;
};

std::string reasonFor(std::vector<Edit> Edits) {
  FixedProposal Front(std::move(Edits));
  Finding Fault;
  llvm::cantFail(LocalPlanner(Front).plan(&Fault));
  return Fault.NotFixed.value_or(Refusal()).Reason;
}

TEST(LocalPlanner, AcceptsParsesThatAgree) {
  EXPECT_EQ(reasonFor({{"f", 0, 3, "a"}, {"f", 0, 3, "a"}}), "");
}

TEST(LocalPlanner, RefusesParsesThatDisagreeOrProposeNothing) {
  std::string Expected = refuse(Obstacle::NoAgreement, std::nullopt).Reason;
  EXPECT_EQ(reasonFor({{"f", 0, 3, "a"}, {"f", 0, 3, "b"}}), Expected);
  EXPECT_EQ(reasonFor({}), Expected);
}

} // namespace
} // namespace firstuse
