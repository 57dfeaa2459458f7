//===- GitHubReport.cpp - Findings as workflow commands -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Groups.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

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

static void annotate(StringRef Command, const Position &Where, StringRef Title,
                     std::string Message, ArrayRef<Remark> Notes,
                     raw_ostream &OS) {
  for (const Remark &Step : Notes)
    Message += "\n" + fileAndLine(Step.Where) + ": " + Step.Message;
  OS << "::" << Command << " file=" << asProperty(Where.Path);
  if (Where.Line)
    OS << ",line=" << Where.Line << ",col=" << Where.Column;
  OS << ",title=" << Title << "::" << asMessage(Message) << '\n';
}

void printGitHub(const Report &Outcome, raw_ostream &OS) {
  std::vector<std::string> Ids = groupIdsOf(Outcome);
  StringMap<unsigned> Sizes;
  for (const std::string &Id : Ids)
    ++Sizes[Id];
  for (auto [Found, Id] : zip_equal(Outcome.Findings, Ids)) {
    std::string Message = withLevel(Found);
    if (Sizes[Id] > 1)
      Message += "\none of " + utostr(Sizes[Id]) + " in the group " + Id;
    annotate("warning", Found.Where, Found.Check, Message, Found.notes(), OS);
  }
  for (const UnknownCall &Call : Outcome.unknown())
    annotate("notice", Call.Where, "firstuse cannot see into this call",
             Call.Message, Call.Path, OS);
  for (const FileFailure &Failure : Outcome.Failures)
    OS << "::error file=" << asProperty(Failure.Path)
       << ",title=firstuse cannot analyse this file::"
       << asMessage(Failure.Message) << '\n';
}

} // namespace firstuse
