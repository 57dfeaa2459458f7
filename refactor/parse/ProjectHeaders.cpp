//===- ProjectHeaders.cpp - Which own headers to precompile ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/ProjectHeaders.h"
#include "refactor/parse/PchGroups.h"
#include "refactor/parse/Preamble.h"
#include "refactor/parse/TryInWorkers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include <map>
#include <set>

using namespace llvm;

namespace firstuse {
namespace {

/// Each takes up to a few hundred megabytes of the temporary folder.
constexpr size_t MostHeaders = 32;

/// Jobs with the same flags, and their preambles.
struct Group {
  void add(FileIndex File, const Preamble &Read) {
    SetVector<unsigned, std::vector<unsigned>> Own;
    for (const Reading &Each : Read) {
      auto [Entry, IsNew] = Positions.try_emplace(Each.Digest, Digests.size());
      Own.insert(Entry->second);
      if (IsNew) {
        Digests.push_back(Each.Digest);
        Tokens.push_back(Each.Tokens);
      }
    }
    ReadingsOf[File] = Own.takeVector();
  }

  /// Of each distinct reading.
  std::vector<std::uint64_t> Digests;
  std::vector<std::uint32_t> Tokens;
  /// By digest.
  std::map<std::uint64_t, unsigned> Positions;
  std::map<FileIndex, std::vector<unsigned>> ReadingsOf;
};

struct Scan {
  Preamble Read;
  /// If it had to be read without the precompiled libraries, the reason.
  std::string Objection;
  /// If it lacks a header, Clang's messages.
  std::string MissingHeader;

  auto fields() { return std::tie(Read, Objection, MissingHeader); }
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
  for (const PchGroup &Each : formPchGroups(Lists, Alike.Tokens, MostHeaders)) {
    Candidate &New = Found.emplace_back();
    New.Wanted.Layer = Recipe::Kind::Project;
    New.Gain = Each.Gain;
    for (unsigned Member : Each.Members)
      New.Wanted.Users.push_back(Jobs[Member]);
    for (unsigned Header : Each.Headers)
      New.Digests.insert(Alike.Digests[Header]);
  }
}

/// The readings that are wanted, and not within another such.
static Preamble outermost(const Preamble &All,
                          function_ref<bool(const Reading &)> IsWanted) {
  Preamble Found;
  for (const Reading &Each : All)
    if (IsWanted(Each) && (Found.empty() || Each.Start >= Found.back().End))
      Found.push_back(Each);
  return Found;
}

/// On their own, the headers may read otherwise than in their users, which can
/// have set a macro first. Then we stop short of the first such header.
static Expected<std::vector<std::string>>
chooseDirectives(const Candidate &Plan) {
  const CompileJob &Job = Plan.Wanted.Job;
  auto IsShared = [&](const Reading &Each) {
    return Plan.Digests.count(Each.Digest) != 0;
  };
  Expected<Preamble> Read = readPreamble(Job, Plan.Wanted.Base);
  if (!Read)
    return Read.takeError();
  Preamble Listed = outermost(*Read, IsShared);
  for (int Tries = 2; Tries > 0 && !Listed.empty(); --Tries) {
    std::vector<std::string> Directives;
    for (const Reading &Each : Listed)
      Directives.push_back(Each.Directive);
    Read = readPreamble(Job, Plan.Wanted.Base,
                        {{Job.File, sourceFor(Directives)}});
    if (!Read)
      return Read.takeError();
    // A header differs if one that it includes does. We want the innermost.
    const Reading *Odd = nullptr;
    for (const Reading &Each : *Read)
      if (!IsShared(Each) && (!Odd || Each.End <= Odd->End))
        Odd = &Each;
    Preamble Got = outermost(*Read, [&](const Reading &Each) {
      return !Odd || Each.End <= Odd->Start;
    });
    if (!Odd && std::equal(Got.begin(), Got.end(), Listed.begin(), Listed.end(),
                           [](const Reading &A, const Reading &B) {
                             return A.Digest == B.Digest;
                           }))
      return Directives;
    Listed = std::move(Got);
  }
  return createStringError("the headers depend on their includers");
}

static Expected<Scan> scan(const CompileJob &Job,
                           const SharedHeader *Libraries) {
  Scan Made;
  Error Failure = readPreamble(Job, Libraries).moveInto(Made.Read);
  if (Failure && Libraries) {
    Made.Objection = toString(std::move(Failure));
    Failure = readPreamble(Job, nullptr).moveInto(Made.Read);
  }
  if (Failure.isA<MissingHeaderError>())
    Made.MissingHeader = toString(std::move(Failure));
  else if (Failure)
    return Failure;
  return Made;
}

std::vector<Recipe>
planProjectHeaders(const Project &Build, ArrayRef<FileIndex> Jobs,
                   DenseMap<FileIndex, const SharedHeader *> &Libraries,
                   DenseMap<FileIndex, std::string> &Incomplete,
                   unsigned Parallel) {
  std::vector<std::vector<FileIndex>> Members = groupByFlags(Build, Jobs);
  // For each set of flags: the files that go without the libraries, and the
  // rest.
  std::vector<std::array<Group, 2>> Groups(Members.size());
  MapVector<FileIndex, std::array<Group, 2> *> GroupsOf;
  for (auto [Files, Alike] : zip(Members, Groups))
    for (FileIndex File : Files)
      GroupsOf[File] = &Alike;
  tryInWorkers<Scan>(
      "scanning includes", to_vector(make_first_range(GroupsOf)), Parallel,
      [&](FileIndex File) {
        return scan(Build.Jobs[File], Libraries.lookup(File));
      },
      [&](FileIndex File, const Scan &Made) {
        if (!Made.MissingHeader.empty()) {
          Incomplete[File] = Made.MissingHeader;
          return;
        }
        if (!Made.Objection.empty()) {
          explainSpeed(Build.Jobs[File].File +
                       " goes without the shared libraries: " + Made.Objection);
          Libraries.erase(File);
        }
        (*GroupsOf[File])[Made.Objection.empty()].add(File, Made.Read);
      });

  std::vector<Candidate> Found;
  for (const auto &Both : Groups)
    for (const Group &Alike : Both)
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
      "choosing shared headers", to_vector(seq<FileIndex>(Found.size())),
      Parallel, [&](FileIndex Index) { return chooseDirectives(Found[Index]); },
      [&](FileIndex Index, std::vector<std::string> Directives) {
        Confirmed.push_back(Found[Index].Wanted);
        Confirmed.back().Directives = std::move(Directives);
      });
  return Confirmed;
}

} // namespace firstuse
