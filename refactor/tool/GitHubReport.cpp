//===- GitHubReport.cpp - Findings as workflow commands -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/tool/Report.h"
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

void printGitHub(const Report &What, raw_ostream &OS) {
  SourceText Sources(What.Build.Root);
  for (const Finding &Found : What.Findings) {
    std::string Message = Found.Message;
    for (const Note &Step : notesOf(Found)) {
      Position Place = Sources.locate(Step.Where);
      Message +=
          "\n" + Place.Path + ":" + utostr(Place.Line) + ": " + Step.Message;
    }
    Position Place = Sources.locate(Found.Where);
    OS << "::warning file=" << asProperty(Place.Path) << ",line=" << Place.Line
       << ",col=" << Place.Column << ",title=" << Found.Check
       << "::" << asMessage(Message) << '\n';
  }
  for (const ParseFailure &Failure : What.Failures)
    OS << "::error file="
       << asProperty(
              shortPath(What.Build.Jobs[Failure.File].File, What.Build.Root))
       << ",title=firstuse cannot analyse this file::"
       << asMessage(Failure.Message) << '\n';
}

} // namespace firstuse
