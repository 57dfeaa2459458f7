//===- Edit.h - A change to the bytes of a file -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_EDIT_H
#define FIRSTUSE_CHECKS_FIX_TEXT_EDIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace clang::tooling {
class Replacements;
} // namespace clang::tooling

namespace firstuse {

/// Puts Text in place of the Length bytes at Offset. It is a Replacement that a
/// worker can serialize.
struct Edit {
  /// A real path.
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  unsigned end() const { return Offset + Length; }
  auto fields() { return std::tie(File, Offset, Length, Text); }
  auto key() const { return std::tie(File, Offset, Length, Text); }
  bool operator==(const Edit &Other) const { return key() == Other.key(); }
  bool operator<(const Edit &Other) const { return key() < Other.key(); }
};

/// Sorts \p Edits and joins those that touch, as Replacements::add does not: of
/// two insertions at one offset, the one that came first stays first. Returns
/// false if two edits overlap.
bool joinEdits(std::vector<Edit> &Edits);

// The next four take the edits of one file, as joinEdits leaves them.

clang::tooling::Replacements toReplacements(llvm::ArrayRef<Edit> Edits);

/// \p Text is followed by a null byte.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

/// The edits that do what \p First and then \p Second do.
std::vector<Edit> composeEdits(llvm::ArrayRef<Edit> First,
                               llvm::ArrayRef<Edit> Second);

/// The offset before \p Edits of the byte that is at \p Offset after them. In
/// new text, it is the start of the edit.
unsigned offsetBefore(llvm::ArrayRef<Edit> Edits, unsigned Offset);

std::map<std::string, std::vector<Edit>>
editsByFile(llvm::ArrayRef<Edit> Edits);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_TEXT_EDIT_H
