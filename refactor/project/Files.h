//===- Files.h - Paths and small files --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_FILES_H
#define FIRSTUSE_REFACTOR_PROJECT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <string>
#include <vector>

namespace firstuse {

/// The one spelling of \p Path: absolute, with no link and no "..". A relative
/// path starts at \p Base, by default the current folder. The file need not
/// exist, as an object does not before the build.
std::string realPath(const llvm::Twine &Path, llvm::StringRef Base = "");

/// Like realPath, but a file that is itself a link keeps its own name.
std::string inRealFolder(llvm::StringRef Path, llvm::StringRef Base);

/// Whether \p Path is \p Folder or lies in it. Both are real paths.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

bool isWithinAny(llvm::StringRef Path, llvm::ArrayRef<std::string> Folders);

/// \p Path relative to \p Root if it lies there. Both are real paths.
llvm::StringRef shortPath(llvm::StringRef Path, llvm::StringRef Root);

/// \p Text with each control character spelled out, so that a path or a name
/// from the user's code can neither start a line nor command the terminal.
std::string printable(llvm::StringRef Text);

/// The nearest of \p Folder and its parents that has \p Name, or "".
std::string findUpwards(llvm::StringRef Folder, llvm::StringRef Name);

/// The paths of the entries of \p Folder, sorted.
std::vector<std::string> filesIn(llvm::StringRef Folder);
/// The files in \p Folder and its subfolders, sorted, less hidden ones.
std::vector<std::string> filesBelow(llvm::StringRef Folder);
/// The same, with those in libtool's ".libs" and other hidden folders.
std::vector<std::string> allFilesBelow(llvm::StringRef Folder);

/// The contents of a regular file, less any byte-order mark.
llvm::Expected<std::string> readText(const llvm::Twine &Path);
/// For a file that is optional: "" if it cannot be read.
std::string readTextOrEmpty(const llvm::Twine &Path);

llvm::Expected<llvm::json::Value> readJson(const llvm::Twine &Path);

/// Writes a file whole or not at all; "-" is standard output. Unlike
/// llvm::writeToOutput, it takes a path with '%', follows links, and gets no
/// slower with each file.
llvm::Error
writeWhole(llvm::StringRef Path,
           llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Fill);

/// The folder whose bin/ holds the running executable.
std::string installationPrefix();
/// The folder whose bin/ holds our LLVM's programs.
const std::string &llvmPrefix();

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_FILES_H
