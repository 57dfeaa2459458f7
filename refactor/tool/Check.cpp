//===- Check.cpp - firstuse check -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Summary.h"
#include "refactor/project/Files.h"
#include "refactor/report/SourceText.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Run.h"
#include "refactor/tool/Stale.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace firstuse {

static Status dumpSummaries(const Run &This, const Analysis &Found) {
  for (auto [Index, Job] : enumerate(This.Build.Jobs))
    if (This.Build.isSelected(Job.File))
      print(Found.summaryOf(Index), outs());
  This.complain();
  return This.Build.Failures.empty() ? Clean : Failed;
}

static Expected<Status> saveBaseline(const Run &This, const Analysis &Found) {
  if (Error Failure = This.requireAll())
    return Failure;
  const std::string &Path = This.Given.WriteBaseline;
  Baseline Entries;
  for (const Finding &Each : Found.findings())
    Entries.emplace(Each, This.Build.Root);
  if (Error Failure = writeBaseline(Path, Entries, [&](StringRef Check) {
        return This.Config->isWanted(Check);
      }))
    return Failure;
  say() << "wrote " << countFindings(Found.findings()) << " to '" << Path << "'"
        << describeBelowLevel(countBelowLevel(Found.belowLevel()))
        << This.describeLeftOut() << '\n';
  return This.Build.Failures.empty() ? Clean : Failed;
}

static Error printFindings(Run &This, const Analysis &Found,
                           ArrayRef<UnknownCode> Unknown) {
  std::optional<FixPlan> Plan;
  if (This.Given.carriesFixes() &&
      (This.Build.Failures.empty() || This.Given.KeepGoing))
    if (Error Failure = This.plan(Found, /*WillApply=*/false).moveInto(Plan))
      return Failure;
  Report What = Plan ? This.report(Found, Plan->Findings, Plan->EditsOf)
                     : This.report(Found, Found.findings());
  SourceText Sources(This.Build.Root);
  if (This.Given.ShowUnknown) {
    What.Unknown.emplace();
    for (const UnknownCode &Each : Unknown)
      What.Unknown->push_back(Sources.describe(Each));
  }
  return publish(What, This.Given, outs());
}

static void noteSpentBudgets(ArrayRef<SpentBudget> Budgets, bool InDetail) {
  unsigned Count = 0;
  for (const SpentBudget &Each : Budgets)
    Count += Each.Count;
  if (Count == 0)
    return;
  say() << "note: a limit cut the analysis short in " << countOf(Count, "place")
        << ", where its answer is unknown"
        << (InDetail ? ":\n" : " (--show-unknown)\n");
  for (const SpentBudget &Each : InDetail ? Budgets : ArrayRef<SpentBudget>())
    errs() << "  " << Each.Count << " for " << Each.Bound << ", such as '"
           << printable(Each.Example) << "'\n";
}

Expected<Status> runCheck(Run &This) {
  Expected<Analysis> Found =
      This.analyse(/*OnlyFindings=*/!This.Given.DumpSummaries &&
                   !This.Given.carriesFixes() && !This.Given.ListStale);
  if (!Found)
    return Found.takeError();
  if (This.Given.DumpSummaries)
    return dumpSummaries(This, *Found);
  if (!This.Given.WriteBaseline.empty())
    return saveBaseline(This, *Found);

  ArrayRef<UnknownCode> Unknown = Found->conclusions().Unknown;
  if (Error Failure = printFindings(This, *Found, Unknown))
    return Failure;
  This.complain();
  bool IsComplete = This.Build.Failures.empty();
  size_t Stale =
      This.Given.ListStale && IsComplete ? listStale(This, *Found) : 0;
  size_t Excused =
      This.Config->Excused.Entries.size() - Found->unusedBaseline().size();

  noteSpentBudgets(Found->conclusions().Budgets, This.Given.ShowUnknown);
  say() << countFindings(Found->findings()) << " in "
        << This.countFiles(This.Build.Jobs.size());
  errs() << describeBelowLevel(countBelowLevel(Found->belowLevel()));
  if (Excused)
    errs() << "; " << Excused << " more in the baseline";
  if (Stale)
    errs() << "; " << Stale << " stale";
  if (!Unknown.empty())
    errs() << "; " << countOf(Unknown.size(), "unknown function")
           << " at load or exit"
           << (This.Given.ShowUnknown ? "" : " (--show-unknown)");
  errs() << This.describeLeftOut() << '\n';
  bool IsClean = Found->findings().empty() && !Stale;
  // To free a large program's analysis takes a second.
  BuryPointer(std::make_unique<Analysis>(std::move(*Found)));
  if (!IsComplete)
    return Failed;
  return IsClean ? Clean : HasFindings;
}

} // namespace firstuse
