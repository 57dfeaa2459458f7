//===- Format.cpp - Fit edits to a project's .clang-format ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Format.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using clang::tooling::Range;
using clang::tooling::Replacement;
using llvm::StringRef;

namespace firstuse {

std::vector<Edit> formatEdits(StringRef Text, std::vector<Edit> Edits) {
  if (Edits.empty())
    return Edits;
  std::string Path = Edits.front().File;
  llvm::Expected<clang::format::FormatStyle> Style = clang::format::getStyle(
      "file", Path, "none", "", nullptr, /*AllowUnknownOptions=*/true);
  // A broken configuration is no reason to withhold a fix.
  if (!Style) {
    llvm::consumeError(Style.takeError());
    return Edits;
  }
  if (Style->DisableFormat)
    return Edits;
  Style->BreakStringLiterals = false;

  std::vector<Range> Ranges;
  Ranges.reserve(Edits.size());
  for (const Edit &Next : Edits)
    Ranges.emplace_back(Next.Offset, Next.Length);
  clang::tooling::Replacements ByHand =
      clang::format::reformat(*Style, Text, Ranges, Path);
  clang::tooling::Replacements Planned = toReplacements(Edits);
  Ranges.clear();
  for (const Edit &Next : Edits) {
    size_t Begin = Text.rfind('\n', Next.Offset) + 1,
           End = Text.find('\n', Next.end());
    if (llvm::none_of(ByHand, [&](const Replacement &Change) {
          return Change.getOffset() < End &&
                 Change.getOffset() + Change.getLength() >= Begin;
        }))
      Ranges.emplace_back(Planned.getShiftedCodePosition(Next.end()) -
                              Next.Text.size(),
                          Next.Text.size());
  }
  if (Ranges.empty())
    return Edits;

  std::set<unsigned> Untouched;
  for (const Replacement &Change : ByHand)
    Untouched.insert(Planned.getShiftedCodePosition(Change.getOffset()));
  std::vector<Edit> Spacing;
  for (const Replacement &Change :
       clang::format::reformat(*Style, applyEdits(Text, Edits), Ranges, Path))
    if (!Untouched.count(Change.getOffset()))
      Spacing.push_back({Path, Change.getOffset(), Change.getLength(),
                         Change.getReplacementText().str()});
  return composeEdits(Edits, Spacing);
}

} // namespace firstuse
