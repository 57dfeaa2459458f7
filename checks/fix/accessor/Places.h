//===- Places.h - From Clang's locations to bytes of files ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_PLACES_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_PLACES_H

#include "checks/model/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class LangOptions;
class SourceManager;
} // namespace clang

namespace firstuse::accessor {

class Places {
public:
  explicit Places(const clang::SourceManager &SM) : SM(SM) {}

  /// The real path; empty for a buffer that is no file.
  std::string pathOf(clang::FileID File);
  /// Where a finding about this token would be shown.
  Location shown(clang::SourceLocation Token);
  /// The site of this token: see FileUses.h.
  Location site(clang::SourceLocation Token);

  /// If "##" made this token, its last operand in that expansion.
  clang::SourceLocation pasteOf(clang::SourceLocation Token) const;
  /// If this token is written in the argument of a macro, the location that it
  /// had once it was first substituted.
  clang::SourceLocation firstSubstitution(clang::SourceLocation Token) const;
  /// The parameter that it replaced then, in that expansion.
  clang::SourceLocation parameterOf(clang::SourceLocation Token) const;
  /// The macros that this token came through, in their bodies or arguments.
  std::vector<std::string> macrosOf(clang::SourceLocation Token,
                                    const clang::LangOptions &Language) const;
  /// Whether the name of any macro that this token came through passes \p Test.
  bool cameThrough(clang::SourceLocation Token,
                   const clang::LangOptions &Language,
                   llvm::function_ref<bool(llvm::StringRef)> Test) const;

  /// A declaration in the one file or macro body that spells it.
  struct Extent {
    clang::SourceLocation First, Name, NameLast, Last;
  };
  std::optional<Extent> extentOf(clang::SourceLocation First,
                                 clang::SourceLocation Name,
                                 clang::SourceLocation Last) const;
  /// The token of \p Text, a file or an expansion, that \p Token comes from.
  clang::SourceRange within(clang::SourceLocation Token,
                            clang::FileID Text) const;

  const clang::SourceManager &SM;

private:
  Location locate(clang::SourceLocation InFile);

  llvm::DenseMap<clang::FileID, std::string> Paths;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_PLACES_H
