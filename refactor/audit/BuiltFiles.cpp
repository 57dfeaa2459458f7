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
      : Build(Build), Known(Known), Jobs(Build), Files(Build.Units.size()),
        Recorded(Build.Units.size()) {}

  /// \p File is null for an archive. Returns whether it holds some job.
  bool add(StringRef Path, const Binary *File);
  void addLinks();

  /// The names of the programs that do not tell their sources.
  Words Stripped;

private:
  void findUnlisted();
  void noteUnlisted(StringRef Key, const LinkSymbols &Linked, LinkUnit &Unit);

  Project &Build;
  JobBuilder &Known;
  Membership Jobs;
  /// For each unit.
  std::vector<const Binary *> Files;
  /// The first units come from the build's records, which know more.
  size_t Recorded;
  /// The sources below the root that no job has, by keysOf(), and the objects.
  std::optional<StringMap<Words>> Sources;
  Words Objects;
};

} // namespace

void UnitMaker::findUnlisted() {
  Sources.emplace();
  StringSet<> Listed;
  for (const CompileJob &Job : Build.Jobs)
    Listed.insert(Job.File);
  for (const std::string &Path : allFilesBelow(Build.Root)) {
    if (isObjectName(Path) && !Known.Outputs.contains(Path))
      Objects.push_back(Path);
    if (hasSourceSuffix(Path) && Build.isEditable(Path) &&
        !Listed.contains(Path))
      for (const std::string &Key : keysOf(Path))
        (*Sources)[Key].push_back(Path);
  }
}

/// Bear, for one, records only the files that a build compiles anew.
void UnitMaker::noteUnlisted(StringRef Key, const LinkSymbols &Linked,
                             LinkUnit &Unit) {
  if (!Sources)
    findUnlisted();
  Words Named = Sources->lookup(Key);
  if (Named.empty())
    return;
  // A name alone may be that of a library's source. Its object is proof.
  auto Object = find_if(Objects, [&](StringRef Path) {
    if (!sys::path::filename(Path).contains(sys::path::stem(Named.front())))
      return false;
    LinkSymbols Own(Path);
    return Own.Sources.contains(Key) && Own.shareIn(Linked) > 0.5;
  });
  if (Object == Objects.end()) {
    if (!Known.isExcluded(Named.front()))
      Build.Warnings.push_back(
          "'" + Unit.Name + "' holds a source that is named like '" +
          shortPath(Named.front(), Build.Root).str() +
          "', which has no compile command; if it is that file, it is not "
          "analysed");
    return;
  }
  auto Beside = find_if(Named, [&](StringRef Source) {
    return StringRef(*Object).contains(
        sys::path::filename(sys::path::parent_path(Source)).str() + "/");
  });
  const std::string &Source = Beside == Named.end() ? Named.front() : *Beside;
  auto IsIt = [&](const CompileJob &Job) { return Job.File == Source; };
  size_t Index = find_if(Build.Jobs, IsIt) - Build.Jobs.begin();
  Unit.Files.insert(lower_bound(Unit.Files, Index), Index);
  if (Index == Build.Jobs.size())
    Known.fail(Source, *Object,
               "'" + Unit.Name +
                   "' holds it, but it has no compile command; write the "
                   "database from a clean build");
}

bool UnitMaker::add(StringRef Path, const Binary *File) {
  LinkUnit Unit{sys::path::filename(withoutVersion(Path)).str(),
                UnitKind::Archive};
  for (size_t Index = 0; Index < Recorded; ++Index)
    if (Build.Units[Index].Name == Unit.Name) {
      Files[Index] = File;
      return true;
    }
  LinkSymbols Linked(File ? File->DebugPath : Path);
  bool IsShared = File && !File->IsProgram;
  Membership::Members Found = Jobs.find(Path, Linked, IsShared);
  Unit.Files = Found.Jobs;
  if (File && File->IsProgram && Linked.Sources.empty())
    Stripped.push_back(Unit.Name);
  // CMake leaves programs behind from its tests of the compiler.
  if (!Path.contains("/CMakeFiles/"))
    for (StringRef Key : Found.Others)
      noteUnlisted(Key, Linked, Unit);
  // A build often leaves copies, as setuptools does with --inplace.
  if (Unit.Files.empty() || any_of(Build.Units, [&](const LinkUnit &Other) {
        return Other.Name == Unit.Name && Other.Files == Unit.Files;
      }))
    return !Found.Jobs.empty();
  if (!Found.Ambiguous.empty())
    Build.Warnings.push_back("which '" + Found.Ambiguous + "' is in '" +
                             Unit.Name +
                             "' is a guess; the build's objects would tell");
  if (File) {
    Unit.Kind = File->IsProgram ? UnitKind::Program
                : File->IsPythonModule || File->LoaderName.empty()
                    ? UnitKind::Module
                    : UnitKind::SharedLibrary;
    Unit.BindsLocally = File->IsSymbolic;
    Unit.StaysLoaded = File->StaysLoaded;
    std::optional<LinkSymbols> Own;
    const LinkSymbols &Loaded =
        File->DebugPath == Path ? Linked : Own.emplace(Path);
    Unit.ExportsAll = File->IsProgram && Loaded.Exported.contains("_start");
    if (IsShared)
      Unit.VersionScript = Jobs.versionScriptOf(Loaded, Found.Jobs);
  }
  Build.Units.push_back(std::move(Unit));
  Files.push_back(File);
  return !Found.Jobs.empty();
}

void UnitMaker::addLinks() {
  for (auto [User, File] :
       drop_begin(zip_equal(Build.Units, Files), Recorded)) {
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
    copy_if(
        allFilesBelow(Real), std::back_inserter(Archives),
        [](StringRef File) { return File.ends_with(".a") && isArchive(File); });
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
  bool HoldsJobs = false;
  for (const Binary *File : Binaries.Given)
    if (IsOurs(File->Path))
      HoldsJobs |= Maker.add(File->Path, File);
  for (StringRef Path : make_filter_range(Archives, IsOurs))
    HoldsJobs |= Maker.add(Path, nullptr);
  Maker.addLinks();

  for (const auto &[Path, Message] : Binaries.Failures)
    Build.Warnings.push_back("--binaries: cannot read '" + Path +
                             "': " + Message);
  if (const Words &Names = Maker.Stripped; !Names.empty())
    Build.Warnings.push_back(
        "--binaries: with no symbol table, the sources of '" + Names.front() +
        "'" +
        (Names.size() > 1 ? " and " + utostr(Names.size() - 1) + " more" : "") +
        " are unknown");
  constexpr StringLiteral Advice =
      "; give ELF programs and libraries that are built from it, with no "
      "stripping or link-time optimization";
  if (!HoldsJobs)
    return createStringError("--binaries: none holds a source of the database" +
                             (BuildFolders.size() > 1
                                  ? " in '" + Build.firstBuildFolder() + "'"
                                  : "") +
                             Advice);
  std::vector<FileIndex> Rest = unlinkedJobs(Build);
  StringSet<> Placed;
  for (const LinkUnit &Unit : Build.Units)
    for (FileIndex Job : Unit.Files)
      Placed.insert(Build.Jobs[Job].File);
  erase_if(Rest, [&](FileIndex Job) {
    return Build.Jobs[Job].IsLeftOut || Placed.contains(Build.Jobs[Job].File);
  });
  if (!Rest.empty())
    Build.Warnings.push_back(
        "--binaries: none holds '" +
        shortPath(Build.Jobs[Rest.front()].File, Build.Root).str() + "'" +
        (Rest.size() > 1 ? " or " + utostr(Rest.size() - 1) + " more" : "") +
        ", so what that is linked with is a guess");
  return Error::success();
}

} // namespace firstuse::binary
