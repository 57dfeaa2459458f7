//===- Groups.cpp - Findings with one cause -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Groups.h"
#include "llvm/ADT/StringMap.h"
#include <set>

using namespace llvm;

namespace firstuse {

std::vector<std::string> groupIdsOf(const Report &Outcome) {
  std::vector<std::string> Ids = Outcome.fingerprints();
  for (auto [Found, Id] : zip(Outcome.Findings, Ids))
    Id = hashOf(Found.Cause ? join_items('\t', Found.Check, nameOf(Found.Level),
                                         Found.Cause->File, Found.Cause->Name)
                            : Id);
  return Ids;
}

std::vector<Group> groupsOf(const Report &Outcome) {
  std::vector<Group> All;
  StringMap<size_t> Positions;
  std::vector<std::string> Ids = groupIdsOf(Outcome);
  for (auto [Found, Id] : zip(Outcome.Findings, Ids)) {
    auto [Entry, IsNew] = Positions.try_emplace(Id, All.size());
    (IsNew ? All.emplace_back() : All[Entry->second]).push_back(&Found);
  }
  auto Rank = [](const Group &Each) {
    return std::tuple(!isHazard(Each.front()->Check), Each.front()->Level,
                      Each.front());
  };
  sort(All, [&](const Group &A, const Group &B) { return Rank(A) < Rank(B); });
  return All;
}

std::vector<std::vector<Remark>> pathsOf(const Group &Findings) {
  std::vector<std::vector<Remark>> Paths;
  std::set<std::tuple<StringRef, unsigned, unsigned, StringRef>> Shown;
  for (const Diagnostic *Found : Findings) {
    std::vector<Remark> &Own = Paths.emplace_back();
    // Whose step it is, and whether the reader has just seen the one before.
    std::string Caller = Found->Root;
    bool Follows =
        Found == Findings.front() || Found->Root != Findings.front()->Root;
    for (const Remark &Step : Found->Path) {
      const Position &At = Step.Where;
      bool IsNew = Shown
                       .emplace(At.Path, At.Line, At.Column,
                                Step.Edge ? Step.Edge->Target : Step.Message)
                       .second;
      // Without edges, the first finding's notes stand for the cause.
      if (Found == Findings.front() || (IsNew && !Found->Root.empty())) {
        Own.push_back(Step);
        if (Step.Edge && !Follows)
          Own.back().Message =
              Caller + ", above, also " +
              Step.Edge->phrase(" '" + Step.Edge->Target + "'");
      } else if (Step.Edge && Follows && !Own.empty()) {
        Own.back().Message += ", as above";
      }
      if (Step.Edge) {
        Caller = "'" + Step.Edge->Target + "'";
        Follows = IsNew || Found == Findings.front();
      }
    }
  }
  return Paths;
}

} // namespace firstuse
