//===- ParsedText.h - The tokens behind an AST ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_PARSEDTEXT_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_PARSEDTEXT_H

#include "checks/fix/text/Edit.h"
#include "checks/fix/text/SourceFile.h"
#include "clang/Basic/SourceLocation.h"
#include <map>

namespace clang {
class ASTContext;
} // namespace clang

namespace firstuse {

/// The files of one parse, lexed on demand.
class ParsedText {
public:
  explicit ParsedText(const clang::ASTContext &Context) : Context(Context) {}

  /// As a finding would give it.
  Location locate(clang::SourceLocation Where);
  const accessor::SourceFile &file(clang::FileID File);
  /// The token at locate(Where).
  const accessor::Token *token(clang::SourceLocation Where);
  /// Empty unless the range is one stretch of a file.
  llvm::ArrayRef<accessor::Token> tokens(clang::SourceRange Range);
  /// Where this word occurs outside system headers, in any branch.
  std::vector<const accessor::Token *> occurrences(llvm::StringRef Word);

private:
  const std::string &path(clang::FileID File);

  const clang::ASTContext &Context;
  std::map<clang::FileID, std::string> Paths;
  std::map<std::string, accessor::SourceFile> Files;
};

/// An edit that inserts \p Text with the line ends of the file.
Edit insertion(const accessor::SourceFile &File, unsigned Offset,
               llvm::StringRef Text);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_PARSEDTEXT_H
