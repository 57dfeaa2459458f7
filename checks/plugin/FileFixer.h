//===- FileFixer.h - The fixes that one file can prove ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rewriter's front end for clang-tidy, which sees one file at a time.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_PLUGIN_FILEFIXER_H
#define FIRSTUSE_CHECKS_PLUGIN_FILEFIXER_H

#include "checks/fix/safety/LazyVerdict.h"
#include "checks/fix/text/Edit.h"
#include "checks/model/Finding.h"
#include <memory>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace firstuse {

class Preferences;

namespace accessor {
class MacroLog;
} // namespace accessor

class FileFixer {
public:
  /// Must be made before \p PP reads the main file.
  explicit FileFixer(clang::Preprocessor &PP);
  ~FileFixer();

  /// Returns the edits of each finding, and sets NotFixed where there is no
  /// fix. The edits of a group are all on its first finding, so the others
  /// have neither edits nor a refusal. Edits of two groups never touch.
  std::vector<std::vector<Edit>> plan(clang::ASTContext &Context,
                                      llvm::MutableArrayRef<Finding> Findings,
                                      Advisor &Advice, Preferences &User);

private:
  std::shared_ptr<accessor::MacroLog> Macros;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_PLUGIN_FILEFIXER_H
