//===- Analysis.cpp - From a project to its findings ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Analysis.h"
#include "checks/config/NoLint.h"
#include "checks/link/Program.h"
#include "refactor/index/Configuration.h"
#include "refactor/parse/Explain.h"
#include "refactor/parse/Heap.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace firstuse {

Analysis::Analysis(const Project &Build, Configuration &Config,
                   unsigned Parallel)
    : Analysis(Build, Config, Parallel, Summaries(Build)) {}

Analysis::Analysis(const Project &Build, Configuration &Config,
                   unsigned Parallel, Summaries Known, Overlay Texts)
    : Build(Build), Config(Config), Parallel(Parallel),
      Edited(std::move(Texts)), Facts(std::move(Known)),
      Unused(Config.Excused.Entries) {
  summarize(Build, Config, Facts.missing(), Parallel, Edited, Facts);
  for (const ParseFailure &Failure : Facts.Failures)
    Facts.ByJob[Failure.File] =
        std::make_shared<Summary>(emptySummary(Build.Jobs[Failure.File].File));

  prepareHeap();
  std::vector<const Summary *> All;
  All.reserve(Facts.ByJob.size());
  for (const std::shared_ptr<const Summary> &Each : Facts.ByJob)
    All.push_back(Each.get());
  Whole = std::make_unique<Program>(
      std::move(All), Build.Units,
      /*Partial=*/!Facts.Failures.empty(), Config.Models,
      [&](FileIndex File) -> const Settings & {
        return Config.settingsFor(Build.Jobs[File].File);
      },
      Parallel);
  Rules = std::make_unique<Checker>(*Whole, Config, Parallel);
  Made.Findings = Rules->findings();
  Made.Unknown = Rules->unknownCode(
      [&](StringRef File) { return Build.isSelected(File); });
  Made.Budgets = Rules->spentBudgets();
  dropUnwanted();
}

Analysis::Analysis(const Project &Build, Configuration &Config,
                   Conclusions Recalled)
    : Build(Build), Config(Config), Parallel(1), Facts(Build),
      Made(std::move(Recalled)), Unused(Config.Excused.Entries) {
  dropUnwanted();
}

Analysis::Analysis(Analysis &&) noexcept = default;
Analysis::~Analysis() = default;

Preferences &Analysis::preferences() const { return Config; }

Checker &Analysis::checker() const {
  if (!Rules) {
    explainSpeed("the calls are followed again, for a question about a fix");
    Rules = std::make_unique<Checker>(*Whole, Config, Parallel);
    // The rules add roots, and so change what later questions see.
    Rules->findings();
  }
  return *Rules;
}

void Analysis::freeChecker() const {
  if (std::exchange(Rules, nullptr))
    trimHeap();
}

/// The bytes of a file, with any byte-order mark, since offsets count it.
static std::string contents(const std::string &Path, const Overlay &Edited) {
  if (auto Found = Edited.find(Path); Found != Edited.end())
    return Found->second;
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

void Analysis::dropUnwanted() {
  Findings = Made.Findings;
  NoLintFiles Comments(
      [&](const std::string &Path) { return contents(Path, Edited); });
  erase_if(Findings, [&](const Finding &Found) {
    const Location &Where = Found.Where;
    if (!Build.isSelected(Where.File) ||
        !Config.isEnabled(Found.Check, Where.File))
      return true;
    if (Comments.silence(Found)) {
      Silenced.push_back(Found);
      return true;
    }
    if (Config.isAtLevel(Found))
      return false;
    BelowLevel.push_back(Found);
    return true;
  });
  // Namesakes share their entries, and those that would be shown come first.
  for (std::vector<Finding> *List : {&Findings, &BelowLevel})
    for (bool OfClients : {false, true})
      erase_if(*List, [&](const Finding &Found) {
        if ((Found.Level == HazardLevel::Client) != OfClients)
          return false;
        auto Excuse = Unused.find(Identity(Found, Build.Root));
        if (Excuse == Unused.end())
          return false;
        Unused.erase(Excuse);
        return true;
      });
  // A new release must not fail a gate that its old baseline passed.
  erase_if(Findings, [&](const Finding &Found) {
    if (!Config.Excused.Uncovered.count(Found.Check))
      return false;
    Uncovered.push_back(Found);
    return true;
  });
}

Analysis Analysis::revise(const Overlay &Texts) const {
  auto Differs = [&](const std::string &Path) {
    auto Old = Edited.find(Path), New = Texts.find(Path);
    if (Old == Edited.end() || New == Texts.end())
      return Old != Edited.end() || New != Texts.end();
    return Old->second != New->second;
  };
  Summaries Kept(Build);
  Kept.Definitions = Facts.Definitions;
  for (auto [Job, Known] : enumerate(Facts.ByJob))
    if (none_of(Known->paths(), Differs))
      Kept.ByJob[Job] = Known;
  for (const ParseFailure &Failure : Facts.Failures)
    Kept.ByJob[Failure.File] = nullptr;
  return {Build, Config, Parallel, std::move(Kept), Texts};
}

std::optional<Analysis> Analysis::vary(const Project &Other,
                                       std::vector<FileIndex> &Jobs,
                                       Blobs &Cache, ParseMode Mode) const {
  auto ReadsEdit = [&](const Summary &Own) {
    return any_of(Own.paths(),
                  [&](const std::string &Path) { return Edited.count(Path); });
  };
  Summaries Kept(Other);
  Kept.Definitions = Facts.Definitions;
  std::vector<FileIndex> Unedited = Jobs, Rest = Jobs;
  erase_if(Unedited, [&](FileIndex Job) { return ReadsEdit(summaryOf(Job)); });
  Records Stored(Other, Config, Cache);
  Stored.findAll(Unedited);
  Stored.loadOrParse(Unedited, Kept, Parallel, Mode);
  // With the other flags, a job may read a header that it did not before.
  erase_if(Rest, [&](FileIndex Job) {
    return Kept.ByJob[Job] ? !ReadsEdit(*Kept.ByJob[Job])
                           : !ReadsEdit(summaryOf(Job));
  });
  summarize(Other, Config, Rest, Parallel, Edited, Kept);
  for (const ParseFailure &Failure : std::exchange(Kept.Failures, {})) {
    erase(Jobs, Failure.File);
    Kept.ByJob[Failure.File] = nullptr;
  }
  for (auto [Own, Usual] : zip_equal(Kept.ByJob, Facts.ByJob))
    if (!Own)
      Own = Usual;
  if (Jobs.empty())
    return std::nullopt;
  return Analysis(Other, Config, Parallel, std::move(Kept), Edited);
}

} // namespace firstuse
