//===- BuildRecords.h - What a build keeps of its commands ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each build system records its commands in its own way. Each reader returns
// nothing if the build has no such records.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_BUILDRECORDS_H
#define FIRSTUSE_REFACTOR_PROJECT_BUILDRECORDS_H

#include "refactor/project/Database.h"
#include "refactor/project/LinkStep.h"
#include "llvm/ADT/StringSet.h"

namespace firstuse {

struct BuildRecords {
  std::vector<LinkStep> Links;
  /// Commands of all kinds, each with its output.
  std::vector<BuildCommand> Commands;
};

/// Fails if Ninja is missing, or rejects the file.
llvm::Expected<BuildRecords> readNinjaRecords(llvm::StringRef BuildFolder);
/// For an edge as `ninja -t compdb` lists it.
std::optional<LinkStep> readLinkEntry(const BuildCommand &Entry);

std::vector<LinkStep> readMakefileLinks(llvm::StringRef BuildFolder);
/// Those that Bazel has run, and that take in one of these objects.
std::vector<LinkStep> readBazelLinks(const llvm::StringSet<> &Objects);

/// The commands in the scripts that CMake's FindCUDA and HIP's FindHIP write.
std::vector<BuildCommand> readWrapperScripts(llvm::StringRef BuildFolder);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_BUILDRECORDS_H
