//===- GitLabReport.cpp - Findings as a Code Quality report ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Groups.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace firstuse {

static StringRef severityOf(const Diagnostic &Found) {
  if (!isHazard(Found.Check) || Found.Level > HazardLevel::Possible)
    return "minor";
  return Found.Level == HazardLevel::Certain ? "critical" : "major";
}

void printGitLab(const Report &Outcome, raw_ostream &OS) {
  json::Array Issues;
  // GitLab shows one of the issues that share a fingerprint.
  StringMap<unsigned> Seen;
  auto Unique = [&](const std::string &Text) {
    return hashOf(Text) + ":" + utostr(++Seen[Text]);
  };
  auto Add = [&](StringRef Check, StringRef Severity, const Position &Where,
                 const std::string &Message, const std::string &Fingerprint) {
    json::Object Lines{{"begin", std::max(Where.Line, 1U)}};
    Issues.push_back(
        json::Object{{"check_name", Check},
                     {"severity", Severity},
                     {"description", inUnicode(Message)},
                     {"fingerprint", Fingerprint},
                     {"location", json::Object{{"path", inUnicode(Where.Path)},
                                               {"lines", std::move(Lines)}}}});
  };
  std::vector<std::string> Fingerprints = Outcome.fingerprints();
  for (auto [Found, Fingerprint] : zip_equal(Outcome.Findings, Fingerprints))
    Add(Found.Check, severityOf(Found), Found.Where, withLevel(Found),
        Fingerprint);
  for (const UnknownCall &Call : Outcome.unknown())
    Add("firstuse-unknown", "info", Call.Where, Call.Message,
        Unique(Call.Where.Path + "\t" + Call.Subject));
  for (const auto &[Path, Message] : Outcome.Failures)
    Add("firstuse-failure", "blocker", {Path},
        "firstuse cannot analyse this file: " + Message, Unique(Path));
  json::OStream(OS, 2).value(std::move(Issues));
  OS << '\n';
}

} // namespace firstuse
