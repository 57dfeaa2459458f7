//===- Project.cpp - The build that the user pointed us at ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Project.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace firstuse {

bool Project::isSelected(StringRef Path) const {
  return Selection.empty() || isWithinAny(Path, Selection);
}

bool Project::isGenerated(StringRef Path) const {
  return any_of(BuildFolders, [&](StringRef Folder) {
    return isWithin(Path, Folder) && !isWithin(Root, Folder);
  });
}

bool Project::isEditable(StringRef Path) const {
  return isWithin(Path, Root) && !isGenerated(Path);
}

/// Calls \p Visit with each FileIndex that the unit holds.
static void forEachFile(LinkUnit &Unit, function_ref<void(FileIndex &)> Visit) {
  for (FileIndex &File : concat<FileIndex>(Unit.Files, Unit.HiddenFiles))
    Visit(File);
  for (LinkInput &Input : Unit.Line)
    if (!Input.IsLibrary)
      Visit(Input.Index);
}

static void removeFiles(ArrayRef<FileIndex> Removed, LinkUnit &Unit) {
  auto IsRemoved = [&](FileIndex File) { return binary_search(Removed, File); };
  if (any_of(Unit.Files, IsRemoved)) {
    Unit.LacksFiles = true;
    Unit.IsComplete = false;
  }
  erase_if(Unit.Files, IsRemoved);
  erase_if(Unit.HiddenFiles, IsRemoved);
  erase_if(Unit.Line, [&](LinkInput Input) {
    return !Input.IsLibrary && IsRemoved(Input.Index);
  });
  forEachFile(Unit, [&](FileIndex &File) {
    File -= lower_bound(Removed, File) - Removed.begin();
  });
}

void Project::leaveOut(ArrayRef<FileIndex> Removed) {
  for (FileIndex File : reverse(Removed)) {
    LeftOut.push_back(std::move(Jobs[File]));
    Jobs.erase(Jobs.begin() + File);
  }
  auto IsArchive = [&](unsigned Link) {
    return Units[Link].Kind == UnitKind::Archive;
  };
  for (LinkUnit &Unit : Units) {
    removeFiles(Removed, Unit);
    // A program that is left out whole is a client like any that we don't see.
    if (Unit.Kind == UnitKind::Program && Unit.LacksFiles &&
        Unit.Files.empty()) {
      Unit.Line.clear();
      erase_if(Unit.Links, IsArchive);
    }
  }
  for (bool Spreads = true; std::exchange(Spreads, false);)
    for (LinkUnit &Unit : Units)
      if (!Unit.LacksFiles && any_of(Unit.Links, [&](unsigned Link) {
            return Units[Link].LacksFiles;
          }))
        Spreads = Unit.LacksFiles = true;
  // What we lack may decide which members of an archive are taken, and when.
  for (LinkUnit &Unit : Units)
    if (Unit.LacksFiles && any_of(Unit.Links, IsArchive))
      Unit.Line.clear();
}

void Project::merge(Project Other) {
  unsigned FirstUnit = Units.size();
  for (LinkUnit &Unit : Other.Units) {
    Unit.Configuration = BuildFolders.size();
    forEachFile(Unit, [&](FileIndex &File) { File += Jobs.size(); });
    for (unsigned &Link : Unit.Links)
      Link += FirstUnit;
    for (LinkInput &Input : Unit.Line)
      if (Input.IsLibrary)
        Input.Index += FirstUnit;
    Units.push_back(std::move(Unit));
  }
  move(Other.Jobs, std::back_inserter(Jobs));
  append_range(BuildFolders, Other.BuildFolders);
  append_range(Failures, Other.Failures);
  append_range(LeftOut, Other.LeftOut);
  append_range(Prebuilt, Other.Prebuilt);
  Excluded += Other.Excluded;
  for (std::string &Warning : Other.Warnings)
    if (!is_contained(Warnings, Warning))
      Warnings.push_back(std::move(Warning));
  if (!Other.InstalledHeaders)
    return;
  if (InstalledHeaders)
    append_range(*Other.InstalledHeaders, *InstalledHeaders);
  InstalledHeaders = std::move(Other.InstalledHeaders);
  sort(*InstalledHeaders);
}

} // namespace firstuse
