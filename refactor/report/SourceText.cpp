//===- SourceText.cpp - Lines and columns of findings ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/report/SourceText.h"
#include "refactor/project/Files.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

/// As in Clang, a line ends with LF, CR LF or CR.
static std::vector<size_t> findLineStarts(StringRef Text) {
  constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  std::vector<size_t> Starts = {
      Text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0};
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' ||
        (Text[I] == '\r' && !Text.substr(I).starts_with("\r\n")))
      Starts.push_back(I + 1);
  return Starts;
}

const SourceText::Source &SourceText::read(StringRef File) {
  auto [Entry, IsNew] = Sources.try_emplace(
      sys::path::is_absolute(File) ? File.str() : (Root + "/" + File).str());
  Source &Known = Entry->second;
  if (IsNew) {
    if (auto Buffer = MemoryBuffer::getFile(Entry->first()))
      Known.Text = (*Buffer)->getBuffer();
    Known.LineStarts = findLineStarts(Known.Text);
  }
  return Known;
}

std::optional<StringRef> SourceText::line(StringRef File, unsigned Number) {
  const Source &Known = read(File);
  if (Number == 0 || Number > Known.LineStarts.size() ||
      Known.LineStarts[Number - 1] == Known.Text.size())
    return std::nullopt;
  return StringRef(Known.Text)
      .substr(Known.LineStarts[Number - 1])
      .take_until([](char Byte) { return Byte == '\n' || Byte == '\r'; });
}

Position SourceText::locate(const Location &Where) {
  const Source &Known = read(Where.File);
  ArrayRef<size_t> Starts = Known.LineStarts;
  size_t Offset =
      std::clamp<size_t>(Where.Offset, Starts.front(), Known.Text.size());
  Position Found;
  Found.Path = shortPath(Where.File, Root);
  Found.Line = upper_bound(Starts, Offset) - Starts.begin();
  Found.Column = Offset - Starts[Found.Line - 1] + 1;
  Found.Text = line(Where.File, Found.Line).value_or("");
  return Found;
}

std::vector<Remark> SourceText::describe(ArrayRef<Note> Path) {
  std::vector<Remark> Steps;
  for (const Note &Step : Path)
    Steps.push_back({locate(Step.Where), Step.Message, Step.Edge});
  return Steps;
}

UnknownCall SourceText::describe(const UnknownCode &Unseen) {
  return {locate(Unseen.Where), Unseen.Subject, Unseen.Message,
          describe(Unseen.Path)};
}

Diagnostic SourceText::describe(const Finding &Found) {
  Diagnostic Shown{Found.Check,   locate(Found.Where), Found.Subject,
                   Found.Message, Found.Root,          describe(Found.Path)};
  Shown.Level = Found.Level;
  Shown.Function = Found.Function;
  if (Found.Cause)
    Shown.Cause = {shortPath(Found.Cause->File, Root).str(), Found.Cause->Name};
  if (const std::optional<Refusal> &Why = Found.NotFixed)
    Shown.NotFixed = {locate(Why->Where.value_or(Found.Where)), Why->Reason,
                      Why->Advice, Why->IsOfFile};
  return Shown;
}

} // namespace firstuse
