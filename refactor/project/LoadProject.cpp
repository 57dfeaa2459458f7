//===- LoadProject.cpp - From the command line to a project ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/SourceSuffixes.h"
#include "refactor/project/BuildFolder.h"
#include "refactor/project/BuildTree.h"
#include "refactor/project/Exclusions.h"
#include "refactor/project/Files.h"
#include "refactor/project/InstalledHeaders.h"
#include "refactor/project/JobBuilder.h"
#include "refactor/project/LinkUnits.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace firstuse {

/// The commands that "FILE... -- FLAGS" stands for.
static Expected<std::vector<BuildCommand>>
commandsFromFlags(const ProjectRequest &Request) {
  if (!Request.Databases.empty())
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

/// \p Tree is null for files that come with flags.
static Error addConfiguration(const ProjectRequest &Request, BuildTree *Tree,
                              ArrayRef<std::string> BuildFolders,
                              Exclusions &Excluded, Project &Into) {
  Project Build{Into.Root};
  JobBuilder Known(Request.Extra, Excluded, Build);
  if (Tree) {
    Build.BuildFolders = {Tree->Folder};
    Build.InstalledHeaders = findInstalledHeaders(Tree->Folder);
    Tree->addCommands(Known, Build);
  } else {
    Expected<std::vector<BuildCommand>> Commands = commandsFromFlags(Request);
    if (!Commands)
      return Commands.takeError();
    for (const BuildCommand &Command : *Commands)
      Known.add(Command);
  }
  Known.translate();
  if (Build.Jobs.empty())
    return createStringError(
        "there is no C, C++, CUDA or HIP source " +
        (Tree ? "in '" + Tree->Database + "'" : "among the files given"));
  sortAndUnique(Build.Jobs);

  if (Tree)
    addLinkUnits(std::move(Tree->Records.Links), Build);
  if (Request.AddLinkUnits) {
    if (Error Failure = Request.AddLinkUnits(Build, Known, BuildFolders))
      return Failure;
  } else if (!Tree) {
    LinkUnit &All = Build.Units.emplace_back(LinkUnit{"the files given"});
    append_range(All.Files, seq<FileIndex>(Build.Jobs.size()));
  } else if (Build.Units.empty() && Build.Jobs.size() > 1) {
    // Files are often left over by records, such as an object library that is
    // only installed. Nothing was missed then.
    Build.Warnings.push_back(Tree->Problem +
                             ", so which files are linked together is a guess; "
                             "after a build, --binaries=FOLDER tells");
  }
  guessLinkUnits(unlinkedJobs(Build), Build);
  Into.merge(std::move(Build));
  return Error::success();
}

/// In one order and each once, however they are given.
static Expected<std::vector<BuildTree>> readTrees(Words Given) {
  if (Given.empty())
    Given.emplace_back();
  std::set<std::string> Databases;
  for (StringRef Name : Given) {
    Expected<std::string> Found = findDatabase(Name);
    if (!Found)
      return Found.takeError();
    Databases.insert(*Found);
  }
  std::vector<BuildTree> Trees;
  for (StringRef Database : Databases)
    if (Error Failure =
            BuildTree::read(Database).moveInto(Trees.emplace_back()))
      return Failure;
  return Trees;
}

/// \p Flags must be whole flags, which do not make Clang print and stop.
static Error checkSpelling(StringRef Option, ArrayRef<std::string> Flags) {
  auto Reject = [&](StringRef Flag, StringRef Why) {
    return createStringError(Option + ": '" + Flag + "' " + Why);
  };
  Regex Query("^(--|-###|--?(version|help.*|print-.*|dump(machine|version)))$");
  for (StringRef Flag : Flags)
    if (Query.match(Flag))
      return Reject(Flag, "is not a flag for a parse");
  SortedFlags Sorted = sortFlags(Flags, "", /*IsMsvc=*/false);
  if (Sorted.IsCutShort)
    return Reject(Flags.back(), "needs a value");
  // A slash may start a flag of cl.
  for (StringRef Word : Sorted.Inputs)
    if (!Word.starts_with("/") || sys::fs::exists(Word))
      return Reject(Word, "is not a flag");
  return Error::success();
}

/// A flag for C++ is dropped for C, but some job must have taken each.
static Error checkTaken(StringRef Option, ArrayRef<std::string> Flags,
                        const Project &Build) {
  auto IsInSomeJob = [&](StringRef Flag) {
    return any_of(Build.Jobs, [&](const CompileJob &Job) {
      return is_contained(Job.Arguments, Flag);
    });
  };
  if (Flags.empty())
    return Error::success();
  SortedFlags Sorted = sortFlags(Flags, "", IsInSomeJob("--driver-mode=cl"));
  for (const std::string &Word : Sorted.Inputs)
    Sorted.Dialect.push_back({Word});
  for (const Words &Flag : Sorted.Dialect)
    if (!all_of(Flag, IsInSomeJob))
      return createStringError(Option + ": '" + join(Flag, " ") +
                               "' is not a flag that Clang takes");
  return Error::success();
}

/// A checkout that is copied with its build folder gets no analysis at all.
static void checkRoot(bool IsMeant, Project &Build) {
  auto ReadsRoot = [&](const CompileJob &Job) {
    return any_of(Job.Arguments, [&](StringRef Flag) {
      StringRef Path = Flag.substr(Flag.find('/'));
      return !Flag.starts_with("-D") && Build.isEditable(Path);
    });
  };
  if (any_of(Build.Jobs, [&](const CompileJob &Job) {
        return isWithin(Job.File, Build.Root);
      }))
    return;
  std::string Cause = "no compile command is for a file below the root '" +
                      Build.Root + "': the first is for '" +
                      Build.Jobs.front().File + "'";
  if (!IsMeant || any_of(Build.Jobs, ReadsRoot) ||
      none_of(filesBelow(Build.Root), [&](StringRef File) {
        return hasSourceSuffix(File) && Build.isEditable(File);
      }))
    Build.Warnings.push_back(Cause + "; --root names the project");
  else
    Build.Failures.push_back(
        {Build.Root,
         Cause + "; if the checkout was moved or copied, configure it again"});
}

/// Fails if no job remains.
static Error leaveOutUnusable(const ProjectRequest &Request, Project &Build) {
  std::vector<FileIndex> Unusable;
  for (auto [Index, Job] : enumerate(Build.Jobs)) {
    Job.TimeLimit = Request.TimeLimit;
    if (Job.IsLeftOut)
      Unusable.push_back(Index);
  }
  Build.leaveOut(Unusable);
  if (!Build.Jobs.empty())
    return Error::success();
  if (Build.Failures.empty())
    return createStringError("--exclude leaves no command to analyse");
  return createStringError("cannot use the command for '" +
                           Build.Failures.front().Path +
                           "': " + Build.Failures.front().Message);
}

static Error select(const ProjectRequest &Request, Project &Build) {
  for (const std::string &Name : Request.Files) {
    Build.Selection.push_back(realPath(Name));
    if (!mayBeCompiled(Build, Build.Selection.back()))
      return createStringError("'" + Name +
                               "' matches nothing that the database compiles");
  }
  return Error::success();
}

Expected<Project> loadProject(const ProjectRequest &Request) {
  if (!Request.Root.empty() && !sys::fs::is_directory(Request.Root))
    return createStringError("the root '" + Request.Root + "' is not a folder");
  for (const std::string &Name : Request.Files)
    if (!sys::fs::exists(Name))
      return createStringError("'" + Name + "' does not exist");
  const std::pair<StringRef, ArrayRef<std::string>> Extra[] = {
      {"--extra-arg-before", Request.Extra.Before},
      {"--extra-arg", Request.Extra.After}};
  for (auto [Option, Flags] : Extra)
    if (Error Failure = checkSpelling(Option, Flags))
      return Failure;
  Exclusions Excluded;
  for (StringRef Glob : Request.Excludes)
    if (Error Failure = Excluded.add(Glob))
      return Failure;

  std::vector<BuildTree> Trees;
  if (!Request.Flags)
    if (Error Failure = readTrees(Request.Databases).moveInto(Trees))
      return Failure;
  Project Build{!Request.Root.empty() ? realPath(Request.Root)
                : Trees.empty() ? findRoot("", {})
                                : findRoot(Trees[0].Folder, Trees[0].Commands)};
  Words Folders;
  for (const BuildTree &Tree : Trees)
    Folders.push_back(Tree.Folder);
  if (Trees.empty())
    if (Error Failure = addConfiguration(Request, nullptr, {}, Excluded, Build))
      return Failure;
  for (BuildTree &Tree : Trees)
    if (Error Failure =
            addConfiguration(Request, &Tree, Folders, Excluded, Build))
      return Failure;

  // Files that make up the database are all of it, with their headers.
  if (!Request.Flags)
    if (Error Failure = select(Request, Build))
      return Failure;
  if (Error Failure = leaveOutUnusable(Request, Build))
    return Failure;
  for (auto [Option, Flags] : Extra)
    if (Error Failure = checkTaken(Option, Flags, Build))
      return Failure;
  if (!Request.Flags)
    checkRoot(!Request.Root.empty() || isWithin(Trees[0].Database, Build.Root),
              Build);
  for (const std::string &Glob : Excluded.unused())
    Build.Warnings.push_back("--exclude='" + Glob + "' matches no command");
  return Build;
}

} // namespace firstuse
