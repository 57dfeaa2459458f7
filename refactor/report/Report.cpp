//===- Report.cpp - What the output formats share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Report.h"
#include "checks/rules/Checks.h"
#include "refactor/index/Baseline.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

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

std::vector<std::string> Report::fingerprints() const {
  std::vector<std::string> Prints;
  StringMap<unsigned> Seen;
  for (const Diagnostic &Found : Findings) {
    std::string Text = identityOf(Found).text();
    Prints.push_back(utohexstr(xxh3_64bits(Text), /*LowerCase=*/true) + ":" +
                     utostr(++Seen[Text]));
  }
  return Prints;
}

std::string fileAndLine(const Position &Where) {
  return Where.Line ? Where.Path + ":" + utostr(Where.Line) : Where.Path;
}

bool isHazard(StringRef Check) {
  return any_of(allChecks(), [&](const CheckInfo &Each) {
    return Each.Name == Check && Each.Kind == CheckKind::Hazard;
  });
}

std::string countOf(size_t Number, StringRef Noun) {
  return (Twine(Number) + " " + Noun + (Number == 1 ? "" : "s")).str();
}

std::string inUnicode(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace firstuse
