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

std::string findSourceFolder(StringRef BuildFolder) {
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

} // namespace firstuse
