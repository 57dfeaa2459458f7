//===- Variants.cpp - Builds that we were not told of ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Variants.h"
#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/model/Progress.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/apply/VariantFlags.h"
#include "refactor/parse/Explain.h"
#include "refactor/project/Files.h"

using namespace llvm;

namespace firstuse {

/// Each variant costs a whole analysis, so a large project gets fewer.
constexpr size_t MaxVariants = 12, MaxAnalysedFiles = 2000;

Variants::Variants(Workspace &Space, Unparsable &Failed)
    : Space(Space), Failed(Failed) {}

Variants::~Variants() = default;

static void addFlag(CompileJob &Job, const std::string &Flag) {
  std::vector<std::string> &Flags = Job.Arguments;
  // The last two words before the source give its language, or end the flags.
  Flags.insert(Flags.end() - (Flags.end()[-2] == "--" ? 2 : 3), Flag);
}

std::deque<Variants::Variant> &Variants::all() {
  if (All)
    return *All;
  All.emplace();
  size_t Files = Space.Build.Jobs.size(), Parses = Files + SpareParses;
  for (VariantFlag &Switch : findVariantFlags(Space)) {
    if (All->size() == std::min(MaxVariants, MaxAnalysedFiles / Files))
      break;
    if (Switch.Jobs.size() > Parses)
      continue;
    Parses -= Switch.Jobs.size();
    freeCheckers();
    Variant &Made = All->emplace_back();
    Made.Flag = Switch.Flag;
    Progress Phase("analysing with " + Made.Flag);
    explainSpeed(Twine(Switch.Jobs.size()) + " files are analysed with " +
                 Made.Flag);
    Made.Build = Space.Build;
    erase_if(Switch.Jobs,
             [&](FileIndex Job) { return Failed.count({Made.Flag, Job}); });
    Made.Jobs = Switch.Jobs;
    for (FileIndex Job : Made.Jobs) {
      addFlag(Made.Build.Jobs[Job], "-U" + Switch.Macro);
      addFlag(Made.Build.Jobs[Job], Switch.Flag);
    }
    std::optional<Analysis> Found =
        Space.Found.vary(Made.Build, Made.Jobs, *Space.Options.Cache,
                         Space.Options.VariantParse);
    for (FileIndex Job : Switch.Jobs)
      if (!is_contained(Made.Jobs, Job))
        Failed.emplace(Made.Flag, Job);
    if (!Found) {
      All->pop_back();
      continue;
    }
    Made.Found.emplace(std::move(*Found));
    askForeseen(Made);
  }
  return *All;
}

Advisor &Variants::advisorOf(const Analysis &Found) {
  bool IsUnsafe = Space.Options.UnsafeFixes;
  return Advisors
      .try_emplace({&Found, IsUnsafe}, Found, Space.Found.findings(), IsUnsafe)
      .first->second;
}

void Variants::freeCheckers() {
  for (CachingAdvisor &Each : make_second_range(Advisors))
    Each.detach();
  Space.Found.freeChecker();
  if (All)
    for (const Variant &Next : *All)
      Next.Found->freeChecker();
}

void Variants::foresee(ArrayRef<Finding> Findings) {
  Advisor &Own = advisorOf(Space.Found);
  ForeseenLazy.clear();
  ForeseenPlans.clear();
  for (const Finding &Fault : Findings) {
    const FixGoal *Goal = goalOf(Fault.Fix);
    if (Goal && Goal->Defers)
      Own.dependentsOf(Fault.Variable);
    if (!Goal || Fault.NotFixed)
      continue;
    std::set<VariableKey> Needed;
    accessor::judgeWithNeeds(Fault.Variable, Own, Needed);
    for (const VariableKey &Key : Needed)
      if (!Own.judge(Key).Refused)
        ForeseenLazy.insert(Key);
    if (std::holds_alternative<BuildFirstFix>(Fault.Smaller))
      if (std::optional<EarlierBuild> Plan =
              Own.planEarlierBuild(Fault.Variable);
          Plan && Own.mayBuildEarlier(Fault.Variable, *Plan))
        ForeseenPlans.emplace(Fault.Variable, std::move(*Plan));
  }
  if (ForeseenLazy.empty() && ForeseenPlans.empty())
    return;
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job)
    Own.processesOf(Job);
  for (const Variant &Next : all()) {
    freeCheckers();
    askForeseen(Next);
  }
}

void Variants::askForeseen(const Variant &Asked) {
  Advisor &Other = advisorOf(*Asked.Found);
  for (const VariableKey &Key : ForeseenLazy)
    Other.judge(Key);
  for (const auto &[Key, Plan] : ForeseenPlans)
    Other.mayBuildEarlier(Key, Plan);
}

bool Variants::mayBuildEarlier(const VariableKey &Key,
                               const EarlierBuild &Plan) {
  return advisorOf(Space.Found).mayBuildEarlier(Key, Plan) &&
         all_of(all(), [&](const Variant &Next) {
           return advisorOf(*Next.Found).mayBuildEarlier(Key, Plan);
         });
}

LazyVerdict Variants::judge(const VariableKey &Key) {
  auto [Entry, IsNew] = Verdicts.try_emplace(Key);
  LazyVerdict &Verdict = Entry->second;
  if (IsNew)
    Verdict = advisorOf(Space.Found).judge(Key);
  if (!IsNew || Verdict.Refused)
    return Verdict;
  for (Variant &Next : all()) {
    LazyVerdict Other = advisorOf(*Next.Found).judge(Key);
    if (Other.IsUndefined)
      continue;
    if (!Verdict.RefusedAtExit)
      Verdict.RefusedAtExit = Other.RefusedAtExit;
    Verdict.NeverDestroyed |= Other.NeverDestroyed;
    Verdict.DestructorShows |= Other.DestructorShows;
    Verdict.StaysEager |= Other.StaysEager;
    Verdict.NeedsStreams |= Other.NeedsStreams;
    Verdict.BuildsOnUseOnly |= Other.BuildsOnUseOnly;
    append_range(Verdict.Needs, Other.Needs);
    if (!Other.Refused && Verdict.NeverDestroyed && Verdict.DestructorShows)
      Other.Refused = {
          "it must stay alive at exit in one configuration, and its "
          "destructor has an effect in another",
          "write the accessor by hand"};
    if (Other.Refused) {
      Verdict.Refused = Other.Refused;
      Verdict.Refused->Reason.insert(0, "with " + Next.Flag + ", ");
      break;
    }
  }
  return Verdict;
}

std::optional<Refusal> Variants::refusalToMerge(const Finding &Fault) {
  for (const Variant &Next : all())
    for (const Finding &Other : concat<const Finding>(Next.Found->findings(),
                                                      Next.Found->belowLevel()))
      if (Other.Check == Fault.Check && Other.Variable == Fault.Variable &&
          Other.NotFixed) {
        Refusal Cause = *Other.NotFixed;
        Cause.Reason.insert(0, "with " + Next.Flag + ", ");
        return Cause;
      }
  return std::nullopt;
}

static StringRef languageOf(StringRef Source) {
  StringRef Suffix = sys::path::extension(Source);
  return is_contained({".cc", ".cxx", ".c++", ".cp"}, Suffix) ? ".cpp" : Suffix;
}

std::optional<CompileJob> Variants::guessJob(StringRef Source) const {
  for (const CompileJob &Job : Space.Build.LeftOut)
    if (Job.File == Source && Job.HasCommand)
      return Job;
  const CompileJob *Nearest = nullptr;
  ptrdiff_t Longest = -1;
  for (const CompileJob &Job : Space.Build.Jobs) {
    ptrdiff_t Common = std::mismatch(Source.begin(), Source.end(),
                                     Job.File.begin(), Job.File.end())
                           .first -
                       Source.begin();
    if (languageOf(Job.File) == languageOf(Source) && Common > Longest)
      std::tie(Nearest, Longest) = std::pair(&Job, Common);
  }
  if (!Nearest)
    return std::nullopt;
  CompileJob Job = *Nearest;
  Job.File = Job.Arguments.back() = Source;
  for (StringRef Folder : Space.Sources.searchPathOf(Source))
    addFlag(Job, "-idirafter" + Folder.str());
  return Job;
}

std::vector<Variants::ExtraJob> Variants::jobsReading(ArrayRef<Edit> Edits) {
  std::map<std::string, std::vector<Edit>> Edited = editsByFile(Edits);
  std::vector<ExtraJob> Jobs;
  for (const Variant &Next : all())
    for (FileIndex Job : Next.Jobs)
      if (any_of(Next.Found->sourcesOf(Job),
                 [&](const std::string &Path) { return Edited.count(Path); }))
        Jobs.push_back({Next.Build.Jobs[Job], "with " + Next.Flag});
  std::vector<StringRef> Unbuilt = Space.unbuiltSourcesOf(Edits);
  for (StringRef Path :
       ArrayRef(Unbuilt).take_front(Space.Build.Jobs.size() + SpareParses))
    if (std::optional<CompileJob> Job = guessJob(Path))
      Jobs.push_back({std::move(*Job),
                      "in '" + shortPath(Path, Space.Build.Root).str() + "'"});
  return Jobs;
}

} // namespace firstuse
