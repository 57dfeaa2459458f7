//===- Settings.h - The options of the checks -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SETTINGS_H
#define FIRSTUSE_CHECKS_MODEL_SETTINGS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace firstuse {

/// A set of names, given by globs. A glob after "-" is an exception.
class NameSet {
public:
  llvm::Error add(llvm::StringRef Glob);
  bool contains(llvm::StringRef Name) const;
  /// Whether an exception matches.
  bool excludes(llvm::StringRef Name) const;
  bool empty() const { return Included.empty() && Literals.empty(); }

private:
  // A GlobPattern points into its text, which copies of the set must share.
  std::vector<std::shared_ptr<std::string>> Texts;
  std::vector<llvm::GlobPattern> Included, Excluded;
  /// Those of the included that have no wildcard.
  llvm::StringSet<> Literals;
};

/// The CheckOptions of a .clang-tidy file.
class Settings {
public:
  /// \p Key is "<check>.<option>", and \p Value a list with semicolons.
  llvm::Error set(llvm::StringRef Key, llvm::StringRef Value);

  llvm::StringRef text(llvm::StringRef Check, llvm::StringRef Option) const;
  const NameSet &names(llvm::StringRef Check, llvm::StringRef Option) const;
  /// Equal for equal settings.
  std::string describe() const;

private:
  struct Entry {
    std::string Text;
    NameSet Names;
  };
  const Entry &find(llvm::StringRef Check, llvm::StringRef Option) const;

  std::map<std::string, Entry> Entries;
  Entry Unset;
};

/// The settings of each file of a build, by its position.
using SettingsOf = llvm::function_ref<const Settings &(unsigned)>;

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SETTINGS_H
