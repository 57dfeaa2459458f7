//===- Configuration.cpp - The user's choices -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang-tidy's own search for .clang-tidy files is not used, since it prints a
// fault and carries on.
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Configuration.h"
#include "checks/config/TidyOptions.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include <set>

using namespace llvm;

namespace firstuse {

struct Configuration::Folder {
  clang::tidy::ClangTidyOptions Tidy;
  /// This list of checks, or one in a folder above, names ours.
  bool ChecksCount = false;
  StringSet<> Enabled;
  Settings Options;
};

Configuration::Configuration(const Project &Build, Overrides Given)
    : Build(Build), Given(std::move(Given)), Others(Build.Root) {
  if (Build.InstalledHeaders)
    for (const std::string &Header : *Build.InstalledHeaders)
      Installed.insert(Header);
}

Configuration::~Configuration() = default;

Expected<std::unique_ptr<Configuration>>
Configuration::load(const Project &Build, const Overrides &Given) {
  if (Error Failure = validateChecks(Given.Checks, /*Shared=*/false))
    return createStringError("--checks: " + toString(std::move(Failure)));
  std::unique_ptr<Configuration> Config(new Configuration(Build, Given));
  auto Want = [&](StringRef Folder) {
    for (StringRef Check : Config->folder(Folder).Enabled.keys())
      Config->Wanted.insert(Check);
  };
  for (const CompileJob &Job : Build.Jobs)
    Want(sys::path::parent_path(Job.File));
  // Binaries have no sources, and follow the root.
  if (Build.Jobs.empty())
    Want(Build.Root);
  if (Error Failure = Config->fault())
    return Failure;
  if (Config->Wanted.empty())
    return createStringError(
        "no check is enabled; see --checks, and Checks in .clang-tidy");
  return Config;
}

/// \p Into starts as a copy of the parent folder.
Error Configuration::read(StringRef File, Folder &Into) {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  if (Text->empty())
    return Error::success();
  std::string Problem;
  auto Parsed = clang::tidy::parseConfigurationWithDiags(
      MemoryBufferRef(*Text, File), [&](const SMDiagnostic &Found) {
        if (Problem.empty())
          Problem =
              ("line " + Twine(Found.getLineNo()) + ": " + Found.getMessage())
                  .str();
      });
  // One that is written for another version of clang-tidy is not our concern.
  if (!Parsed)
    return mentionsOurChecks(*Text) ? createStringError(Twine(Problem))
                                    : Error::success();
  std::string Listed = Parsed->Checks.value_or("");
  if (Error Failure = validateChecks(Listed, /*Shared=*/true))
    return Failure;
  Into.ChecksCount |= mentionsOurChecks(Listed);
  Into.Tidy = Parsed->InheritParentConfig.value_or(false)
                  ? Into.Tidy.merge(*Parsed, /*Order=*/0)
                  : *Parsed;
  return readSettings(Into.Tidy).moveInto(Into.Options);
}

void Configuration::applyOverrides(Folder &Into) {
  std::string Listed = Into.ChecksCount ? Into.Tidy.Checks.value_or("") : "";
  std::string Globs = "*," + Listed + "," + Given.Checks;
  clang::tidy::GlobList Chosen(Globs);
  Into.Enabled.clear();
  for (const CheckInfo &Check : allChecks())
    if (Chosen.contains(Check.Name))
      Into.Enabled.insert(Check.Name);
  if (!Given.Level.empty())
    cantFail(Into.Options.set("firstuse.Level", Given.Level));
  if (!Given.Platforms.empty())
    cantFail(Into.Options.set("firstuse.Platforms", Given.Platforms));
}

const Configuration::Folder &Configuration::folder(StringRef Path) {
  if (auto Known = Folders.find(Path); Known != Folders.end())
    return *Known->second;
  auto Own = std::make_shared<Folder>();
  if (!Path.empty()) {
    StringRef Parent = sys::path::parent_path(Path);
    const Folder &Inherited = folder(Parent);
    std::string File = (Path.rtrim('/') + "/.clang-tidy").str();
    if (!sys::fs::is_regular_file(File))
      return *Folders.try_emplace(Path, Folders.lookup(Parent)).first->second;
    *Own = Inherited;
    if (Error Failure = read(File, *Own)) {
      std::string Message = File + ": " + toString(std::move(Failure));
      if (Fault.empty())
        Fault = std::move(Message);
    }
  }
  applyOverrides(*Own);
  return *Folders.try_emplace(Path, std::move(Own)).first->second;
}

bool Configuration::isWanted(StringRef Check) { return Wanted.contains(Check); }

bool Configuration::isEnabled(StringRef Check, StringRef File) {
  return folder(sys::path::parent_path(File)).Enabled.contains(Check);
}

bool Configuration::listsOurChecks(StringRef File) {
  return folder(sys::path::parent_path(File)).ChecksCount;
}

const Settings &Configuration::settingsFor(StringRef File) {
  Asked.insert(File);
  return folder(sys::path::parent_path(File)).Options;
}

bool Configuration::namesCheck(StringRef Check, StringRef File) {
  Asked.insert(File);
  // A level on the command line is not undone by a list that is always there.
  return isNamedIn(Given.Checks, Check) ||
         (Given.Level.empty() &&
          isNamedIn(
              folder(sys::path::parent_path(File)).Tidy.Checks.value_or(""),
              Check));
}

bool Configuration::knowsPublicHeaders(StringRef File) {
  return listsPublicHeaders(settingsFor(File)) || !Installed.empty();
}

bool Configuration::isPublicHeader(StringRef File) {
  return isListedAsPublic(settingsFor(File), File, Build.Root) ||
         Installed.contains(File);
}

std::vector<std::string> Configuration::publicHeaderGlobs() const {
  std::set<std::string> Globs;
  for (const auto &Entry : Folders)
    for (StringRef Glob :
         split(Entry.second->Options.text("firstuse", "PublicHeaders"), ';'))
      if (!Glob.trim().empty())
        Globs.emplace(Glob.trim());
  return {Globs.begin(), Globs.end()};
}

std::vector<std::string> Configuration::askedFiles() const {
  return {Asked.keys().begin(), Asked.keys().end()};
}

std::string Configuration::answersFor(ArrayRef<std::string> Files) {
  std::string All;
  auto Add = [&](bool Answer) { All += Answer ? 'y' : 'n'; };
  for (const CheckInfo &Check : allChecks())
    Add(isWanted(Check.Name));
  for (const std::string &File : Files) {
    All += settingsFor(File).describe() + '\n';
    Add(isPublicHeader(File));
    Add(knowsPublicHeaders(File));
    Add(isThirdParty(File));
    for (const CheckInfo &Check : allChecks())
      Add(namesCheck(Check.Name, File));
  }
  return All;
}

Error Configuration::fault() const {
  return Fault.empty() ? Error::success() : createStringError(Twine(Fault));
}

} // namespace firstuse
