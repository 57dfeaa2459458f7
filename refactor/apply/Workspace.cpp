//===- Workspace.cpp - A project's sources, ready for a fix ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Workspace.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/model/SourceSuffixes.h"
#include "checks/model/Summary.h"
#include "checks/rules/Checks.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using firstuse::accessor::FileRole;

namespace firstuse {

Workspace::Workspace(const Project &Build, const Analysis &Found,
                     const FixOptions &Options, const Overlay &Edited)
    : Build(Build), Found(Found), Options(Options), Edited(Edited) {}

Error Workspace::read(const std::string &Path, FileRole Role) {
  if (auto Text = Edited.find(Path); Text != Edited.end()) {
    Sources.add(Path, Text->second, Role);
    return Error::success();
  }
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read '" + Path +
                             "': " + Buffer.getError().message());
  Sources.add(Path, (*Buffer)->getBuffer().str(), Role);
  return Error::success();
}

/// Whether the file holds C++, or is a template or a grammar that yields some.
static bool mayHoldCode(StringRef Path) {
  if (!Path.consume_back(".in"))
    Path.consume_back(".cmake");
  StringRef Extension = sys::path::extension(Path);
  return !Extension.empty() &&
         (hasSourceSuffix(Path) || isHeaderName(Path) ||
          is_contained({".m", ".mm", ".y", ".yy", ".l", ".ll"}, Extension));
}

/// The folders below the root that other configurations are built in.
static std::vector<std::string> otherBuildFolders(ArrayRef<std::string> Files,
                                                  StringRef Root) {
  std::vector<std::string> Folders;
  for (StringRef Path : Files)
    if (sys::path::filename(Path) == "CMakeCache.txt" &&
        sys::path::parent_path(Path) != Root &&
        !binary_search(
            Files, (sys::path::parent_path(Path) + "/CMakeLists.txt").str()))
      Folders.emplace_back(sys::path::parent_path(Path));
  return Folders;
}

Error Workspace::load() {
  for (FileIndex Job = 0; Job < Build.Jobs.size(); ++Job)
    for (const std::string &Path : Found.sourcesOf(Job))
      Readers[Path].push_back(Job);
  for (const auto &[Path, Jobs] : Readers)
    if (Error Failure = read(Path, FileRole::Built))
      return Failure;
  if (Error Failure = readLeftOut())
    return Failure;
  for (const CompileJob &Job :
       concat<const CompileJob>(Build.Jobs, Build.LeftOut)) {
    if (Error Failure = readForced(Job))
      return Failure;
    for (StringRef Flag : Job.Arguments)
      if (Flag.consume_front("-D"))
        Sources.FlagMacros.emplace(Flag.split('=').first);
  }
  if (Error Failure = readUnbuilt())
    return Failure;
  for (const LinkUnit &Unit : Build.Units)
    Lists.addLinkLine(Unit);
  return findPublicHeaders();
}

/// The build gives these to the sources that it leaves out too.
Error Workspace::readForced(const CompileJob &Job) {
  for (StringRef Name : forcedIncludesOf(Job)) {
    // CMake's precompiled header counts as a system header.
    if (std::string Path = realPath(Name, Job.Directory);
        sys::fs::is_regular_file(Path) && !Sources.contains(Path))
      if (Error Failure = read(Path, FileRole::OthersUnbuilt))
        return Failure;
    Sources.addForced(realPath(Name, Job.Directory), Name);
  }
  return Error::success();
}

/// The build compiles these, wherever they lie and whatever their names are.
Error Workspace::readLeftOut() {
  LeftOut = findLeftOutFiles(Build);
  for (const std::string &Path : make_first_range(LeftOut))
    if (!Sources.contains(Path))
      if (Error Failure = readUnbuilt(Path))
        return Failure;
  for (const CompileJob &Job : Build.LeftOut) {
    Lists.addMacrosOf(Job);
    // Without its command, a rewritten use in it could not be checked.
    if (!LeftOut.count(Job.File) ||
        (!Job.HasCommand && !Lists.addBinary(Job.Output)))
      Unseen = sys::path::filename(Job.File);
  }
  for (const std::string &Path : Build.Prebuilt)
    if (!Lists.addBinary(Path))
      Unseen = sys::path::filename(Path);
  return Error::success();
}

Error Workspace::readUnbuilt(const std::string &Path) {
  return read(Path, Build.isEditable(Path) && isThirdParty(Path)
                        ? FileRole::OthersUnbuilt
                        : FileRole::Unbuilt);
}

Error Workspace::readUnbuilt() {
  std::vector<std::string> Files = filesBelow(Build.Root);
  std::vector<std::string> Skipped = otherBuildFolders(Files, Build.Root);
  erase_if(Files, [&](const std::string &Name) {
    return !Build.isEditable(Name) || Readers.count(Name) ||
           isWithinAny(Name, Skipped) ||
           (!hasSourceSuffix(Name) && !isThirdParty(Name) && Lists.read(Name));
  });
  // A file with any name is code if a directive names it.
  StringSet<> Included;
  for (bool ByName : {true, false}) {
    for (const std::string &Name : Files) {
      if (ByName ? !mayHoldCode(Name)
                 : !Included.contains(sys::path::filename(Name)))
        continue;
      std::string Path = realPath(Name);
      if (Build.isEditable(Path) && !Sources.contains(Path))
        if (Error Failure = readUnbuilt(Path))
          return Failure;
    }
    if (ByName)
      for (StringRef Path : Sources.filesSpelling("include"))
        for (StringRef Name : namesInDirectives(Sources.text(Path)))
          Included.insert(sys::path::filename(Name));
  }
  return Error::success();
}

bool Workspace::isThirdParty(const std::string &Path) const {
  return Found.preferences().isThirdParty(Path);
}

static bool definesMain(const Summary &Facts) {
  return any_of(Facts.Functions, [&](const Function *Next) {
    return Facts.symbol(Next->Name).Key == "main";
  });
}

Error Workspace::findPublicHeaders() {
  for (const std::string &Glob : Options.PublicHeaders)
    if (Error Failure = ListedHeaders.add(Glob))
      return Failure;
  bool HasProgram = any_of(Build.Units, [&](const LinkUnit &Unit) {
    return Unit.Kind == UnitKind::Program ||
           (Unit.Kind == UnitKind::Unknown &&
            any_of(Unit.Files, [&](FileIndex Job) {
              return definesMain(Found.summaryOf(Job));
            }));
  });
  AllHeadersArePublic =
      !Unseen.empty() ||
      (!Build.InstalledHeaders && Options.PublicHeaders.empty() && !HasProgram);
  return Error::success();
}

ArrayRef<FileIndex> Workspace::readersOf(const std::string &Path) const {
  auto Jobs = Readers.find(Path);
  if (Jobs == Readers.end())
    return {};
  return Jobs->second;
}

std::vector<StringRef> Workspace::unbuiltSourcesOf(ArrayRef<Edit> Edits) {
  std::set<StringRef> Edited;
  for (const Edit &Change : Edits)
    Edited.insert(Change.File);
  SetVector<StringRef, std::vector<StringRef>> Unbuilt;
  for (StringRef Path : Edited)
    if (hasSourceSuffix(Path) && readersOf(Path.str()).empty())
      Unbuilt.insert(Path);
  SetVector<StringRef> Affected(Edited.begin(), Edited.end());
  for (size_t Next = 0; Next < Affected.size(); ++Next)
    if (auto File = LeftOut.find(Affected[Next].str()); File != LeftOut.end())
      Affected.insert(File->second.begin(), File->second.end());
  for (const CompileJob &Job : Build.LeftOut)
    if (Affected.contains(Job.File))
      Unbuilt.insert(Job.File);
  for (StringRef Path : Edited)
    for (StringRef Includer : Sources.unbuiltIncluders(Path))
      Unbuilt.insert(Includer);
  return Unbuilt.takeVector();
}

std::optional<Refusal> Workspace::checkEditable(const Location &Where) {
  if (!Sources.contains(Where.File))
    return refuse(Obstacle::LibraryHeader, std::nullopt);
  if (Build.isEditable(Where.File)) {
    std::optional<Refusal> Denied = accessor::checkEditable(Where, Sources);
    if (!Denied && isThirdParty(Where.File))
      return refuse(Obstacle::ThirdParty, Where,
                    sys::path::filename(Where.File));
    return Denied;
  }
  return refuse(Build.isGenerated(Where.File) ? Obstacle::Generated
                                              : Obstacle::OutsideRoot,
                Where, sys::path::filename(Where.File));
}

bool Workspace::isPublic(const std::string &Path) const {
  StringRef Relative = Path;
  Relative.consume_front(Build.Root + "/");
  return (AllHeadersArePublic && !hasSourceSuffix(Path)) ||
         (Build.InstalledHeaders &&
          binary_search(*Build.InstalledHeaders, Path)) ||
         ListedHeaders.contains(Path) || ListedHeaders.contains(Relative);
}

std::optional<Refusal> Workspace::checkConsent(const Location &Where) const {
  if (Options.AllowApiChange || !isPublic(Where.File))
    return std::nullopt;
  return refuse(Obstacle::PublicApi, Where, sys::path::filename(Where.File));
}

std::optional<Refusal> Workspace::checkLinkage(const Location &Where) const {
  if (Options.AllowApiChange || Unseen.empty())
    return std::nullopt;
  return refuse(Obstacle::PublicApi, Where, Unseen);
}

Overlay Workspace::overlayWith(ArrayRef<Edit> More) const {
  Overlay Result = Edited;
  for (const auto &[Path, Edits] : editsByFile(More))
    Result[Path] = applyEdits(Sources.text(Path), Edits);
  return Result;
}

} // namespace firstuse
