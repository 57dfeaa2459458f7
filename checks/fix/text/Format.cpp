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

/// Each with its line end.
static std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size() - 1) + 1));
  return Lines;
}

/// Takes the runs of lines that stay as they were out of each long edit, and
/// returns their old ranges.
static std::vector<Range> keepLines(StringRef Text, std::vector<Edit> &Edits) {
  constexpr size_t ShortestRun = 4;
  std::vector<Range> Kept;
  for (const Edit &Whole : std::exchange(Edits, {})) {
    std::vector<StringRef> Old =
        linesOf(Text.substr(Whole.Offset, Whole.Length));
    Edit Piece{Whole.File, Whole.Offset, 0, ""};
    std::vector<StringRef> New = linesOf(Whole.Text);
    auto Unseen = Old.size() > LargeInitializer ? Old.begin() : Old.end();
    for (auto Line = New.begin(); Line != New.end();) {
      auto Run = size_t(New.end() - Line) < ShortestRun
                     ? Old.end()
                     : std::search(Unseen, Old.end(), Line, Line + ShortestRun);
      if (Run == Old.end()) {
        Piece.Text += *Line++;
        continue;
      }
      std::tie(Unseen, Line) = std::mismatch(Run, Old.end(), Line, New.end());
      unsigned Begin = Run->begin() - Text.begin(),
               End = Unseen[-1].end() - Text.begin();
      Piece.Length = Begin - Piece.Offset;
      // A line between two runs keeps its layout as they do.
      unsigned From = Piece.Offset == Whole.Offset ? Begin : Piece.Offset;
      Kept.emplace_back(From, End - From);
      Edits.push_back(std::exchange(Piece, {Whole.File, End, 0, ""}));
    }
    Piece.Length = Whole.end() - Piece.Offset;
    Edits.push_back(std::move(Piece));
  }
  llvm::erase_if(Edits, [](const Edit &Next) {
    return !Next.Length && Next.Text.empty();
  });
  return Kept;
}

std::vector<Edit> formatEdits(StringRef Text, std::vector<Edit> Edits) {
  std::vector<Range> Kept = keepLines(Text, Edits);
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
  for (Range &Run : Kept) {
    unsigned Begin = Planned.getShiftedCodePosition(Run.getOffset());
    Run = Range(Begin, Planned.getShiftedCodePosition(Run.getOffset() +
                                                      Run.getLength() - 1) +
                           1 - Begin);
  }
  for (const Replacement &Change :
       clang::format::reformat(*Style, applyEdits(Text, Edits), Ranges, Path))
    if (!Untouched.count(Change.getOffset()) &&
        llvm::none_of(Kept, [&](const Range &Run) {
          return Run.contains(
              Range(Change.getOffset() + Change.getLength(), 1));
        }))
      Spacing.push_back({Path, Change.getOffset(), Change.getLength(),
                         Change.getReplacementText().str()});
  return composeEdits(Edits, Spacing);
}

} // namespace firstuse
