//===- BuiltFiles.cpp - Link units from built binaries --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/BuiltFiles.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/audit/Membership.h"
#include "refactor/project/Files.h"
#include "refactor/project/JobBuilder.h"
#include "refactor/project/LinkUnits.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace firstuse::binary {
namespace {

/// Makes the units of one configuration.
class UnitMaker {
public:
  UnitMaker(Project &Build, JobBuilder &Known)
      : Build(Build), Known(Known), Jobs(Build) {}

  /// \p File is null for an archive.
  void add(StringRef Path, const Binary *File);
  void addLinks();

private:
  void noteUnlisted(StringRef Key, StringRef Path, LinkUnit &Unit);

  Project &Build;
  JobBuilder &Known;
  Membership Jobs;
  /// For each unit.
  std::vector<const Binary *> Files;
  /// The sources below the root that have no job, by keysOf().
  std::optional<StringMap<std::string>> Unlisted;
};

} // namespace

/// Bear, for one, records only the files that a build compiles anew.
void UnitMaker::noteUnlisted(StringRef Key, StringRef Path, LinkUnit &Unit) {
  if (!Unlisted) {
    Unlisted.emplace();
    for (const std::string &Source : filesBelow(Build.Root))
      if (hasSourceSuffix(Source) && Build.isEditable(Source))
        for (const std::string &Name : keysOf(Source))
          Unlisted->try_emplace(Name, Source);
  }
  std::string Source = Unlisted->lookup(Key);
  if (Source.empty())
    return;
  auto IsIt = [&](const CompileJob &Job) { return Job.File == Source; };
  size_t Index = find_if(Build.Jobs, IsIt) - Build.Jobs.begin();
  Unit.Files.insert(lower_bound(Unit.Files, Index), Index);
  if (Index < Build.Jobs.size())
    return;
  Known.fail(Source, "",
             "'" + shortPath(Path, Build.Root).str() +
                 "' holds a source of this name, but it has no compile "
                 "command; write the database from a clean build");
}

void UnitMaker::add(StringRef Path, const Binary *File) {
  LinkSymbols Linked(File ? File->DebugPath : Path);
  bool IsShared = File && !File->IsProgram;
  Membership::Members Found = Jobs.find(Path, Linked, IsShared);
  if (Found.Jobs.empty())
    return;
  LinkUnit Unit{sys::path::filename(withoutVersion(Path)).str(),
                UnitKind::Archive, Found.Jobs};
  for (StringRef Key : Found.Others)
    noteUnlisted(Key, Path, Unit);
  // A build often leaves copies, as setuptools does with --inplace.
  if (any_of(Build.Units, [&](const LinkUnit &Other) {
        return Other.Name == Unit.Name && Other.Files == Unit.Files;
      }))
    return;
  if (!Found.Ambiguous.empty())
    Build.Warnings.push_back("which '" + Found.Ambiguous + "' is in '" +
                             Unit.Name +
                             "' is a guess; the build's objects "
                             "would tell");
  if (File) {
    Unit.Kind = File->IsProgram ? UnitKind::Program
                : File->IsPythonModule || File->LoaderName.empty()
                    ? UnitKind::Module
                    : UnitKind::SharedLibrary;
    Unit.BindsLocally = File->IsSymbolic;
    Unit.StaysLoaded = File->StaysLoaded;
    LinkSymbols Loaded(Path);
    Unit.ExportsAll = File->IsProgram && Loaded.Exported.contains("_start");
    if (IsShared)
      Unit.VersionScript = Jobs.versionScriptOf(Loaded, Found.Jobs);
  }
  Build.Units.push_back(std::move(Unit));
  Files.push_back(File);
}

void UnitMaker::addLinks() {
  for (auto [User, File] : zip_equal(Build.Units, Files)) {
    for (StringRef Needed :
         File ? ArrayRef(File->Needed) : ArrayRef<StringRef>()) {
      auto Found = find_if(Files, [&](const Binary *Library) {
        return Library && !Library->IsProgram &&
               (Library->LoaderName == Needed ||
                Library->fileName() == sys::path::filename(Needed));
      });
      if (Found == Files.end())
        continue;
      User.Links.push_back(Found - Files.begin());
      Build.Units[User.Links.back()].Kind = UnitKind::SharedLibrary;
    }
  }
}

static bool isArchive(StringRef Path) {
  file_magic Kind = file_magic::unknown;
  return sys::fs::is_regular_file(Path) && !identify_magic(Path, Kind) &&
         Kind == file_magic::archive;
}

Error BuiltFiles::read(ArrayRef<std::string> Paths, unsigned Parallel) {
  for (const std::string &Path : Paths) {
    auto Fail = [&](const Twine &Why) {
      return createStringError("--binaries: '" + Path + "' " + Why);
    };
    std::string Real = realPath(Path);
    if (!sys::fs::exists(Real))
      return Fail("does not exist");
    if (isArchive(Real)) {
      Archives.push_back(Real);
      continue;
    }
    size_t Before = Archives.size();
    copy_if(filesBelow(Real), std::back_inserter(Archives), [](StringRef File) {
      return File.ends_with(".a") && isArchive(File);
    });
    if (errorToBool(Binaries.addGiven(Real, Parallel)) &&
        Archives.size() == Before)
      return Fail("holds no program or library; build first");
    for (const auto &[File, Message] : Binaries.Failures)
      if (File == Real)
        return Fail("cannot be used: " + Message);
  }
  return Error::success();
}

Error BuiltFiles::addLinkUnits(Project &Build, JobBuilder &Known,
                               ArrayRef<std::string> BuildFolders) const {
  // The innermost build folder that holds a file says whose it is.
  auto IsOurs = [&](StringRef Path) {
    StringRef Owner;
    for (StringRef Folder : BuildFolders)
      if (isWithin(Path, Folder) && Folder.size() > Owner.size())
        Owner = Folder;
    return Owner.empty() || Owner == Build.firstBuildFolder();
  };
  UnitMaker Maker(Build, Known);
  for (const Binary *File : Binaries.Given)
    if (IsOurs(File->Path))
      Maker.add(File->Path, File);
  for (StringRef Path : make_filter_range(Archives, IsOurs))
    Maker.add(Path, nullptr);
  Maker.addLinks();

  for (const auto &[Path, Message] : Binaries.Failures)
    Build.Warnings.push_back("--binaries: cannot read '" + Path +
                             "': " + Message);
  constexpr StringLiteral Advice =
      "; give ELF programs and libraries that are built from it, with no "
      "stripping or link-time optimization";
  if (Build.Units.empty())
    return createStringError("--binaries: none holds a source of the database" +
                             (BuildFolders.size() > 1
                                  ? " in '" + Build.firstBuildFolder() + "'"
                                  : "") +
                             Advice);
  std::vector<FileIndex> Rest = unlinkedJobs(Build);
  erase_if(Rest,
           [&](FileIndex Job) { return Build.Jobs[Job].Arguments.empty(); });
  if (!Rest.empty())
    Build.Warnings.push_back(
        "--binaries: none holds '" +
        shortPath(Build.Jobs[Rest.front()].File, Build.Root).str() + "'" +
        (Rest.size() > 1 ? " or " + utostr(Rest.size() - 1) + " more" : "") +
        ", so what that is linked with is a guess");
  return Error::success();
}

} // namespace firstuse::binary
