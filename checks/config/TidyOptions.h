//===- TidyOptions.h - What .clang-tidy means to us -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tool and the plugin both read their configuration through these, so that
// it means the same to both.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_CONFIG_TIDYOPTIONS_H
#define FIRSTUSE_CHECKS_CONFIG_TIDYOPTIONS_H

#include "checks/model/Settings.h"
#include "llvm/ADT/ArrayRef.h"

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace firstuse {

/// Our CheckOptions. Fails on a misspelt key or a bad value.
llvm::Expected<Settings>
readSettings(const clang::tidy::ClangTidyOptions &Tidy);

/// Fails if a glob is meant for one of our checks and matches none. If \p
/// Shared, the list may name other checks too.
llvm::Error validateChecks(llvm::StringRef Globs, bool Shared);

/// Whether a list of checks speaks of ours. One that doesn't was written for
/// clang-tidy alone, and its "-*" is not meant for us.
bool mentionsOurChecks(llvm::StringRef Globs);

/// Whether firstuse.PublicHeaders lists the file. The paths are real ones.
bool isListedAsPublic(const Settings &Options, llvm::StringRef File,
                      llvm::StringRef Root);

/// "; did you mean 'NAME'?" with the nearest of \p Known, or "" if none is
/// near.
std::string didYouMean(llvm::StringRef Typed,
                       llvm::ArrayRef<std::string> Known);

std::vector<std::string> checkNames();

/// Whether firstuse.PublicHeaders is set.
bool listsPublicHeaders(const Settings &Options);

/// Whether one of the globs turns the check on by its name, and not with
/// others.
bool isNamedIn(llvm::StringRef Globs, llvm::StringRef Check);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_CONFIG_TIDYOPTIONS_H
