//===- Diff.cpp - A plan as a patch ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Diff.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {
namespace {

/// Lines that take the place of the old ones from Begin to End.
struct Stretch {
  size_t Begin = 0, End = 0;
  std::vector<std::string> Lines;
};

constexpr size_t ContextLines = 3;

} // namespace

/// Each with its line end.
static std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return Lines;
}

static std::vector<Stretch> findStretches(const FileChange &Change,
                                          ArrayRef<StringRef> Old) {
  StringRef Text = Change.Before;
  auto LineOf = [&](size_t Offset) -> size_t {
    return partition_point(Old,
                           [&](StringRef Line) {
                             return Line.data() < Text.data() + Offset;
                           }) -
           Old.begin();
  };
  std::string After = Change.after();
  // The number of bytes that the edits so far have added.
  size_t Shift = 0;
  std::vector<Stretch> Stretches;
  for (ArrayRef<Edit> Rest = Change.Edits; !Rest.empty();) {
    // Take the edits that share lines, and widen them to whole lines.
    size_t Begin = Text.rfind('\n', Rest.front().Offset) + 1, End = 0;
    size_t NewBegin = Begin + Shift;
    do {
      Shift += Rest.front().Text.size() - Rest.front().Length;
      End = std::min(Text.find('\n', Rest.front().end()), Text.size()) + 1;
      Rest = Rest.drop_front();
    } while (!Rest.empty() && Rest.front().Offset < End);

    std::vector<StringRef> Lines =
        splitLines(StringRef(After).slice(NewBegin, End + Shift));
    ArrayRef<StringRef> New = Lines;
    Stretch Found{LineOf(Begin), LineOf(std::min(End, Text.size())), {}};
    auto BothHaveMore = [&] { return Found.Begin < Found.End && !New.empty(); };
    for (; BothHaveMore() && Old[Found.Begin] == New.front(); ++Found.Begin)
      New = New.drop_front();
    for (; BothHaveMore() && Old[Found.End - 1] == New.back(); --Found.End)
      New = New.drop_back();
    if (Found.Begin == Found.End && New.empty())
      continue;
    if (Stretches.empty() || Stretches.back().End != Found.Begin)
      Stretches.push_back(Found);
    Stretches.back().End = Found.End;
    for (StringRef Line : New)
      Stretches.back().Lines.push_back(Line.str());
  }
  return Stretches;
}

static void printLine(char Mark, StringRef Line, raw_ostream &OS) {
  OS << Mark << Line;
  if (!Line.ends_with("\n"))
    OS << "\n\\ No newline at end of file\n";
}

/// \p Shift is how many lines the hunks so far have added.
static void printHunk(ArrayRef<Stretch> Stretches, ArrayRef<StringRef> Old,
                      size_t &Shift, raw_ostream &OS) {
  size_t Begin =
      Stretches.front().Begin - std::min(Stretches.front().Begin, ContextLines);
  size_t End = std::min(Stretches.back().End + ContextLines, Old.size());
  size_t OldCount = End - Begin, NewCount = OldCount;
  for (const Stretch &Next : Stretches)
    NewCount += Next.Lines.size() - (Next.End - Next.Begin);
  OS << "@@ -" << Begin + (OldCount != 0) << ',' << OldCount << " +"
     << Begin + Shift + (NewCount != 0) << ',' << NewCount << " @@\n";
  Shift += NewCount - OldCount;
  for (const Stretch &Next : Stretches) {
    for (; Begin < Next.End; ++Begin)
      printLine(Begin < Next.Begin ? ' ' : '-', Old[Begin], OS);
    for (StringRef Line : Next.Lines)
      printLine('+', Line, OS);
  }
  for (; Begin < End; ++Begin)
    printLine(' ', Old[Begin], OS);
}

static void printName(StringRef Mark, const std::string &Name,
                      raw_ostream &OS) {
  OS << Mark << ' ';
  if (any_of(Name, [](unsigned char Byte) {
        return Byte < ' ' || Byte == '"' || Byte == '\\';
      }))
    (OS << '"').write_escaped(Name) << "\"\n";
  else
    OS << Name << (is_contained(Name, ' ') ? "\t\n" : "\n");
}

void printDiff(ArrayRef<FileChange> Changes, StringRef Root, raw_ostream &OS) {
  for (const FileChange &Change : Changes) {
    std::vector<StringRef> Old = splitLines(Change.Before);
    std::vector<Stretch> Stretches = findStretches(Change, Old);
    if (Stretches.empty())
      continue;
    StringRef Name = Change.Path;
    Name.consume_front(Root);
    Name.consume_front("/");
    // With a "diff --git" line, git would start from the top of the work tree.
    printName("---", "a/" + Name.str(), OS);
    printName("+++", "b/" + Name.str(), OS);
    size_t Shift = 0;
    for (ArrayRef<Stretch> Rest = Stretches; !Rest.empty();) {
      size_t Count = 1;
      while (Count < Rest.size() &&
             Rest[Count].Begin - Rest[Count - 1].End <= 2 * ContextLines)
        ++Count;
      printHunk(Rest.take_front(Count), Old, Shift, OS);
      Rest = Rest.drop_front(Count);
    }
  }
}

} // namespace firstuse
