//===- EditBuffer.h - The edits of one file, in the making ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_EDITBUFFER_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_EDITBUFFER_H

#include "checks/fix/accessor/Statement.h"
#include "checks/fix/text/Edit.h"
#include "llvm/ADT/Twine.h"

namespace firstuse::accessor {

/// The formatting that a file already uses.
struct FileStyle {
  std::string Newline = "\n";
  std::string Indent = "  ";
  /// "T& x" and not "T &x".
  bool BindsLeft = false;
  bool BraceOnOwnLine = false;
  unsigned Width = 80;
};

/// Edits are made from the inside out: text that is copied carries the edits
/// in it, and a replacement takes the place of those in its range.
class EditBuffer {
public:
  explicit EditBuffer(const SourceFile &File);

  /// A change to the indentation of each line but the first.
  struct Shift {
    std::string Add;
    unsigned Remove = 0;
  };
  std::string copy(unsigned Begin, unsigned End, const Shift &Lines) const;
  std::string copy(Span Tokens) const;
  void replace(unsigned Begin, unsigned End, std::string Text);
  /// Includes a standard header above \p User, unless the file does already.
  void include(llvm::StringRef Header, const Token *User);

  std::vector<Edit> takeEdits();

  const SourceFile &File;
  const FileStyle Style;

private:
  bool canIndent(unsigned LineStart) const;

  /// By range; an insertion comes before a replacement at its offset.
  std::map<std::pair<unsigned, unsigned>, std::string> Edits;
  std::set<llvm::StringRef> Included;
};

/// The start of the comment lines directly above \p First, or else of its line.
unsigned commentStart(const Token *First);

/// New lines for the place of a statement.
class Lines {
public:
  Lines(const EditBuffer &Out, const Token *First);

  /// Starts a line, this many levels deeper than the statement.
  Lines &add(unsigned Level, const llvm::Twine &Text);
  void append(const llvm::Twine &More) { Text += More.str(); }
  void addBlank();
  void addComment(unsigned Level, llvm::StringRef Comment);
  unsigned column() const;

  std::string Text;
  /// The indentation of the statement.
  std::string Margin;

private:
  const FileStyle &Style;
  bool InMacro;
  bool NeedsBreak = false;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_EDITBUFFER_H
