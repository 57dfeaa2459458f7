//===- ProjectHeaders.cpp - Which own headers to precompile ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/fast/ProjectHeaders.h"
#include "refactor/fast/Preamble.h"
#include "refactor/fast/Teams.h"
#include "refactor/fast/TryInWorkers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <map>
#include <set>

using namespace llvm;

namespace firstuse {
namespace {

/// Each takes up to a few hundred megabytes of the temporary folder.
constexpr size_t MostHeaders = 16;

/// Jobs with the same flags, and their preambles.
struct Group {
  void add(FileIndex File, Preamble Read) {
    SetVector<unsigned, std::vector<unsigned>> Own;
    for (Reading &Each : Read) {
      auto [Entry, IsNew] = Positions.try_emplace(Each.Digest, Readings.size());
      Own.insert(Entry->second);
      if (IsNew)
        Readings.push_back(std::move(Each));
    }
    ReadingsOf[File] = Own.takeVector();
  }

  std::vector<Reading> Readings;
  /// By digest.
  std::map<std::uint64_t, unsigned> Positions;
  std::map<FileIndex, std::vector<unsigned>> ReadingsOf;
};

struct Candidate {
  Recipe Wanted;
  /// Of the readings that all its users have.
  std::set<std::uint64_t> Digests;
  std::int64_t Gain = 0;
};

} // namespace

static std::vector<std::vector<FileIndex>>
groupByFlags(const Project &Build, ArrayRef<FileIndex> Jobs) {
  std::map<std::pair<StringRef, std::vector<StringRef>>, std::vector<FileIndex>>
      ByFlags;
  for (FileIndex File : Jobs) {
    const CompileJob &Job = Build.Jobs[File];
    ByFlags[{Job.Directory, {Job.Arguments.begin(), Job.Arguments.end() - 1}}]
        .push_back(File);
  }
  std::vector<std::vector<FileIndex>> Groups;
  for (std::vector<FileIndex> &Members : make_second_range(ByFlags))
    if (Members.size() >= FewestUsers)
      Groups.push_back(std::move(Members));
  return Groups;
}

static void addCandidates(const Group &Alike, std::vector<Candidate> &Found) {
  auto Jobs = to_vector(make_first_range(Alike.ReadingsOf));
  auto Lists = to_vector(make_second_range(Alike.ReadingsOf));
  auto Tokens = map_to_vector(Alike.Readings,
                              [](const Reading &Each) { return Each.Tokens; });
  for (const Team &Each : formTeams(Lists, Tokens, MostHeaders)) {
    Candidate &New = Found.emplace_back();
    New.Wanted.Of = Recipe::Kind::Project;
    New.Gain = Each.Gain;
    for (unsigned Member : Each.Members)
      New.Wanted.Users.push_back(Jobs[Member]);
    for (unsigned Header : Each.Headers) {
      New.Wanted.Includes.push_back(Alike.Readings[Header].Name);
      New.Digests.insert(Alike.Readings[Header].Digest);
    }
  }
}

/// On their own, the headers may read otherwise than in their users, which can
/// have set a macro first. Returns the includes that come before any such.
static Expected<std::vector<std::string>> confirm(const Candidate &Plan) {
  const CompileJob &Job = Plan.Wanted.Job;
  std::vector<std::string> Includes = Plan.Wanted.Includes;
  for (int Tries = 2; Tries > 0 && !Includes.empty(); --Tries) {
    Expected<Preamble> Read =
        readPreamble(Job, Plan.Wanted.Base, {{Job.File, sourceFor(Includes)}});
    if (!Read)
      return Read.takeError();
    // A header differs if one that it includes does. We want the innermost.
    const Reading *Odd = nullptr;
    for (const Reading &Each : *Read)
      if (!Plan.Digests.count(Each.Digest) && (!Odd || Each.End <= Odd->End))
        Odd = &Each;
    if (!Odd)
      return Includes;
    Includes.clear();
    for (const Reading &Each : *Read)
      if (Each.End <= Odd->Start)
        Includes.push_back(Each.Name);
  }
  return createStringError("the headers depend on their includers");
}

std::vector<Recipe>
planProjectHeaders(const Project &Build, ArrayRef<FileIndex> Jobs,
                   const DenseMap<FileIndex, const SharedHeader *> &Libraries,
                   unsigned Parallel) {
  std::vector<std::vector<FileIndex>> Members = groupByFlags(Build, Jobs);
  std::vector<Group> Groups(Members.size());
  MapVector<FileIndex, Group *> GroupOf;
  for (auto [Files, Alike] : zip(Members, Groups))
    for (FileIndex File : Files)
      GroupOf[File] = &Alike;
  tryInWorkers<Preamble>(
      to_vector(make_first_range(GroupOf)), Parallel,
      [&](FileIndex File) {
        return readPreamble(Build.Jobs[File], Libraries.lookup(File));
      },
      [&](FileIndex File, Preamble Read) {
        GroupOf[File]->add(File, std::move(Read));
      });

  std::vector<Candidate> Found;
  for (const Group &Alike : Groups)
    addCandidates(Alike, Found);
  sort(Found,
       [](const Candidate &A, const Candidate &B) { return A.Gain > B.Gain; });
  Found.resize(std::min(Found.size(), MostHeaders));
  for (Candidate &Each : Found) {
    Each.Wanted.Job = Build.Jobs[Each.Wanted.Users.front()];
    Each.Wanted.Base = Libraries.lookup(Each.Wanted.Users.front());
  }

  std::vector<Recipe> Confirmed;
  tryInWorkers<std::vector<std::string>>(
      to_vector(seq<FileIndex>(Found.size())), Parallel,
      [&](FileIndex Index) { return confirm(Found[Index]); },
      [&](FileIndex Index, std::vector<std::string> Includes) {
        Confirmed.push_back(Found[Index].Wanted);
        Confirmed.back().Includes = std::move(Includes);
      });
  return Confirmed;
}

} // namespace firstuse
