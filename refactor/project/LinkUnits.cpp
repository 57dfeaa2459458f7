//===- LinkUnits.cpp - Which files are linked together --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/LinkUnits.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace firstuse {

StringRef withoutVersion(StringRef Path) {
  StringRef Short = Path.rtrim("0123456789.");
  return Short.ends_with(".so") ? Short : Path;
}

/// The folder of an object tells who builds it, and for which target.
static void nameTarget(LinkUnit &Unit, StringRef Object) {
  if (StringRef Rest = Object.rsplit("/CMakeFiles/").second;
      Rest.contains(".dir/")) {
    Unit.Builder = BuildSystem::CMake;
    Unit.Target = Rest.split(".dir/").first;
  } else if (Object.contains(("/" + Unit.Name + ".p/"))) {
    Unit.Builder = BuildSystem::Meson;
  }
}

/// Gives each lazy group a step of its own, and puts the objects of a partial
/// link in the place of its output.
static void flatten(std::vector<LinkStep> &Steps) {
  std::map<std::string, Words> Groups, Partial;
  for (LinkStep &Step : Steps) {
    Groups.merge(Step.LazyGroups);
    if (Step.IsRelocatable)
      Partial[Step.Output] = Step.Inputs;
  }
  erase_if(Steps, [](const LinkStep &Step) { return Step.IsRelocatable; });
  for (auto &[Path, Members] : Groups)
    Steps.push_back({{"", UnitKind::Archive}, Path, "", Members});
  for (LinkStep &Step : Steps) {
    std::map<std::string, Words> Unused = Partial;
    for (size_t I = 0; I < Step.Inputs.size();) {
      auto Parts = Unused.extract(Step.Inputs[I]);
      if (!Parts) {
        ++I;
        continue;
      }
      Step.Inputs.insert(Step.Inputs.erase(Step.Inputs.begin() + I),
                         Parts.mapped().begin(), Parts.mapped().end());
      for (size_t &Position : make_first_range(Step.Searches))
        if (Position > I)
          Position += Parts.mapped().size() - 1;
    }
  }
  // The order must not depend on which record was read.
  sort(Steps, [](const LinkStep &A, const LinkStep &B) {
    return A.Output < B.Output;
  });
}

static bool isExcludedLibrary(const LinkStep &Step, StringRef Archive) {
  return any_of(Step.ExcludedLibraries, [&](StringRef Name) {
    return Name == "ALL" || Name == sys::path::filename(Archive) ||
           Name == sys::path::stem(Archive);
  });
}

static void sortAndUnique(std::vector<FileIndex> &Files) {
  sort(Files);
  Files.erase(unique(Files), Files.end());
}

static std::vector<LinkUnit> resolve(ArrayRef<LinkStep> Steps,
                                     ArrayRef<CompileJob> Jobs) {
  StringMap<SmallVector<FileIndex, 1>> JobsOf;
  for (auto [Index, Job] : enumerate(Jobs))
    JobsOf[Job.Output].push_back(Index);
  StringMap<unsigned> UnitOf;
  std::vector<LinkUnit> Units;
  for (auto [Index, Step] : enumerate(Steps)) {
    StringRef Output = withoutVersion(Step.Output);
    UnitOf[Output] = UnitOf[Step.ImportLibrary] = Index;
    Units.push_back(Step.Unit);
    Units.back().Name = sys::path::filename(Output);
  }

  for (auto [Index, Step] : enumerate(Steps)) {
    LinkUnit &Unit = Units[Index];
    Words Inputs = Step.Inputs;
    for (const auto &[Position, Tried] : reverse(Step.Searches)) {
      auto Found = find_if(Tried, [&](StringRef Path) {
        return UnitOf.contains(withoutVersion(Path));
      });
      if (Found != Tried.end())
        Inputs.insert(Inputs.begin() + Position, *Found);
    }
    Unit.IsComplete = true;
    for (StringRef Object : make_filter_range(Step.Inputs, isObjectName))
      if (Unit.Target.empty() || !StringRef(Unit.Name).contains(Unit.Target))
        nameTarget(Unit, Object);
    auto AddObject = [&](StringRef Path) {
      Unit.IsComplete &= !isObjectName(Path) || JobsOf.contains(Path);
      for (FileIndex File : JobsOf.lookup(Path)) {
        Unit.Files.push_back(File);
        Unit.Line.push_back({File});
      }
    };
    for (StringRef Input : Inputs) {
      AddObject(Input);
      auto Linked = UnitOf.find(withoutVersion(Input));
      if (Linked == UnitOf.end() || Linked->second == Index)
        continue;
      if (Units[Linked->second].Kind == UnitKind::Archive &&
          isExcludedLibrary(Step, Input))
        for (StringRef Member : Steps[Linked->second].Inputs)
          if (!is_contained(Step.Inputs, Member))
            append_range(Unit.HiddenFiles, JobsOf.lookup(Member));
      if (is_contained(Unit.Links, Linked->second)) {
        Unit.Line.push_back({Linked->second, /*IsLibrary=*/true});
        continue;
      }
      if (is_contained(Step.WholeArchives, Input)) {
        for_each(Steps[Linked->second].Inputs, AddObject);
        continue;
      }
      // A module may link the program that loads it; that is no library.
      UnitKind &LinkedKind = Units[Linked->second].Kind;
      if (LinkedKind == UnitKind::Module)
        LinkedKind = UnitKind::SharedLibrary;
      if (LinkedKind == UnitKind::Program)
        continue;
      Unit.Links.push_back(Linked->second);
      Unit.Line.push_back({Linked->second, /*IsLibrary=*/true});
    }
    // One command may both compile and link.
    AddObject(Step.Output);
    if (Step.Reorders || JobsOf.contains(Step.Output))
      Unit.Line.clear();
    sortAndUnique(Unit.Files);
    sortAndUnique(Unit.HiddenFiles);
  }
  return Units;
}

static Words findPrebuilt(ArrayRef<LinkStep> Steps, ArrayRef<CompileJob> Jobs) {
  StringSet<> Made;
  for (const CompileJob &Job : Jobs)
    Made.insert(Job.Output);
  for (const LinkStep &Step : Steps) {
    Made.insert(withoutVersion(Step.Output));
    Made.insert(Step.ImportLibrary);
  }
  auto IsMade = [&](StringRef Path) {
    return Made.contains(withoutVersion(Path));
  };
  std::set<StringRef> Inputs;
  for (const LinkStep &Step : Steps) {
    Inputs.insert(Step.Inputs.begin(), Step.Inputs.end());
    for (const Words &Tried : make_second_range(Step.Searches))
      if (none_of(Tried, IsMade))
        Inputs.insert(Tried.begin(), Tried.end());
  }
  Words Prebuilt;
  for (StringRef Path : Inputs)
    if (!IsMade(Path))
      Prebuilt.emplace_back(Path);
  return Prebuilt;
}

void addLinkUnits(std::vector<LinkStep> Steps, Project &Build) {
  flatten(Steps);
  Build.Units = resolve(Steps, Build.Jobs);
  if (unlinkedJobs(Build).size() == Build.Jobs.size()) {
    Build.Units.clear();
    return;
  }
  Build.Prebuilt = findPrebuilt(Steps, Build.Jobs);
}

std::vector<FileIndex> unlinkedJobs(const Project &Build) {
  BitVector Unlinked(Build.Jobs.size(), true);
  for (const LinkUnit &Unit : Build.Units)
    for (FileIndex File : Unit.Files)
      Unlinked.reset(File);
  return {Unlinked.set_bits_begin(), Unlinked.set_bits_end()};
}

} // namespace firstuse
