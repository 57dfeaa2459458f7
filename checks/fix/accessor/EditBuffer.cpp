//===- EditBuffer.cpp - The edits of one file, in the making --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/EditBuffer.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

namespace {
/// Votes for and against each choice of FileStyle.
struct StyleVotes {
  std::map<StringRef, unsigned> Indents;
  int Left = 0, BodyOnOwnLine = 0, BlockOnOwnLine = 0;
};
} // namespace

static StyleVotes countVotes(const SourceFile &File) {
  StyleVotes Votes;
  for (const Token &Next : File.tokens()) {
    if (*Next.Hash)
      continue;
    if (Next.is("&", "*") && Next.Next->isName() &&
        (Next.Prev->isWord() || Next.Prev->is(">")) && !Next.Prev->is("return"))
      Votes.Left +=
          (Next.Prev->End == Next.Offset) - (Next.End == Next.Next->Offset);
    if (!Next.is("{") || !Next.Next->StartsLine || Next.Prev->is("=", ",", "("))
      continue;
    bool IsBody = Next.Prev->is(")", "const") &&
                  !statementStart(&Next)->is("if", "else", "for", "while",
                                             "switch", "catch");
    (IsBody ? Votes.BodyOnOwnLine : Votes.BlockOnOwnLine) +=
        Next.StartsLine ? 1 : -1;
    StringRef Inner = File.indentAt(Next.Next->Offset);
    if (Inner.consume_front(File.indentAt(statementStart(&Next)->Offset)) &&
        !Inner.empty() && !Next.Next->is("public", "protected", "private"))
      Votes.Indents[Inner] += IsBody ? 2 : 1;
  }
  return Votes;
}

/// A choice that the file has no example of is taken from its neighbours.
static StyleVotes countVotesAround(const SourceFile &File) {
  StyleVotes Votes = countVotes(File);
  if (!File.project())
    return Votes;
  for (StringRef Path : File.project()->neighboursOf(File.path(), 6)) {
    if (Votes.Left && Votes.BodyOnOwnLine && !Votes.Indents.empty())
      break;
    StyleVotes Theirs = countVotes(*File.project()->file(Path));
    if (!Votes.Left)
      Votes.Left = Theirs.Left;
    if (!Votes.BodyOnOwnLine)
      Votes.BodyOnOwnLine = Theirs.BodyOnOwnLine;
    if (Votes.Indents.empty())
      Votes.Indents = std::move(Theirs.Indents);
  }
  return Votes;
}

static FileStyle detectStyle(const SourceFile &File) {
  FileStyle Found;
  if (File.text().substr(File.lineEnd(0)).starts_with("\r"))
    Found.Newline = "\r\n";
  StyleVotes Votes = countVotesAround(File);
  if (!Votes.Indents.empty())
    Found.Indent = llvm::max_element(Votes.Indents, llvm::less_second())->first;
  Found.BindsLeft = Votes.Left > 0;
  Found.BraceOnOwnLine =
      (Votes.BodyOnOwnLine ? Votes.BodyOnOwnLine : Votes.BlockOnOwnLine) > 0;
  // A few long lines, such as those with a URL, do not set the width.
  std::vector<unsigned> Widths;
  for (const Token &Next : File.tokens())
    if (Next.StartsLine)
      Widths.push_back(File.lineEnd(Next.Offset) - File.lineStart(Next.Offset));
  llvm::sort(Widths);
  if (!Widths.empty())
    Found.Width = std::max(Found.Width, Widths[Widths.size() * 99 / 100]);
  return Found;
}

EditBuffer::EditBuffer(const SourceFile &File)
    : File(File), Style(detectStyle(File)) {}

/// Not within a literal or a directive, and not an empty line.
bool EditBuffer::canIndent(unsigned LineStart) const {
  StringRef Line = File.text().slice(LineStart, File.lineEnd(LineStart)).trim();
  const Token *Across = File.tokenAt(LineStart - 1);
  return !Line.empty() && !Line.starts_with("#") && !*Across;
}

std::string EditBuffer::copy(unsigned Begin, unsigned End,
                             const Shift &Lines) const {
  StringRef Text = File.text();
  std::string Result;
  for (unsigned At = Begin; At < End;) {
    auto Found = Edits.upper_bound({At, At});
    if (Found != Edits.end() && Found->first.first == At &&
        Found->first.second <= End) {
      Result += Found->second;
      At = Found->first.second;
      continue;
    }
    Result += Text[At++];
    if (Result.back() != '\n' || !canIndent(At))
      continue;
    // Tabs indent, and the spaces after them align.
    StringRef Spaces = StringRef(Lines.Add).ltrim('\t');
    Result += StringRef(Lines.Add).drop_back(Spaces.size());
    while (Text[At] == '\t')
      Result += Text[At++];
    Result += Spaces;
    for (unsigned Left = Lines.Remove; Left > 0 && Text[At] == ' '; --Left)
      ++At;
  }
  return Result;
}

std::string EditBuffer::copy(Span Tokens) const {
  return Tokens ? copy(Tokens.First->Offset, Tokens.Last->End, {}) : "";
}

void EditBuffer::replace(unsigned Begin, unsigned End, std::string Text) {
  if (Begin == End) {
    Edits[{Begin, End}] += Text;
    return;
  }
  Edits.erase(Edits.upper_bound({Begin, Begin}), Edits.lower_bound({End, End}));
  Edits[{Begin, End}] = std::move(Text);
}

void EditBuffer::include(StringRef Header, const Token *User) {
  if (!Included.insert(Header).second)
    return;
  std::string Directive = ("#include <" + Header + ">").str();
  const Token *LastInclude = nullptr, *FirstCode = nullptr;
  for (const Token &Next : File.tokensIn(0, User->End)) {
    if (!FirstCode && !*Next.Hash)
      FirstCode = &Next;
    if (!Next.is("include") || Next.Prev != Next.Hash ||
        !File.branchHolds(Next.Branch, User->Branch))
      continue;
    if (File.text().substr(Next.Hash->Offset).starts_with(Directive))
      return;
    if (!FirstCode)
      LastInclude = &Next;
  }
  if (LastInclude) {
    unsigned At = File.text().find('\n', LastInclude->Offset) + 1;
    replace(At, At, Directive + Style.Newline);
    return;
  }
  // Below the include guard, and above any comment on the first declaration.
  const Token *Anchor = FirstCode ? FirstCode : User->Hash;
  while (Anchor != File.tokens().begin() &&
         !File.branchHolds(Anchor->Branch, User->Branch))
    Anchor = *Anchor[-1].Hash ? Anchor[-1].Hash : Anchor - 1;
  unsigned At = Anchor == File.tokens().begin()
                    ? File.lineStart(Anchor->Offset)
                    : File.text().find('\n', Anchor[-1].End) + 1;
  replace(At, At, Directive + Style.Newline);
}

std::vector<Edit> EditBuffer::takeEdits() {
  std::vector<Edit> Result;
  Result.reserve(Edits.size());
  for (auto &[Range, Text] : Edits)
    Result.push_back({File.path(), Range.first, Range.second - Range.first,
                      std::move(Text)});
  Edits.clear();
  joinEdits(Result);

  // Keep the backslashes of a macro in their column.
  for (size_t I = 0, Count = Result.size(); I < Count;) {
    unsigned LineEnd = File.lineEnd(Result[I].end()), Edited = 0;
    int Growth = 0;
    for (; I < Count && Result[I].end() <= LineEnd; Edited = Result[I++].end())
      if (!StringRef(Result[I].Text).contains('\n'))
        Growth += Result[I].Text.size() - Result[I].Length;
    StringRef Rest = File.text().slice(Edited, LineEnd);
    if (!Rest.consume_back("\\"))
      continue;
    int Spare = std::min<int>(Growth, Rest.size() - Rest.rtrim(' ').size() - 1);
    if (Spare > 0)
      Result.push_back(
          {File.path(), LineEnd - 1 - Spare, static_cast<unsigned>(Spare), ""});
  }
  joinEdits(Result);
  return Result;
}

unsigned commentStart(const Token *First) {
  const SourceFile &File = *First->File;
  unsigned Start = File.lineStart(First->Offset);
  // The comment at the top of a file is about the file.
  if (First == File.tokens().begin())
    return Start;
  for (unsigned At = Start; At > 0;) {
    At = File.lineStart(At - 1);
    StringRef Line = File.text().slice(At, File.lineEnd(At)).trim();
    if (At < First[-1].End || Line.empty())
      break;
    StringRef Above = File.text().slice(First[-1].End, At);
    if (Above.count("/*") <= Above.count("*/"))
      Start = At;
  }
  return Start;
}

Lines::Lines(const EditBuffer &Out, const Token *First)
    : Margin(Out.File.indentAt(First->Offset)), Style(Out.Style),
      InMacro(*First->Hash) {
  unsigned Line = Out.File.lineStart(First->Offset);
  if (InMacro ? Line <= First->Hash->Offset
              : *First->Parent && Line <= First->Parent->Offset &&
                    (scopeOf(First).InClass || scopeOf(First).InFunction))
    Margin += Style.Indent;
}

Lines &Lines::add(unsigned Level, const llvm::Twine &Line) {
  if (NeedsBreak)
    Text += (InMacro ? " \\" : "") + Style.Newline + Margin;
  NeedsBreak = true;
  for (; Level > 0; --Level)
    Text += Style.Indent;
  Text += Line.str();
  return *this;
}

void Lines::addBlank() {
  if (NeedsBreak && !InMacro)
    Text += Style.Newline;
}

void Lines::addComment(unsigned Level, StringRef Comment) {
  add(Level, InMacro ? "/* " + Comment.str() + " */" : "// " + Comment.str());
}

unsigned Lines::column() const {
  size_t Break = Text.rfind('\n');
  return Break == std::string::npos ? Margin.size() + Text.size()
                                    : Text.size() - Break - 1;
}

} // namespace firstuse::accessor
