//===- Project.cpp - The build that the user pointed us at ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Project.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/BuildFolder.h"
#include "refactor/project/Database.h"
#include "refactor/project/Files.h"
#include "refactor/project/InstalledHeaders.h"
#include "refactor/project/LinkUnits.h"
#include "refactor/project/flags/Translate.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <tuple>

using namespace llvm;

namespace firstuse {

bool Project::isSelected(StringRef Path) const {
  return Selection.empty() || any_of(Selection, [&](StringRef Selected) {
           return isWithin(Path, Selected);
         });
}

bool Project::isEditable(StringRef Path) const {
  return isWithin(Path, Root) &&
         (!isWithin(Path, BuildFolder) || isWithin(Root, BuildFolder));
}

/// The commands that "FILE... -- FLAGS" stands for.
static Expected<std::vector<BuildCommand>>
commandsFromFlags(const ProjectRequest &Request) {
  if (!Request.Database.empty())
    return createStringError("give either -p or flags after '--', not both");
  if (Request.Files.empty())
    return createStringError("flags after '--' need files to compile");

  std::vector<std::string> Sources;
  for (const std::string &Name : Request.Files) {
    size_t Before = Sources.size();
    if (sys::fs::is_directory(Name))
      copy_if(filesBelow(Name), std::back_inserter(Sources), hasSourceSuffix);
    else
      Sources.push_back(Name);
    if (Sources.size() == Before)
      return createStringError("'" + Name + "' holds no source file");
  }

  std::vector<BuildCommand> Commands;
  for (StringRef Source : Sources) {
    BuildCommand Command{realPath("."), inRealFolder(Source, ""), "", {}};
    Command.Arguments = {Source.ends_with(".c") ? "clang" : "clang++"};
    if (isHeaderName(Source))
      Command.Arguments.emplace_back("-xc++");
    append_range(Command.Arguments, *Request.Flags);
    Command.Arguments.push_back(Command.File);
    Commands.push_back(std::move(Command));
  }
  return Commands;
}

static void sortAndUnique(std::vector<CompileJob> &Jobs) {
  auto Key = [](const CompileJob &Job) {
    return std::tie(Job.File, Job.Output, Job.Arguments);
  };
  sort(Jobs, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  Jobs.erase(unique(Jobs, [&](auto &A, auto &B) { return Key(A) == Key(B); }),
             Jobs.end());
}

/// The git work tree that holds the folder, or "". As git does, it looks
/// neither in nor above a ceiling.
static std::string findWorkTree(StringRef Folder) {
  std::string Tree = findUpwards(Folder, ".git");
  std::string Ceilings =
      sys::Process::GetEnv("GIT_CEILING_DIRECTORIES").value_or("");
  for (StringRef Ceiling : split(Ceilings, ':'))
    if (!Ceiling.empty() && Folder != realPath(Ceiling) &&
        isWithin(Folder, realPath(Ceiling)) &&
        isWithin(realPath(Ceiling), Tree))
      return "";
  return Tree;
}

static std::string findRoot(StringRef BuildFolder,
                            ArrayRef<BuildCommand> Commands) {
  std::string Current = realPath(".");
  if (std::string Tree = findWorkTree(Current); !Tree.empty())
    return Tree;
  if (BuildFolder.empty())
    return Current;

  bool InBuild = isWithin(Current, BuildFolder);
  if (std::string Source = findSourceFolder(BuildFolder); !Source.empty())
    return InBuild || isWithin(Current, Source) ? Source : Current;
  if (!InBuild)
    return Current;
  // Nothing records the sources: the build is among them, or just below.
  size_t Inside = count_if(Commands, [&](const BuildCommand &Command) {
    return isWithin(Command.File, BuildFolder);
  });
  if (2 * Inside >= Commands.size())
    return BuildFolder.str();
  return sys::path::parent_path(BuildFolder).str();
}

/// Whether a job may read the file or folder. Only a parse can tell for a
/// header.
static bool mayBeCompiled(const Project &Build, StringRef Path) {
  if (any_of(Build.Jobs,
             [&](const CompileJob &Job) { return isWithin(Job.File, Path); }))
    return true;
  std::vector<std::string> Files = {Path.str()};
  if (sys::fs::is_directory(Path))
    Files = filesBelow(Path);
  if (any_of(Files, isHeaderName))
    return true;
  // A unity build includes its sources.
  erase_if(Files, [](StringRef File) { return !hasSourceSuffix(File); });
  return any_of(Build.Jobs, [&](const CompileJob &Job) {
    std::string Text = readTextOrEmpty(Job.File);
    return any_of(Files, [&](StringRef File) {
      return StringRef(Text).contains(sys::path::filename(File).str() + '"');
    });
  });
}

Expected<Project> loadProject(const ProjectRequest &Request) {
  Project Build;
  if (!Request.Root.empty() && !sys::fs::is_directory(Request.Root))
    return createStringError("the root '" + Request.Root + "' is not a folder");
  for (const std::string &Name : Request.Files) {
    if (!sys::fs::exists(Name))
      return createStringError("'" + Name + "' does not exist");
    // Files that make up the database are all of it, with their headers.
    if (!Request.Flags)
      Build.Selection.push_back(realPath(Name));
  }

  std::string Database;
  if (!Request.Flags)
    if (Error Failure = findDatabase(Request.Database).moveInto(Database))
      return Failure;
  Expected<std::vector<BuildCommand>> Commands =
      Request.Flags ? commandsFromFlags(Request) : readDatabase(Database);
  if (!Commands)
    return Commands.takeError();
  if (!Request.Flags)
    Build.BuildFolder = findBuildFolder(Database, *Commands);
  Build.Root = Request.Root.empty() ? findRoot(Build.BuildFolder, *Commands)
                                    : realPath(Request.Root);
  if (Error Failure = addJobs(*Commands, Build))
    return Failure;
  if (Build.Jobs.empty())
    return createStringError(
        "there is no C, C++, CUDA or HIP source " +
        (Request.Flags ? "among the files given" : "in '" + Database + "'"));
  sortAndUnique(Build.Jobs);
  for (CompileJob &Job : Build.Jobs)
    Job.TimeLimit = Request.TimeLimit;

  for (auto [Name, Path] : zip(Request.Files, Build.Selection))
    if (!mayBeCompiled(Build, Path))
      return createStringError("'" + Name + "' matches nothing that '" +
                               Database + "' compiles");

  if (Request.Flags) {
    LinkUnit &All = Build.Units.emplace_back();
    All.Name = "the files given";
    append_range(All.Files, seq<FileIndex>(Build.Jobs.size()));
  } else {
    addLinkUnits(Build);
    Build.InstalledHeaders = findInstalledHeaders(Build.BuildFolder);
  }
  return Build;
}

} // namespace firstuse
