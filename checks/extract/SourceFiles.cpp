//===- SourceFiles.cpp - The files of a translation unit ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/SourceFiles.h"
#include "checks/model/Pool.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace firstuse {

std::string realPathOf(const SourceManager &Sources, FileID File) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  SmallString<256> Path(Entry->getName()), Real;
  Sources.getFileManager().makeAbsolutePath(Path);
  if (!llvm::sys::fs::real_path(Path, Real))
    return Real.str().str();
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

/// The part of the path below the root, or an empty string.
static StringRef below(StringRef Path, StringRef Root) {
  // The system's own headers stay libraries when the root is "/" or "/usr".
  return !Root.empty() && Root != "/usr" && Path.consume_front(Root) &&
                 Path.starts_with("/")
             ? Path
             : "";
}

/// Whether a package manager has installed it. The root's own folders don't
/// count.
static bool isInstalled(StringRef Path, StringRef Root) {
  StringRef Below = below(Path, Root);
  return llvm::any_of(llvm::split(Below.empty() ? Path : Below, '/'),
                      [](StringRef Part) {
                        return llvm::is_contained(
                            {"site-packages", "dist-packages", "node_modules",
                             "vcpkg_installed", ".venv", ".pixi", ".conda"},
                            Part);
                      });
}

bool isOwnSystemHeader(StringRef Path, StringRef Root) {
  if (below(Path, Root).empty() || isInstalled(Path, Root))
    return false;
  // An environment may have any name.
  while ((Path = llvm::sys::path::parent_path(Path)).size() > Root.size())
    if (llvm::sys::fs::exists(Path + "/conda-meta") ||
        llvm::sys::fs::exists(Path + "/pyvenv.cfg"))
      return false;
  return true;
}

SourceFiles::SourceFiles(const SourceManager &Sources, StringRef Root,
                         ArrayRef<FileID> Files, std::vector<FileName> &Into)
    : Sources(Sources) {
  llvm::DenseSet<Digest> Known;
  for (FileID File : Files) {
    bool IsSystem =
        File != Sources.getMainFileID() &&
        SrcMgr::isSystem(
            Sources.getSLocEntry(File).getFile().getFileCharacteristic());
    if (IsSystem && Root.empty())
      continue;
    std::string Path = realPathOf(Sources, File);
    if (Path.empty() || (IsSystem && !isOwnSystemHeader(Path, Root)) ||
        (File != Sources.getMainFileID() && isInstalled(Path, Root)))
      continue;
    // The key is the same in a checkout in another folder.
    Digest Key = digestOf(StringRef(Path).drop_front(
        below(Path, Root).empty() ? 0 : Root.size() + 1));
    if (Known.insert(Key).second)
      Into.push_back({Key, Path});
    Positions[File] = Key;
  }
}

std::optional<Point> SourceFiles::point(SourceLocation Where) const {
  if (Where.isInvalid())
    return std::nullopt;
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
  auto Found = Positions.find(File);
  if (Found == Positions.end())
    return std::nullopt;
  return Point{Found->second, Offset};
}

llvm::SmallVector<MacroPlace, 0>
SourceFiles::macroPlaces(SourceLocation Where) {
  llvm::SmallVector<MacroPlace, 0> Places;
  if (!Where.isMacroID() || isLibrary(Where))
    return Places;
  for (SourceLocation Named = Sources.getFileLoc(Where);;
       Where = Sources.getImmediateExpansionRange(Where).getBegin()) {
    SourceLocation Spelled = Sources.getSpellingLoc(Where);
    auto [File, Offset] = Sources.getDecomposedLoc(Spelled);
    auto [Known, IsNew] = HasComments.try_emplace(File);
    if (IsNew)
      Known->second = Sources.getBufferData(File).contains("NOLINT");
    if (Known->second && Spelled != Named)
      Places.push_back(
          {{Positions.lookup(File), Offset},
           Positions.contains(File) ? "" : realPathOf(Sources, File)});
    if (!Where.isMacroID())
      return Places;
  }
}

bool SourceFiles::isLibrary(SourceLocation Where) const {
  return Where.isInvalid() ||
         !Positions.contains(Sources.getFileID(Sources.getExpansionLoc(Where)));
}

} // namespace firstuse
