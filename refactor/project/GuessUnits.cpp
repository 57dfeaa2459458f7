//===- GuessUnits.cpp - Link units without link commands ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Files are grouped by the target that the path of their object names. A group
// with a main() is a program, and is taken to link every library.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/project/LinkUnits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace firstuse {

static bool definesMain(const CompileJob &Job) {
  std::string Text = readTextOrEmpty(Job.File);
  return StringRef(Text).contains("main") &&
         Regex("^[ \t]*(int|auto)[[:space:]]+main[[:space:]]*\\(",
               Regex::Newline)
             .match(Text);
}

/// A path for the job's target, which ends in its name, or "".
static std::string targetOf(const CompileJob &Job) {
  StringRef Output = Job.Output;
  if (auto [Top, Rest] = Output.rsplit("/CMakeFiles/"); Rest.contains(".dir/"))
    return (Top + "/" + Rest.split(".dir/").first).str();
  if (StringRef Folder = sys::path::parent_path(Output);
      sys::path::parent_path(Folder).ends_with("/.o")) // CMake 4's short names
    return Folder.str();
  if (Output.contains(".p/")) // Meson
    return Output.rsplit(".p/").first.str();
  if (!isObjectName(Output)) // Compiled and linked by one command.
    return Output.str();

  // Automake writes TARGET-SOURCE.o, and libtool puts shared code in .libs.
  StringRef Folder = sys::path::parent_path(Output);
  StringRef Name = sys::path::stem(Output);
  bool HasTarget = Name.consume_back(("-" + sys::path::stem(Job.File)).str());
  if (Folder.consume_back("/.libs")) {
    Name.consume_back("_la");
    return (Folder + "/" + (HasTarget ? Name : sys::path::filename(Folder)) +
            ".so")
        .str();
  }
  if (HasTarget && (Name.consume_back("_a") || Name.consume_back("_la")))
    return (Folder + "/" + Name + ".a").str();
  return HasTarget ? (Folder + "/" + Name).str() : "";
}

static UnitKind kindOf(const LinkUnit &Unit, ArrayRef<CompileJob> Jobs) {
  StringRef Name = Unit.Name;
  // CMake defines TARGET_EXPORTS for the sources of a shared library.
  auto IsExports = [](StringRef Flag) {
    return Flag.starts_with("-D") && Flag.ends_with("_EXPORTS");
  };
  if (Name.ends_with(".so") || Name.ends_with(".dll"))
    return UnitKind::SharedLibrary;
  if (Name.ends_with(".a"))
    return UnitKind::Archive;
  if (any_of(Unit.Files, [&](FileIndex I) { return definesMain(Jobs[I]); }))
    return UnitKind::Program;
  return any_of(Jobs[Unit.Files.front()].Arguments, IsExports)
             ? UnitKind::SharedLibrary
             : UnitKind::Unknown;
}

/// Files of no known target go together, but two main() functions never do.
static void addLooseFiles(ArrayRef<FileIndex> Files, Project &Build) {
  std::vector<FileIndex> Mains, Common;
  for (FileIndex File : Files)
    (definesMain(Build.Jobs[File]) ? Mains : Common).push_back(File);
  if (Mains.empty() && !Common.empty())
    Build.Units.push_back({"the project", UnitKind::Unknown, Common});
  for (FileIndex Main : Mains) {
    LinkUnit Unit{sys::path::stem(Build.Jobs[Main].File).str(),
                  UnitKind::Program, Common};
    Unit.Files.insert(lower_bound(Unit.Files, Main), Main);
    Build.Units.push_back(std::move(Unit));
  }
}

void guessLinkUnits(ArrayRef<FileIndex> Files, Project &Build) {
  StringSet<> Outputs;
  for (FileIndex File : Files)
    Outputs.insert(Build.Jobs[File].Output);
  std::map<std::string, std::vector<FileIndex>> Targets;
  std::vector<FileIndex> StaticTwins;
  for (FileIndex File : Files) {
    // libtool compiles each source again for the static form of a library.
    auto [Folder, Name] = StringRef(Build.Jobs[File].Output).rsplit('/');
    if (Outputs.contains((Folder + "/.libs/" + Name).str()))
      StaticTwins.push_back(File);
    else
      Targets[targetOf(Build.Jobs[File])].push_back(File);
  }

  size_t First = Build.Units.size();
  for (const auto &[Path, Members] : Targets) {
    if (Path.empty()) {
      addLooseFiles(Members, Build);
      continue;
    }
    LinkUnit Unit{sys::path::filename(withoutVersion(Path)).str(),
                  UnitKind::Unknown, Members};
    Unit.Kind = kindOf(Unit, Build.Jobs);
    Build.Units.push_back(std::move(Unit));
  }

  std::vector<unsigned> Programs, Libraries;
  for (size_t I = First; I < Build.Units.size(); ++I)
    (Build.Units[I].Kind == UnitKind::Program ? Programs : Libraries)
        .push_back(I);
  for (unsigned Program : Programs)
    Build.Units[Program].Links = Libraries;
  for (unsigned Library : Libraries)
    if (!Programs.empty() && Build.Units[Library].Kind == UnitKind::Unknown)
      Build.Units[Library].Kind = UnitKind::Archive;
  if (!StaticTwins.empty())
    Build.Units.push_back({"static libraries", UnitKind::Archive, StaticTwins});
}

} // namespace firstuse
