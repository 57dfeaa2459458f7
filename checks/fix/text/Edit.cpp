//===- Edit.cpp - A change to the bytes of a file -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Edit.h"
#include <set>

namespace firstuse {

bool joinEdits(std::vector<Edit> &Edits) {
  std::set<Edit> Seen;
  std::multimap<std::tuple<llvm::StringRef, unsigned, unsigned>, const Edit *>
      Sorted;
  for (const Edit &Next : Edits)
    if (Seen.insert(Next).second)
      Sorted.insert({{Next.File, Next.Offset, Next.Length}, &Next});
  std::vector<Edit> Joined;
  for (const auto &Entry : Sorted) {
    const Edit &Next = *Entry.second;
    if (Joined.empty() || Joined.back().File != Next.File ||
        Joined.back().end() < Next.Offset) {
      Joined.push_back(Next);
      continue;
    }
    if (Joined.back().end() > Next.Offset)
      return false;
    Joined.back().Length += Next.Length;
    Joined.back().Text += Next.Text;
  }
  Edits = std::move(Joined);
  return true;
}

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits) {
  std::string Result;
  unsigned Done = 0;
  for (const Edit &Next : Edits) {
    Result += Text.slice(Done, Next.Offset);
    Result += Next.Text;
    Done = Next.end();
  }
  Result += Text.substr(Done);
  return Result;
}

std::vector<Edit> composeEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> First,
                               llvm::ArrayRef<Edit> Second) {
  std::string Middle = applyEdits(Text, First);
  std::vector<Edit> Result;
  // How far the edits of First that are done have moved what follows them.
  int Shift = 0;
  while (!First.empty() || !Second.empty()) {
    // Take a run of edits that touch each other in the middle text.
    bool StartsWithFirst =
        Second.empty() || (!First.empty() && First.front().Offset + Shift <=
                                                 Second.front().Offset);
    const Edit &Leader = StartsWithFirst ? First.front() : Second.front();
    unsigned Begin = Leader.Offset + (StartsWithFirst ? Shift : 0);
    unsigned End = Begin, Offset = Begin - Shift;
    std::vector<Edit> Inner;
    for (;;) {
      if (!First.empty() && First.front().Offset + Shift <= End) {
        Shift += static_cast<int>(First.front().Text.size()) -
                 static_cast<int>(First.front().Length);
        End = std::max(End, First.front().end() + Shift);
        First = First.drop_front();
      } else if (!Second.empty() && Second.front().Offset <= End) {
        End = std::max(End, Second.front().end());
        Inner.push_back(Second.front());
        Inner.back().Offset -= Begin;
        Second = Second.drop_front();
      } else {
        break;
      }
    }
    Result.push_back(
        {Leader.File, Offset, End - Shift - Offset,
         applyEdits(llvm::StringRef(Middle).slice(Begin, End), Inner)});
  }
  return Result;
}

unsigned offsetBefore(llvm::ArrayRef<Edit> Edits, unsigned Offset) {
  for (const Edit &Next : Edits) {
    if (Offset < Next.Offset + Next.Text.size())
      return std::min(Offset, Next.Offset);
    Offset += Next.Length - Next.Text.size();
  }
  return Offset;
}

std::map<std::string, std::vector<Edit>>
editsByFile(llvm::ArrayRef<Edit> Edits) {
  std::map<std::string, std::vector<Edit>> Result;
  for (const Edit &Next : Edits)
    Result[Next.File].push_back(Next);
  return Result;
}

} // namespace firstuse
