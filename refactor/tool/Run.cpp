//===- Run.cpp - What check, fix and index have in common -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Run.h"
#include "checks/model/Progress.h"
#include "refactor/audit/BuiltFiles.h"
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
  ProjectRequest Request = Given.Request;
  binary::BuiltFiles Built;
  if (!Given.Binaries.empty()) {
    if (Error Failure = Built.read(Given.Binaries, Given.Parallel))
      return Failure;
    Request.AddLinkUnits = [&](Project &Into, JobBuilder &Known,
                               ArrayRef<std::string> Folders) {
      return Built.addLinkUnits(Into, Known, Folders);
    };
  }
  Expected<Project> Build = loadProject(Request);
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
  if (Given.NoCache || (IsDefault && Build.BuildFolders.empty()))
    return Error::success();
  Error Failure = Storage.open(
      IsDefault ? Build.firstBuildFolder() + "/.firstuse-cache" : Given.Cache);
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
  for (const ParseFailure &Failure : Known.Failures)
    Build.Failures.push_back({Build.Jobs[Failure.File].File, Failure.Message});
  return Known;
}

/// Their files become unbuilt sources, as if they had been excluded.
void Run::leaveOutFailures(Summaries &Known) {
  std::vector<FileIndex> Jobs;
  for (const ParseFailure &Failure : std::exchange(Known.Failures, {}))
    Jobs.push_back(Failure.File);
  Unparsed = Jobs.size();
  // The records go by the old numbers.
  Stored.reset();
  Build.leaveOut(Jobs);
  erase(Known.ByJob, nullptr);
}

void Run::warnOfCacheFault() const {
  if (!Storage.Fault.empty())
    say() << "warning: cannot write to the cache: " << Storage.Fault << '\n';
}

void Run::gather(ArrayRef<FileIndex> Jobs) {
  findRecords(Jobs);
  loadOrParse(Jobs);
  warnOfCacheFault();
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
  if (!Known.Failures.empty()) {
    leaveOutFailures(Known);
    return Analysis(Build, *Config, Given.Parallel, std::move(Known));
  }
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

static StringRef shownPath(StringRef Path, StringRef Root) {
  return Path == Root ? "." : shortPath(Path, Root);
}

Report Run::report(const Analysis &Found, ArrayRef<Finding> Findings,
                   ArrayRef<std::vector<Edit>> EditsOf) const {
  Report What{Build.Root, Build.Jobs.size() + Unparsed};
  SourceText Sources(Build.Root);
  for (const Finding &Each : Findings)
    What.Findings.push_back(Sources.describe(Each));
  countHiddenNamesakes(Build, Found, Findings, What);
  What.BelowLevel = countBelowLevel(Found.belowLevel());
  for (auto [Shown, Edits] : zip(What.Findings, EditsOf))
    Shown.Edits = Edits;
  if (Given.carriesFixes())
    addLinkUnits(Build, Found, Findings, What);
  for (const auto &[Path, Message] : Build.Failures)
    What.Failures.push_back({shownPath(Path, Build.Root).str(), Message});
  return What;
}

void Run::complain() const {
  // Several targets may compile one source, and fail alike.
  std::set<std::pair<StringRef, StringRef>> Told;
  for (const auto &[Path, Message] : Build.Failures) {
    if (!Told.emplace(Path, Message).second)
      continue;
    say() << "error: cannot analyse '" << printable(shownPath(Path, Build.Root))
          << "':\n";
    for (StringRef Line : split(Message, '\n'))
      errs() << "  " << printable(Line) << '\n';
  }
}

Error Run::requireAll() const {
  complain();
  if (Build.Failures.empty())
    return Error::success();
  bool IsAllLost =
      Build.Jobs.empty() || Build.Failures.front().Path == Build.Root;
  if (Given.KeepGoing && !IsAllLost)
    return Error::success();
  return createStringError(
      "nothing was written, since " + countOf(Build.Failures.size(), "file") +
      " could not be analysed" +
      (IsAllLost ? "" : "; --exclude=GLOB leaves files out"));
}

std::string Run::describeLeftOut() const {
  std::string Text;
  if (Build.Excluded)
    Text += "; " + countOf(Build.Excluded, "command") + " excluded";
  if (!Build.Failures.empty())
    Text += "; " + countOf(Build.Failures.size(), "file") +
            " could not be analysed";
  return Text;
}

std::string Run::countFiles(size_t Analysed) const {
  return countOf(Analysed, "file") +
         (Cached ? " (" + utostr(Cached) + " cached)" : "");
}

} // namespace firstuse
