//===- SharedHeader.h - Library headers, precompiled ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_FAST_SHAREDHEADER_H
#define FIRSTUSE_REFACTOR_FAST_SHAREDHEADER_H

#include "refactor/project/Inputs.h"
#include "refactor/project/Project.h"

namespace firstuse {

/// Headers of libraries that several jobs include, parsed once for them all.
struct SharedHeader {
  struct Header {
    std::string Path;
    /// The positions of the headers that it includes.
    std::vector<std::uint32_t> Includes;

    auto fields() { return std::tie(Path, Includes); }
  };

  /// The precompiled file.
  std::string Path;
  /// The first stands for the command line, and includes what that forces.
  std::vector<Header> Headers;
  /// The names that its directives search for.
  std::vector<std::string> Spellings;
  std::vector<Input> Inputs;
  /// The -D and -U flags that it was built with.
  std::vector<std::string> MacroFlags;
  /// A header below this is the project's own, even on a system path.
  std::string Root;

  /// What the worker sends. Its parent knows the rest.
  auto fields() { return std::tie(Path, Headers, Spellings, Inputs); }
};

/// The headers of libraries that the project's own files include in a job, as
/// they are spelled. Meant for a worker.
llvm::Expected<std::vector<std::string>> libraryIncludes(const CompileJob &Job,
                                                         llvm::StringRef Root);

/// Precompiles \p Names into files whose paths start with \p Stem. The job's
/// last argument is replaced. Meant for a worker.
llvm::Expected<SharedHeader> precompile(CompileJob Job,
                                        llvm::ArrayRef<std::string> Names,
                                        const std::string &Stem);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_FAST_SHAREDHEADER_H
