//===- VersionScript.h - What a linker script exports -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_VERSIONSCRIPT_H
#define FIRSTUSE_CHECKS_LINK_VERSIONSCRIPT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace firstuse {

/// The `global:` and `local:` lists of a version script. What it can't read it
/// passes over, since the linker has the last word on errors.
class VersionScript {
public:
  explicit VersionScript(llvm::StringRef Text);

  /// Whether the symbol with this mangled name becomes local.
  bool hides(llvm::StringRef Symbol) const;

private:
  struct Pattern {
    std::string Text;
    bool IsLocal;
    bool IsQuoted;
    /// It is in `extern "C++"`, and so is matched against demangled names.
    bool IsDemangled;
  };
  std::vector<Pattern> Patterns;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_VERSIONSCRIPT_H
