//===- JobBuilder.h - Which commands become jobs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_JOBBUILDER_H
#define FIRSTUSE_REFACTOR_PROJECT_JOBBUILDER_H

#include "refactor/project/flags/Compilation.h"
#include "llvm/ADT/StringSet.h"

namespace firstuse {

class Exclusions;

/// Sorts the commands of one configuration. Each that compiles some kind of C++
/// or C becomes a job, which is left out if it is excluded or unusable.
class JobBuilder {
public:
  JobBuilder(const ExtraArguments &Extra, Exclusions &Excluded, Project &Build)
      : Extra(Extra), Excluded(Excluded), Build(Build) {}

  void add(const BuildCommand &Entry);
  /// Records a source or an object that cannot be analysed, unless it is
  /// excluded.
  void fail(llvm::StringRef File, llvm::StringRef Object, llvm::StringRef Why);
  bool isExcluded(llvm::StringRef File);
  /// Adds the jobs that can be parsed. Call it once, at the end.
  void translate();

  /// What the entries so far make, in whichever language.
  llvm::StringSet<> Outputs;

private:
  void addCommand(const BuildCommand &Command, bool MayBeOther);
  void addUnit(Compilation Unit);
  void countLeftOut(llvm::StringRef File, llvm::StringRef Why);

  const ExtraArguments &Extra;
  Exclusions &Excluded;
  Project &Build;
  std::vector<Compilation> Wanted, Unwanted;
  /// For the further sources of commands that have several.
  std::vector<BuildCommand> Implied;
  /// The real paths of the files that some entry accounts for.
  llvm::StringSet<> Sources;
  /// The sources of the entries that were passed over, and whether that was for
  /// being commands of Clang's front end.
  std::map<std::string, bool> Passed;
  llvm::StringMap<std::string> Precompiled;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_JOBBUILDER_H
