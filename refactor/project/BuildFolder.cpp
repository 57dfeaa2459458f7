//===- BuildFolder.cpp - What CMake and Meson record about a build --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildFolder.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace firstuse {

std::string findBuildFolder(StringRef Database,
                            ArrayRef<BuildCommand> Commands) {
  StringRef Folder = sys::path::parent_path(Database);
  StringRef Directory = Commands.front().Directory;
  for (StringRef Marker : {"CMakeCache.txt", "meson-info"}) {
    if (sys::fs::exists(Folder + "/" + Marker))
      break;
    // A build that holds the database's folder is some other, enclosing one.
    std::string Found = findUpwards(Directory, Marker);
    if (!Found.empty() && !isWithin(Folder, Found))
      return Found;
  }
  return Folder.str();
}

std::string readCMakeCache(StringRef BuildFolder, StringRef Name) {
  std::string Cache = readTextOrEmpty(BuildFolder + "/CMakeCache.txt");
  for (StringRef Line : split(Cache, '\n'))
    if (Line.consume_front(Name) && Line.starts_with(":"))
      return Line.split('=').second.rtrim('\r').str();
  return "";
}

/// The real path of the sources that the build was configured from, or "".
static std::string findSourceFolder(StringRef BuildFolder) {
  std::string Source = readCMakeCache(BuildFolder, "CMAKE_HOME_DIRECTORY");
  std::string Build = readCMakeCache(BuildFolder, "CMAKE_CACHEFILE_DIR");
  if (auto Info = expectedToOptional(
          readJson(BuildFolder + "/meson-info/meson-info.json")))
    if (const json::Object *Top = Info->getAsObject())
      if (const json::Object *Folders = Top->getObject("directories")) {
        Source = Folders->getString("source").value_or("");
        Build = Folders->getString("build").value_or("");
      }
  // A build folder that was copied still names the original's sources.
  if (Source.empty() || realPath(Build) != BuildFolder)
    return "";
  return realPath(Source);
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

std::string findRoot(StringRef BuildFolder, ArrayRef<BuildCommand> Commands) {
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

} // namespace firstuse
