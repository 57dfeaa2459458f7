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

std::string hashOf(StringRef Text) {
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
