//===- Report.cpp - What the output formats share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Report.h"
#include "checks/rules/Checks.h"
#include "refactor/analysis/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse {

ArrayRef<Edit> Report::editsInUnicode(size_t Index) const {
  auto IsUnicode = [](const Edit &Each) { return json::isUTF8(Each.Text); };
  if (EditsOf.empty() || !all_of(EditsOf[Index], IsUnicode))
    return {};
  return EditsOf[Index];
}

std::vector<std::string> Report::fingerprints() const {
  std::vector<std::string> Prints;
  StringMap<unsigned> Seen;
  for (const Finding &Found : Findings) {
    std::string Text = Identity(Found, Build.Root).text();
    Prints.push_back(utohexstr(xxh3_64bits(Text), /*LowerCase=*/true) + ":" +
                     utostr(++Seen[Text]));
  }
  return Prints;
}

bool isHazard(StringRef Check) {
  return any_of(allChecks(), [&](const CheckInfo &Each) {
    return Each.Name == Check && Each.Is == CheckInfo::Kind::Hazard;
  });
}

std::string countOf(size_t Number, StringRef Noun) {
  return (Twine(Number) + " " + Noun + (Number == 1 ? "" : "s")).str();
}

std::string countFindings(ArrayRef<Finding> Findings) {
  size_t Hazards = count_if(
      Findings, [](const Finding &Found) { return isHazard(Found.Check); });
  return countOf(Hazards, "hazard") + " and " +
         countOf(Findings.size() - Hazards, "global container");
}

std::string inUnicode(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace firstuse
