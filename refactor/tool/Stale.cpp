//===- Stale.cpp - Unused suppressions ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Stale.h"
#include "checks/config/NoLint.h"
#include "checks/config/TidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "refactor/project/Files.h"
#include "refactor/report/SourceText.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace firstuse {

static unsigned listStaleEntries(Run &This, const Analysis &Found) {
  unsigned Count = 0;
  for (const Identity &Entry : Found.unusedBaseline()) {
    std::string File = realPath(Entry.Path, This.Build.Root);
    if (!This.Build.isSelected(File) ||
        any_of(This.Build.LeftOut,
               [&](const CompileJob &Job) { return Job.File == File; }) ||
        !This.Config->isEnabled(Entry.Check, File))
      continue;
    say() << "stale: " << Entry.Path << ": the baseline has '" << Entry.Subject
          << "' for " << Entry.Check << '\n';
    ++Count;
  }
  return Count;
}

/// clang-tidy's handler does not tell which comment silences a finding. So it
/// is given \p Text with every comment disabled but the one at \p Kept.
static std::string withOneComment(StringRef Text, size_t Kept) {
  std::string Result(Text);
  for (size_t At = Text.find("NOLINT"); At != StringRef::npos;
       At = Text.find("NOLINT", At + 1))
    if (At != Kept && !Text.substr(At).starts_with("NOLINTEND"))
      Result[At] = ' ';
  return Result;
}

static unsigned listUnusedComments(Run &This, const Analysis &Found,
                                   const std::string &File) {
  SourceText Sources(This.Build.Root);
  StringRef Text = Sources.contents(File);
  unsigned Count = 0;
  for (size_t At = Text.find("NOLINT"); At != StringRef::npos;
       At = Text.find("NOLINT", At + 1)) {
    auto [Kind, Rest] = Text.slice(At, Text.find('\n', At)).split('(');
    StringRef List = Rest.split(')').first;
    // One that names none of our checks may be there for clang-tidy's.
    if (!is_contained({"NOLINT", "NOLINTNEXTLINE", "NOLINTBEGIN"}, Kind) ||
        !mentionsOurChecks(List))
      continue;
    clang::tidy::GlobList Named(List);
    std::string Isolated = withOneComment(Text, At);
    NoLintComments Comment(Isolated);
    auto IsCovered = [&](const Finding &Each) {
      auto IsUnder = [&](const Location &Where) {
        return Where.File == File && Comment.silence(Each.Check, Where.Offset);
      };
      return IsUnder(Each.Where) || any_of(Each.MacroPlaces, IsUnder);
    };
    auto WasNotRun = [&](const CheckInfo &Check) {
      return Named.contains(Check.Name) &&
             !This.Config->isEnabled(Check.Name, File);
    };
    if (any_of(Found.silenced(), IsCovered) || any_of(allChecks(), WasNotRun))
      continue;
    Position Place = Sources.locate({File, unsigned(At)});
    say() << "stale: " << printable(Place.Path) << ':' << Place.Line << ": "
          << Kind << '(' << printable(List) << ") silences nothing\n";
    ++Count;
  }
  return Count;
}

unsigned listStale(Run &This, const Analysis &Found) {
  std::set<std::string> Files;
  for (FileIndex Job : seq<FileIndex>(This.Build.Jobs.size()))
    for (const std::string &File : Found.sourcesOf(Job))
      Files.insert(File);
  unsigned Count = listStaleEntries(This, Found);
  for (const std::string &File : Files)
    if (This.Build.isSelected(File) && This.Build.isEditable(File))
      Count += listUnusedComments(This, Found, File);
  return Count;
}

} // namespace firstuse
