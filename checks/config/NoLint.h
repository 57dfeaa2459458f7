//===- NoLint.h - NOLINT comments -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_CONFIG_NOLINT_H
#define FIRSTUSE_CHECKS_CONFIG_NOLINT_H

#include "llvm/ADT/StringRef.h"
#include <memory>

namespace firstuse {

/// The NOLINT comments of one file, as clang-tidy reads them.
class NoLintComments {
public:
  /// \p Text must outlive this object, and be followed by a null character.
  explicit NoLintComments(llvm::StringRef Text);
  ~NoLintComments();

  bool silence(llvm::StringRef Check, unsigned Offset);

private:
  class Reader;
  /// Null if the file has no such comment.
  std::unique_ptr<Reader> Comments;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_CONFIG_NOLINT_H
