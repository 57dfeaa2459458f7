//===- LeftOutFiles.h - What unparsed jobs may read -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_LEFTOUTFILES_H
#define FIRSTUSE_REFACTOR_APPLY_LEFTOUTFILES_H

#include "refactor/project/Project.h"
#include <map>
#include <set>

namespace firstuse {

/// From the real path of each file to those of the files that include it.
using IncludeGraph = std::map<std::string, std::set<std::string>>;

/// The sources of \p Build.LeftOut, and the headers that they may include under
/// any condition. Libraries' headers are not among them.
IncludeGraph findLeftOutFiles(const Project &Build);

/// The names of the headers that a job includes ahead of its source.
std::vector<llvm::StringRef> forcedIncludesOf(const CompileJob &Job);

/// For each directive in \p Text, what follows its first quote or bracket.
std::vector<llvm::StringRef> namesInDirectives(llvm::StringRef Text);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_LEFTOUTFILES_H
