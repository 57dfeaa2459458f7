//===- Baseline.cpp - Findings that are already known ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Baseline.h"
#include "checks/config/TidyOptions.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral Magic = "# firstuse baseline ", FormatVersion = "1";

Identity::Identity(const Finding &Found, StringRef Root)
    : Identity(printable(shortPath(Found.Where.File, Root)), Found.Check,
               printable(Found.Subject)) {}

Expected<Baseline> readBaseline(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  SmallVector<StringRef> Lines;
  StringRef(*Text).split(Lines, '\n');
  StringRef Version = Lines.front().rtrim();
  if (!Version.consume_front(Magic))
    return createStringError("'" + Path +
                             "' is not a baseline; write one with "
                             "--write-baseline");
  if (Version != FormatVersion)
    return createStringError("the baseline '" + Path + "' has version " +
                             printable(Version) + ", and this firstuse reads " +
                             FormatVersion);

  Baseline Entries;
  std::vector<std::string> Checks = checkNames();
  for (auto [Index, Line] : enumerate(Lines)) {
    if (Line.trim().empty() || (Line.starts_with("#") && !Line.contains('\t')))
      continue;
    SmallVector<StringRef, 3> Fields;
    Line.rtrim().split(Fields, '\t');
    std::string Place = (Path + ":" + Twine(Index + 1)).str();
    if (Fields.size() != 3)
      return createStringError(
          Place + ": expected a path, a check and a name, with tabs between");
    if (!is_contained(Checks, Fields[1]))
      return createStringError(Place + ": unknown check '" +
                               printable(Fields[1]) + "'" +
                               didYouMean(Fields[1], Checks));
    Entries.emplace(Fields[0].str(), Fields[1].str(), Fields[2].str());
  }
  return Entries;
}

Error writeBaseline(StringRef Path, const Baseline &Entries) {
  return writeWhole(Path, [&](raw_ostream &OS) {
    OS << Magic << FormatVersion << '\n';
    for (const Identity &Entry : Entries)
      OS << Entry.text() << '\n';
    return Error::success();
  });
}

} // namespace firstuse
