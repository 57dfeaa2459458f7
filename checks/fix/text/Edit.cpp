//===- Edit.cpp - A change to the bytes of a file -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Edit.h"
#include "clang/Tooling/Core/Replacement.h"
#include <set>

using clang::tooling::Replacement;
using clang::tooling::Replacements;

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

Replacements toReplacements(llvm::ArrayRef<Edit> Edits) {
  Replacements Result;
  for (const Edit &Next : Edits)
    llvm::cantFail(
        Result.add({Next.File, Next.Offset, Next.Length, Next.Text}));
  return Result;
}

std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits) {
  assert((Edits.empty() || Edits.back().end() <= Text.size()) &&
         "the edits are for another text");
  return llvm::cantFail(applyAllReplacements(Text, toReplacements(Edits)));
}

std::vector<Edit> composeEdits(llvm::ArrayRef<Edit> First,
                               llvm::ArrayRef<Edit> Second) {
  std::vector<Edit> Result;
  for (const Replacement &Next :
       toReplacements(First).merge(toReplacements(Second)))
    Result.push_back({Next.getFilePath().str(), Next.getOffset(),
                      Next.getLength(), Next.getReplacementText().str()});
  joinEdits(Result);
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
