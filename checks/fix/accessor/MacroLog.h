//===- MacroLog.h - What the preprocessor did to the tokens -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_MACROLOG_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_MACROLOG_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"
#include <memory>
#include <vector>

namespace clang {
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace firstuse::accessor {

/// The facts that are gone by the time there is an AST.
class MacroLog {
public:
  struct Word {
    const clang::IdentifierInfo *Name;
    clang::SourceLocation Where;
  };
  /// A word in an argument of a macro that applies '#' or "##" to it.
  struct Quote {
    Word Argument;
    Word Macro;
    bool IsPasted;
    /// The macro prints or tests the string, even if nothing has failed.
    bool IsAlwaysUsed;
  };

  /// Starts a log, which \p PP keeps up to date.
  static std::shared_ptr<MacroLog> watch(clang::Preprocessor &PP);
  explicit MacroLog(clang::Preprocessor &PP) : PP(PP) {}

  clang::Preprocessor &PP;
  /// Every identifier that reached the parser, in order.
  std::vector<Word> Parsed;
  std::vector<Quote> Quotes;
  /// The identifiers that end an argument of a macro.
  llvm::DenseSet<clang::SourceLocation> ArgumentEnds;
  std::vector<clang::SourceRange> Skipped;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_MACROLOG_H
