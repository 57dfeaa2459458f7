//===- Contents.h - What a translation unit holds ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_CONTENTS_H
#define FIRSTUSE_CHECKS_EXTRACT_CONTENTS_H

#include "clang/Basic/SourceLocation.h"
#include <functional>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace firstuse {

struct Summary;

/// The files and the declarations to look at, in the order of the text.
struct Contents {
  /// The source comes first.
  std::vector<clang::FileID> Files;
  std::vector<const clang::Decl *> TopLevel;
  /// Set if a precompiled header has a summary of its own. Of that header,
  /// TopLevel then needs only what findRoots gave, and the rest is walked if
  /// the file uses it.
  const Summary *Precompiled = nullptr;
  /// The definitions that the parse has instantiated, whose templates TopLevel
  /// may then lack.
  std::vector<const clang::Decl *> Instances;
  /// Where the text comes to a place. For one in a precompiled header that is
  /// an #include, and invalid if the file has none that leads there.
  std::function<clang::SourceLocation(clang::SourceLocation)> Arrival =
      [](clang::SourceLocation Where) { return Where; };
};

Contents allContents(const clang::ASTContext &Context);

/// Leaves out what a precompiled header holds, and so never loads that.
Contents parsedContents(const clang::ASTContext &Context);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_CONTENTS_H
