//===- Run.cpp - What check, fix and index have in common -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Run.h"
#include "checks/model/Progress.h"
#include "refactor/index/Shards.h"
#include "refactor/project/Files.h"
#include "refactor/report/SourceText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

Run::Run(const Options &Given, Project Build)
    : Given(Given), Build(std::move(Build)) {}

Run::~Run() = default;

Expected<std::unique_ptr<Run>> Run::start(const Options &Given) {
  Progress::setVisible(errs().has_colors());
  Expected<Project> Build = loadProject(Given.Request);
  if (!Build)
    return Build.takeError();
  std::unique_ptr<Run> This(new Run(Given, std::move(*Build)));
  if (Error Failure =
          Configuration::load(This->Build,
                              {Given.Checks, Given.Level, Given.Platforms})
              .moveInto(This->Config))
    return Failure;
  for (const std::string &Path : Given.Models) {
    Expected<std::string> Text = readText(Path);
    if (Error Failure =
            Text ? This->Config->Models.add(*Text, Path) : Text.takeError())
      return Failure;
    This->Models.push_back(*Text);
  }
  if (!Given.Baseline.empty())
    if (Error Failure =
            readBaseline(Given.Baseline).moveInto(This->Config->Excused))
      return Failure;
  This->Stored.emplace(This->Build, *This->Config, This->Storage);
  if (Error Failure = This->openCache())
    return Failure;
  for (const std::string &Warning : This->Build.Warnings)
    say() << "warning: " << printable(Warning) << '\n';
  return This;
}

Error Run::openCache() {
  bool IsDefault = Given.Cache.empty();
  if (Given.NoCache || (IsDefault && Build.BuildFolder.empty()))
    return Error::success();
  Error Failure = Storage.open(
      IsDefault ? Build.BuildFolder + "/.firstuse-cache" : Given.Cache);
  if (!IsDefault)
    return Failure;
  // A build folder may well be read-only.
  consumeError(std::move(Failure));
  return Error::success();
}

void Run::findRecords(ArrayRef<FileIndex> Jobs) {
  if (!Given.Exact)
    Stored->findAll(Jobs);
}

Summaries Run::loadOrParse(ArrayRef<FileIndex> Jobs) {
  Summaries Known(Build);
  Cached =
      Stored->loadOrParse(Jobs, Known, Given.Parallel,
                          Given.Exact ? ParseMode::Exact : ParseMode::Fast);
  return Known;
}

void Run::warnOfCacheFault() const {
  if (!Storage.Fault.empty())
    say() << "warning: cannot write to the cache: " << Storage.Fault << '\n';
}

Summaries Run::gather(ArrayRef<FileIndex> Jobs) {
  findRecords(Jobs);
  Summaries Known = loadOrParse(Jobs);
  warnOfCacheFault();
  return Known;
}

static void warnOfUncovered(ArrayRef<Finding> Findings, StringRef Baseline) {
  std::map<StringRef, unsigned> Counts;
  for (const Finding &Each : Findings)
    ++Counts[Each.Check];
  for (auto [Check, Count] : Counts)
    say()
        << "warning: " << countOf(Count, "finding") << " of " << Check
        << ", which the baseline does not cover; to gate on that check, write "
           "the baseline again with --write-baseline="
        << printable(Baseline) << '\n';
}

Expected<Analysis> Run::analyseOrRecall(bool MayRecall) {
  if (!Given.Index.empty()) {
    Expected<Summaries> Known =
        readShards(Given.Index, Build, *Config, Given.Parallel);
    if (!Known)
      return Known.takeError();
    return Analysis(Build, *Config, Given.Parallel, std::move(*Known));
  }
  ConclusionCache Earlier(Build, *Config, Models, *Stored, Storage);
  auto Recall = [&] { return MayRecall ? Earlier.recall() : std::nullopt; };
  std::vector<FileIndex> Jobs = Summaries(Build).missing();
  findRecords(Jobs);
  Cached = Jobs.size();
  if (std::optional<Conclusions> Same = Recall())
    return Analysis(Build, *Config, std::move(*Same));
  Summaries Known = loadOrParse(Jobs);
  // An edit may leave a summary as it was.
  if (std::optional<Conclusions> Same = Recall())
    return Analysis(Build, *Config, std::move(*Same));
  Analysis Found(Build, *Config, Given.Parallel, std::move(Known));
  Earlier.remember(Found.conclusions());
  return Found;
}

Expected<Analysis> Run::analyse(bool OnlyFindings) {
  Expected<Analysis> Found = analyseOrRecall(OnlyFindings && !Given.Exact);
  warnOfCacheFault();
  if (!Found)
    return Found;
  if (Error Failure = Config->fault())
    return Failure;
  warnOfUncovered(Found->uncovered(), Given.Baseline);
  return Found;
}

Expected<FixPlan> Run::plan(const Analysis &Found, bool WillApply) {
  FixOptions Wanted;
  // Each round of fixes needs the other configurations again.
  if (Given.Exact)
    Storage = {};
  if (!Storage.hasFolder())
    Storage.keepInMemory();
  Wanted.Cache = &Storage;
  Wanted.VariantParse = Given.Exact ? ParseMode::Exact : ParseMode::Fast;
  Wanted.AsksOwnCompiler = Wanted.CountsWithheld = WillApply;
  Wanted.AllowApiChange = Given.AllowApiChange;
  Wanted.UnsafeFixes = Given.UnsafeFixes;
  Wanted.Parallel = Given.Parallel;
  Wanted.PublicHeaders = Config->publicHeaderGlobs();
  return planFixes(Build, Found, Wanted);
}

/// Names, for each finding, the link units that compile its file.
static void addLinkUnits(const Project &Build, const Analysis &Found,
                         ArrayRef<Finding> Findings, Report &Into) {
  StringMap<std::set<std::string>> UnitsOf;
  for (const Finding &Each : Findings)
    UnitsOf.try_emplace(Each.Where.File);
  for (const LinkUnit &Unit : Build.Units)
    for (FileIndex Job : Unit.Files)
      for (const std::string &File : Found.sourcesOf(Job))
        if (auto Wanted = UnitsOf.find(File); Wanted != UnitsOf.end())
          Wanted->second.insert(Unit.Name);
  for (auto [Each, Shown] : zip(Findings, Into.Findings))
    append_range(Shown.Binaries, UnitsOf[Each.Where.File]);
}

static void countHiddenNamesakes(const Project &Build, const Analysis &Found,
                                 ArrayRef<Finding> Findings, Report &Into) {
  std::map<Identity, std::vector<Location>> Hidden;
  for (const Finding &Each : Found.belowLevel())
    if (Each.Level != HazardLevel::Client)
      Hidden[Identity(Each, Build.Root)].push_back(Each.Where);
  for (auto [Each, Shown] : zip(Findings, Into.Findings))
    if (auto Places = Hidden.find(Identity(Each, Build.Root));
        Places != Hidden.end())
      Shown.HiddenNamesakes =
          lower_bound(Places->second, Each.Where) - Places->second.begin();
}

Report Run::report(const Analysis &Found, ArrayRef<Finding> Findings,
                   ArrayRef<std::vector<Edit>> EditsOf) const {
  Report What{Build.Root, Build.Jobs.size()};
  SourceText Sources(Build.Root);
  for (const Finding &Each : Findings)
    What.Findings.push_back(Sources.describe(Each));
  countHiddenNamesakes(Build, Found, Findings, What);
  What.BelowLevel = countBelowLevel(Found.belowLevel());
  for (auto [Shown, Edits] : zip(What.Findings, EditsOf))
    Shown.Edits = Edits;
  if (Given.carriesFixes())
    addLinkUnits(Build, Found, Findings, What);
  for (const ParseFailure &Failure : Found.failures())
    What.Failures.push_back(
        {shortPath(Build.Jobs[Failure.File].File, Build.Root).str(),
         Failure.Message});
  return What;
}

void Run::complain(ArrayRef<ParseFailure> Failures) const {
  // Several targets may compile one source, and fail alike.
  std::set<std::pair<StringRef, StringRef>> Told;
  for (const ParseFailure &Failure : Failures) {
    if (!Told.emplace(Build.Jobs[Failure.File].File, Failure.Message).second)
      continue;
    say() << "error: cannot analyse '"
          << printable(shortPath(Build.Jobs[Failure.File].File, Build.Root))
          << "':\n";
    for (StringRef Line : split(Failure.Message, '\n'))
      errs() << "  " << printable(Line) << '\n';
  }
}

Error Run::requireAll(ArrayRef<ParseFailure> Failures) const {
  if (Failures.empty())
    return Error::success();
  complain(Failures);
  return createStringError("nothing was written, since " +
                           countOf(Failures.size(), "file") +
                           " could not be analysed");
}

std::string Run::countFiles(size_t Analysed) const {
  return countOf(Analysed, "file") +
         (Cached ? " (" + utostr(Cached) + " cached)" : "");
}

} // namespace firstuse
