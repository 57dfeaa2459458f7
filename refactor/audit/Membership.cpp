//===- Membership.cpp - Which jobs a binary is made of --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Membership.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/LinkStep.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace firstuse::binary {

Membership::Membership(const Project &Build) : Build(Build) {
  for (auto [Index, Job] : enumerate(Build.Jobs)) {
    Objects.emplace_back(isObjectName(Job.Output) ? StringRef(Job.Output) : "");
    for (const std::string &Key : keysOf(Job.File))
      JobsByKey[Key].push_back(Index);
  }
}

Membership::Fit Membership::fitOf(FileIndex Index, StringRef Path,
                                  const LinkSymbols &Linked,
                                  bool IsShared) const {
  const CompileJob &Job = Build.Jobs[Index];
  bool IsPic = is_contained(Job.Arguments, "-fPIC") ||
               is_contained(Job.Arguments, "-fpic");
  StringRef Target = sys::path::filename(Path).split('.').first;
  Target.consume_front("lib");
  StringRef Output = Job.Output;
  SmallVector<StringRef> Parts;
  SplitString(Output, Parts, "/.-");
  size_t Common =
      std::mismatch(Path.begin(), Path.end(), Output.begin(), Output.end())
          .first -
      Path.begin();
  return {Output == Path ? 2 : Objects[Index].shareIn(Linked),
          IsPic == IsShared, is_contained(Parts, Target), Common};
}

/// Starts from the objects whose functions are exported, and adds those that
/// define what these need and the library does not import.
std::vector<FileIndex>
Membership::findByExports(ArrayRef<FileIndex> Ranked,
                          const LinkSymbols &Linked) const {
  std::vector<FileIndex> Jobs;
  DenseSet<StringRef> Taken, Needed;
  auto IsTaken = [&](StringRef Name) { return Taken.contains(Name); };
  for (size_t Count = -1; std::exchange(Count, Jobs.size()) != Jobs.size();)
    for (FileIndex Job : Ranked) {
      const LinkSymbols &Own = Objects[Job];
      auto IsExported = [&](const auto &Each) {
        return Linked.Sized.contains(Each) &&
               is_contained(Own.Strong, Each.first);
      };
      auto IsNeeded = [&](StringRef Name) {
        return Needed.contains(Name) && !Linked.Undefined.contains(Name);
      };
      if (any_of(Own.Strong, IsTaken) ||
          (none_of(Own.Sized, IsExported) && none_of(Own.Strong, IsNeeded)))
        continue;
      Jobs.push_back(Job);
      Taken.insert(Own.Strong.begin(), Own.Strong.end());
      Needed.insert(Own.Undefined.begin(), Own.Undefined.end());
    }
  return Jobs;
}

/// Another source of the same name may share the inline functions, and the
/// names that the compiler and its library make up. The linker may drop every
/// external function, and keep only what an initializer uses.
static bool isAbsent(const LinkSymbols &Object, const LinkSymbols &Linked) {
  static const Regex MadeUp(
      "^(_ZN?K?St|_Z41__static_init|_GLOBAL__sub_|__|[.])");
  auto IsLinked = [&](StringRef Name) { return Linked.Defined.contains(Name); };
  auto Tells = [&](StringRef Name) {
    return IsLinked(Name) &&
           (Object.Strong.empty() ||
            (!Object.Visible.contains(Name) && !Object.Hidden.contains(Name) &&
             !MadeUp.match(Name)));
  };
  return !Object.Defined.empty() && none_of(Object.Strong, IsLinked) &&
         none_of(Object.Defined, Tells);
}

Membership::Members Membership::find(StringRef Path, const LinkSymbols &Linked,
                                     bool IsShared) const {
  auto Rank = [&](std::vector<FileIndex> &Jobs) {
    DenseMap<FileIndex, Fit> Fits;
    for (FileIndex Job : Jobs)
      Fits[Job] = fitOf(Job, Path, Linked, IsShared);
    sort(Jobs, [&](FileIndex A, FileIndex B) {
      return std::tie(Fits[B], A) < std::tie(Fits[A], B);
    });
    return Fits;
  };
  Members Found;
  if (Linked.Sources.empty() && IsShared) {
    auto All = seq<FileIndex>(Objects.size());
    std::vector<FileIndex> Ranked(All.begin(), All.end());
    Rank(Ranked);
    Found.Jobs = findByExports(Ranked, Linked);
  }
  for (const auto &Source : Linked.Sources) {
    std::vector<FileIndex> Jobs = JobsByKey.lookup(Source.first());
    erase_if(Jobs,
             [&](FileIndex Job) { return isAbsent(Objects[Job], Linked); });
    if (Jobs.size() < Source.second && hasSourceSuffix(Source.first()))
      Found.Others.emplace_back(Source.first());
    DenseMap<FileIndex, Fit> Fits = Rank(Jobs);
    if (size_t Count = Source.second; Jobs.size() > Count) {
      FileIndex Last = Jobs[Count - 1], Next = Jobs[Count];
      if (Fits[Last] == Fits[Next] &&
          Build.Jobs[Last].File != Build.Jobs[Next].File)
        Found.Ambiguous = std::max(Found.Ambiguous, Source.first().str());
      Jobs.resize(Count);
    }
    append_range(Found.Jobs, Jobs);
  }
  sort(Found.Jobs);
  Found.Jobs.erase(unique(Found.Jobs), Found.Jobs.end());
  sort(Found.Others);
  return Found;
}

std::string Membership::versionScriptOf(const LinkSymbols &Linked,
                                        ArrayRef<FileIndex> Jobs) const {
  std::set<StringRef> Offered;
  for (FileIndex Job : Jobs)
    Offered.insert(Objects[Job].Visible.begin(), Objects[Job].Visible.end());
  // One hidden mention of a symbol hides it in all of the link.
  for (FileIndex Job : Jobs)
    for (StringRef Name : Objects[Job].Hidden)
      Offered.erase(Name);
  std::string Script = "{ global:";
  bool Hides = false;
  for (StringRef Name : Offered) {
    if (Linked.Exported.contains(Name))
      Script += " \"" + Name.str() + "\";";
    else
      Hides = true;
  }
  return Hides ? Script + " local: *; };" : "";
}

} // namespace firstuse::binary
