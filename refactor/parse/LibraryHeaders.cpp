//===- LibraryHeaders.cpp - Which libraries to precompile -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/LibraryHeaders.h"
#include "checks/extract/SourceFiles.h"
#include "refactor/parse/TryInWorkers.h"
#include "refactor/project/Files.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace firstuse {

using Words = std::vector<std::string>;

/// This many jobs earn a header that is built with all their macros.
constexpr size_t FewestForOwnMacros = 8;
constexpr size_t MostSamples = 6;

static bool namesOwnFolder(StringRef Flag, const Project &Build) {
  return Flag.starts_with("-I") || Flag.starts_with("-iquote") ||
         (Flag.consume_front("-isystem") &&
          isOwnSystemHeader((Flag + "/").str(), Build.Root));
}

/// A job's arguments, less its source and what is the project's own.
static Words libraryArguments(const CompileJob &Job, const Project &Build,
                              bool KeepMacros) {
  Words Kept;
  for (ArrayRef Rest = ArrayRef(Job.Arguments).drop_back(); !Rest.empty();
       Rest = Rest.drop_front()) {
    StringRef Flag = Rest.front();
    if (Rest.size() >= 4 && Flag == "-Xclang" && Rest[1] == "-include" &&
        (sys::path::is_relative(Rest[3]) || isWithin(Rest[3], Build.Root) ||
         isWithinAny(Rest[3], Build.BuildFolders))) {
      Rest = Rest.drop_front(3);
      continue;
    }
    StringRef Macro = Flag.substr(2).split('=').first;
    bool IsReserved = Macro.starts_with("_") || Macro == "NDEBUG";
    if (setsMacro(Flag)
            ? (IsReserved || (KeepMacros && !Macro.ends_with("_EXPORTS"))) &&
                  !is_contained(Rest.drop_front(), Flag)
            : !namesOwnFolder(Flag, Build))
      Kept.push_back(Flag.str());
  }
  return Kept;
}

/// The -D flags that most of \p Jobs have, and that \p Arguments lacks.
static Words usualMacros(const Project &Build, ArrayRef<FileIndex> Jobs,
                         const Words &Arguments) {
  std::map<std::string, size_t> Counts;
  for (FileIndex File : Jobs)
    for (const std::string &Flag :
         libraryArguments(Build.Jobs[File], Build, /*KeepMacros=*/true))
      if (StringRef(Flag).starts_with("-D") && !is_contained(Arguments, Flag))
        ++Counts[Flag];
  Words Usual;
  for (const auto &[Flag, Count] : Counts)
    if (2 * Count > Jobs.size())
      Usual.push_back(Flag);
  return Usual;
}

static std::vector<Recipe> groupByFlags(const Project &Build,
                                        ArrayRef<FileIndex> Jobs) {
  std::vector<Recipe> Groups;
  std::vector<FileIndex> Left(Jobs);
  for (bool KeepMacros : {true, false}) {
    std::map<Words, std::vector<FileIndex>> ByArguments;
    for (FileIndex File : std::exchange(Left, {}))
      ByArguments[libraryArguments(Build.Jobs[File], Build, KeepMacros)]
          .push_back(File);
    for (auto &[Arguments, Members] : ByArguments) {
      if (Members.size() < (KeepMacros ? FewestForOwnMacros : FewestUsers)) {
        append_range(Left, Members);
        continue;
      }
      Recipe &Group = Groups.emplace_back();
      Group.Job = Build.Jobs[Members.front()];
      Group.Job.Arguments = Arguments;
      append_range(Group.Job.Arguments, usualMacros(Build, Members, Arguments));
      Group.Job.Arguments.emplace_back();
      Group.Users = Members;
    }
  }
  return Groups;
}

static SmallVector<FileIndex> samplesOf(ArrayRef<FileIndex> Jobs) {
  size_t Count = std::min(MostSamples, Jobs.size() / FewestUsers);
  SmallVector<FileIndex> Samples;
  for (size_t Part = 0; Part < Count; ++Part)
    Samples.push_back(Jobs[(2 * Part + 1) * Jobs.size() / (2 * Count)]);
  return Samples;
}

std::vector<Recipe> planLibraryHeaders(const Project &Build,
                                       ArrayRef<FileIndex> Jobs,
                                       unsigned Parallel) {
  std::vector<Recipe> Groups = groupByFlags(Build, Jobs);
  std::vector<FileIndex> Samples;
  for (const Recipe &Each : Groups)
    append_range(Samples, samplesOf(Each.Users));

  std::map<FileIndex, Words> Found;
  tryInWorkers<Words>(
      "sampling includes", Samples, Parallel,
      [&](FileIndex File) {
        return libraryIncludes(Build.Jobs[File], Build.Root);
      },
      [&](FileIndex File, Words Names) { Found[File] = std::move(Names); });
  // Each sample stands for enough jobs to make its headers worth sharing.
  for (Recipe &Each : Groups)
    for (FileIndex File : samplesOf(Each.Users))
      for (const std::string &Line : Found[File])
        if (!is_contained(Each.Directives, Line))
          Each.Directives.push_back(Line);
  erase_if(Groups, [](const Recipe &Each) { return Each.Directives.empty(); });
  return Groups;
}

} // namespace firstuse
