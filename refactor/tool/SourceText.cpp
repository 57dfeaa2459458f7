//===- SourceText.cpp - Lines and columns of findings ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/SourceText.h"
#include "refactor/project/Files.h"

using namespace llvm;

namespace firstuse {

StringRef SourceText::contents(StringRef File) {
  auto [Entry, IsNew] = Ids.try_emplace(File);
  if (IsNew) {
    auto Read = MemoryBuffer::getFile(File);
    Entry->second = Buffers.AddNewSourceBuffer(
        Read ? std::move(*Read) : MemoryBuffer::getMemBuffer(""), SMLoc());
  }
  return Buffers.getMemoryBuffer(Entry->second)->getBuffer();
}

Position SourceText::locate(const Location &Where) {
  StringRef Text = contents(Where.File);
  StringRef Before = Text.take_front(Where.Offset);
  size_t Start = Before.rfind('\n') + 1;
  constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  if (Start == 0 && Before.starts_with(ByteOrderMark))
    Start = ByteOrderMark.size();

  Position Found;
  Found.Path = shortPath(Where.File, Root);
  Found.Line = Buffers.FindLineNumber(SMLoc::getFromPointer(Before.end()),
                                      Ids.lookup(Where.File));
  Found.Column = Before.size() - Start + 1;
  Found.Text = Text.slice(Start, Text.find('\n', Start)).rtrim('\r');
  return Found;
}

} // namespace firstuse
