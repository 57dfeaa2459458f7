//===- SourceFile.h - The raw tokens of one file ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What can be known of a file without a compiler: its tokens in every branch
// of every conditional, and how its brackets nest.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_SOURCEFILE_H
#define FIRSTUSE_CHECKS_FIX_TEXT_SOURCEFILE_H

#include "checks/model/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace firstuse::accessor {

class SourceFile;
class SourceSet;

enum class TokenKind : std::uint8_t {
  None,
  Name,
  Keyword,
  Number,
  String,
  Punctuation
};

/// The tokens of the code form one linked list, and each directive forms its
/// own. No link is null. A missing token converts to false and links to itself,
/// so `Name->Prev->Prev->is("using")` is safe at the start of a file.
struct Token {
  TokenKind Kind = TokenKind::None;
  bool StartsLine = false;
  unsigned Offset = 0, End = 0;
  /// The innermost branch of a conditional that holds it; 0 for none.
  unsigned Branch = 0;
  llvm::StringRef Text;
  const SourceFile *File = nullptr;
  const Token *Prev = this, *Next = this;
  /// The bracket that matches this one.
  const Token *Partner = this;
  /// The innermost open bracket.
  const Token *Parent = this;
  /// The '#' of the directive that it is part of.
  const Token *Hash = this;

  explicit operator bool() const { return Kind != TokenKind::None; }
  bool isName() const { return Kind == TokenKind::Name; }
  bool isWord() const { return isName() || Kind == TokenKind::Keyword; }
  template <typename... Texts> bool is(Texts... Any) const {
    return ((Text == Any) || ...);
  }
  bool opens() const { return is("(", "[", "{"); }
  bool closes() const { return is(")", "]", "}"); }
  /// The token after this one, or after the group that it opens.
  const Token *skip() const { return (opens() ? Partner : this)->Next; }
  /// The token before this one, or before the group that it closes.
  const Token *skipBack() const { return (closes() ? Partner : this)->Prev; }
  /// The name of the macro whose definition holds this token, if any.
  const Token *macro() const;
  Location location() const;
};

class SourceFile {
public:
  /// \p Text is followed by a null byte, and outlives this object.
  SourceFile(std::string Path, llvm::StringRef Text,
             SourceSet *Project = nullptr);
  SourceFile(const SourceFile &) = delete;
  SourceFile &operator=(const SourceFile &) = delete;

  const std::string &path() const { return Path; }
  llvm::StringRef text() const { return Text; }
  /// The set that it is part of, if any.
  SourceSet *project() const { return Project; }
  /// In the order of the file. ">>" is two tokens.
  llvm::ArrayRef<Token> tokens() const { return Tokens; }
  llvm::ArrayRef<Token> tokensIn(unsigned Begin, unsigned End) const;
  /// The token that holds this byte.
  const Token *tokenAt(unsigned Offset) const;

  /// Whether some configuration may skip it. An include guard does not count.
  bool isConditional(unsigned Branch) const;
  bool isElse(unsigned Branch) const {
    return Branch && Branches[Branch].IsElse;
  }
  bool isCxxOnly(unsigned Branch) const;
  /// Whether \p Outer is compiled whenever \p Inner is.
  bool branchHolds(unsigned Outer, unsigned Inner) const;
  /// Whether no configuration compiles both, as for an #if and its #else.
  bool branchesExclude(unsigned A, unsigned B) const;

  unsigned lineStart(unsigned Offset) const;
  /// The offset of the line's "\n" or "\r\n", or of the end of the file.
  unsigned lineEnd(unsigned Offset) const;
  llvm::StringRef indentAt(unsigned Offset) const;

private:
  struct Branch {
    unsigned Parent = 0;
    /// The first branch of the same conditional.
    unsigned First = 0;
    /// Its directive, if it is the first.
    llvm::StringRef Condition;
    bool IsElse = false;
  };

  void lex();
  void link();

  std::string Path;
  llvm::StringRef Text;
  SourceSet *Project;
  Token None;
  std::vector<Token> Tokens;
  std::vector<Branch> Branches;
};

/// The "a/b.h" of `#include <a/b.h>`. Empty if \p Hash starts no such
/// directive.
llvm::StringRef headerName(const Token &Hash);

/// Whether its opening comment says that a program wrote it.
bool isGenerated(const SourceFile &File);

/// Whether the file's name says that it is compiled and not included.
bool isMainFileName(llvm::StringRef Path);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_TEXT_SOURCEFILE_H
