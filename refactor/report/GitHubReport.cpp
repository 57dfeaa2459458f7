//===- GitHubReport.cpp - Findings as workflow commands -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Report.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

static std::string escape(StringRef Text, StringRef Special) {
  std::string Result;
  for (char Byte : Text)
    Result += Special.contains(Byte) ? "%" + toHex(StringRef(&Byte, 1))
                                     : std::string(1, Byte);
  return Result;
}

static std::string asMessage(StringRef Text) { return escape(Text, "%\r\n"); }
static std::string asProperty(StringRef Text) {
  return escape(Text, "%\r\n:,");
}

void printGitHub(const Report &Outcome, raw_ostream &OS) {
  for (const Diagnostic &Found : Outcome.Findings) {
    std::string Message = Found.Message;
    for (const Remark &Step : Found.notes())
      Message += "\n" + fileAndLine(Step.Where) + ": " + Step.Message;
    OS << "::warning file=" << asProperty(Found.Where.Path);
    if (Found.Where.Line)
      OS << ",line=" << Found.Where.Line << ",col=" << Found.Where.Column;
    OS << ",title=" << Found.Check << "::" << asMessage(Message) << '\n';
  }
  for (const FileFailure &Failure : Outcome.Failures)
    OS << "::error file=" << asProperty(Failure.Path)
       << ",title=firstuse cannot analyse this file::"
       << asMessage(Failure.Message) << '\n';
}

} // namespace firstuse
