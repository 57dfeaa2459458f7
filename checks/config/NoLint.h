//===- NoLint.h - NOLINT comments -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_CONFIG_NOLINT_H
#define FIRSTUSE_CHECKS_CONFIG_NOLINT_H

#include "checks/model/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <functional>
#include <map>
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
  std::unique_ptr<Reader> Comments;
};

/// The comments of any number of files, each of which is read once.
class NoLintFiles {
public:
  /// \p Read gives the bytes of the file at a real path.
  explicit NoLintFiles(std::function<std::string(const std::string &)> Read)
      : Read(std::move(Read)) {}

  bool silence(const Finding &Found);

private:
  struct File {
    std::string Text;
    std::optional<NoLintComments> Comments;
  };

  std::function<std::string(const std::string &)> Read;
  std::map<std::string, File> Files;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_CONFIG_NOLINT_H
