//===- ThirdParty.cpp - Code that is not the project's --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/config/ThirdParty.h"
#include "checks/model/CatalogueList.h"
#include "checks/rules/Checks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace firstuse {

/// Empty where there is no git, or no work tree.
static std::string runGit(StringRef Folder, ArrayRef<StringRef> Arguments) {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  SmallString<128> Log;
  if (!Git || sys::fs::createTemporaryFile("firstuse", "txt", Log))
    return "";
  FileRemover Remover(Log);
  sys::RemoveFileOnSignal(Log);
  // A repository's own configuration could name a monitor to run.
  SmallVector<StringRef> Command{*Git, "-C", Folder, "-c", "core.fsmonitor="};
  append_range(Command, Arguments);
  sys::ExecuteAndWait(*Git, Command, std::nullopt,
                      {StringRef(), Log.str(), StringRef()});
  auto Output = MemoryBuffer::getFile(Log);
  return Output ? (*Output)->getBuffer().str() : "";
}

void ThirdPartyCode::askGit() {
  Listed.emplace();
  SmallString<256> Current;
  if (!sys::fs::real_path(".", Current))
    Current += "/";
  std::string Ignored = runGit(Root, {"ls-files", "-z", "--others", "--ignored",
                                      "--exclude-standard", "--directory"});
  // The whole project may lie in a folder that another repository ignores.
  for (StringRef Path : split(Ignored, '\0'))
    if (!Current.starts_with((Root + "/" + Path).str()))
      Listed->insert(Path.rtrim('/'));
  if (!sys::fs::exists(Root + "/.gitmodules"))
    return;
  std::string Modules = runGit(Root, {"config", "-z", "--file", ".gitmodules",
                                      "--get-regexp", "[.]path$"});
  for (StringRef Entry : split(Modules, '\0'))
    Listed->insert(Entry.split('\n').second);
}

bool ThirdPartyCode::isByDefault(StringRef Path) {
  if (Path.empty())
    return false;
  if (auto Known = Answers.find(Path); Known != Answers.end())
    return Known->second;
  if (!Listed)
    askGit();
  std::string Whole = (Root + "/" + Path).str();
  bool Is = isByDefault(sys::path::parent_path(Path)) ||
            Listed->contains(Path) ||
            (sys::fs::is_directory(Whole) &&
             (is_contained(catalogueGlobs("vendor-folders"),
                           sys::path::filename(Path).lower()) ||
              sys::fs::exists(Whole + "/.git")));
  return Answers[Path] = Is;
}

bool ThirdPartyCode::contains(StringRef File, const Settings &Options) {
  const NameSet &Globs = Options.names("firstuse", "ThirdPartyPaths");
  StringRef Path = File;
  bool IsBelow = !Root.empty() && Path.consume_front(Root + "/");
  // Only the folders below the root say whose code it is.
  for (StringRef Rest = Path; !Rest.empty(); Rest = Rest.split('/').second)
    if (Globs.excludes(Rest))
      return false;
  if (!Globs.empty())
    return Globs.contains(File) || matchesPath(Globs, Path);
  return IsBelow && isByDefault(Path);
}

} // namespace firstuse
