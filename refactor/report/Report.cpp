//===- Report.cpp - What the output formats share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Report.h"
#include "refactor/index/Baseline.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace firstuse {

ArrayRef<Edit> editsInUnicode(const Diagnostic &Found) {
  auto IsUnicode = [](const Edit &Each) { return json::isUTF8(Each.Text); };
  if (!all_of(Found.Edits, IsUnicode))
    return {};
  return Found.Edits;
}

Identity identityOf(const Diagnostic &Found) {
  return {printable(Found.Where.Path), Found.Check, printable(Found.Subject)};
}

static std::string hashOf(StringRef Text) {
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true);
}

std::vector<std::string> Report::fingerprints() const {
  std::vector<std::string> Prints(Findings.size());
  StringMap<unsigned> Seen;
  // The clients' findings come last, so that they change no other's number.
  for (bool OfClients : {false, true})
    for (auto [Found, Print] : zip(Findings, Prints)) {
      if ((Found.Level == HazardLevel::Client) != OfClients)
        continue;
      std::string Text = identityOf(Found).text();
      Print = hashOf(Text) + ":" + utostr(++Seen[Text] + Found.HiddenNamesakes);
    }
  return Prints;
}

std::vector<std::string> Report::groupIds() const {
  std::vector<std::string> Ids = fingerprints();
  for (auto [Found, Id] : zip(Findings, Ids))
    Id = hashOf(Found.Cause ? join_items('\t', Found.Check, nameOf(Found.Level),
                                         Found.Cause->File, Found.Cause->Name)
                            : Id);
  return Ids;
}

std::vector<Group> Report::groups() const {
  std::vector<Group> All;
  StringMap<size_t> Positions;
  std::vector<std::string> Ids = groupIds();
  for (auto [Found, Id] : zip(Findings, Ids)) {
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

std::string describeBelowLevel(const LevelCounts &Counts) {
  std::string Text;
  for (auto [Level, Count] : Counts)
    Text += "; " + utostr(Count) + " more at --level=" + nameOf(Level).str();
  return Text;
}

std::string fileAndLine(const Position &Where) {
  return Where.Line ? Where.Path + ":" + utostr(Where.Line) : Where.Path;
}

std::string countOf(size_t Number, StringRef Noun) {
  return (Twine(Number) + " " + Noun + (Number == 1 ? "" : "s")).str();
}

std::string inUnicode(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace firstuse
