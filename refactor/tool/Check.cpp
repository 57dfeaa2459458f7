//===- Check.cpp - firstuse check -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Summary.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Run.h"
#include "refactor/tool/Stale.h"

using namespace llvm;

namespace firstuse {

static Status dumpSummaries(const Run &This, const Analysis &Found) {
  for (auto [Index, Job] : enumerate(This.Build.Jobs))
    if (This.Build.isSelected(Job.File))
      print(Found.summaryOf(Index), outs());
  This.complain(Found.failures());
  return Found.failures().empty() ? Clean : Failed;
}

static Expected<Status> saveBaseline(const Run &This, const Analysis &Found) {
  if (Error Failure = This.requireAll(Found.failures()))
    return Failure;
  const std::string &Path = This.Given.WriteBaseline;
  Baseline Entries;
  for (const Finding &Each : Found.findings())
    Entries.emplace(Each, This.Build.Root);
  if (Error Failure = writeBaseline(Path, Entries))
    return Failure;
  say() << "wrote " << countFindings(Found.findings()) << " to '" << Path
        << "'\n";
  return Clean;
}

static Error printFindings(const Run &This, const Analysis &Found) {
  if (!This.Given.carriesFixes() || !Found.failures().empty())
    return publish(This.report(Found, Found.findings()), This.Given, outs());
  Expected<FixPlan> Plan = This.plan(Found, /*WillApply=*/false);
  if (!Plan)
    return Plan.takeError();
  return publish(This.report(Found, Plan->Findings, Plan->EditsOf), This.Given,
                 outs());
}

Expected<Status> runCheck(Run &This) {
  Expected<Analysis> Found = This.analyse();
  if (!Found)
    return Found.takeError();
  if (This.Given.DumpSummaries)
    return dumpSummaries(This, *Found);
  if (!This.Given.WriteBaseline.empty())
    return saveBaseline(This, *Found);

  if (Error Failure = printFindings(This, *Found))
    return Failure;
  This.complain(Found->failures());
  size_t Failures = Found->failures().size();
  size_t Stale =
      This.Given.ListStale && !Failures ? listStale(This, *Found) : 0;
  size_t Excused = This.Config->Excused.size() - Found->unusedBaseline().size();

  say() << countFindings(Found->findings()) << " in "
        << This.countFiles(This.Build.Jobs.size() - Failures);
  if (Excused)
    errs() << "; " << Excused << " more in the baseline";
  if (Stale)
    errs() << "; " << Stale << " stale";
  if (Failures)
    errs() << "; " << countOf(Failures, "file") << " could not be analysed";
  errs() << '\n';
  if (Failures)
    return Failed;
  return Found->findings().empty() && !Stale ? Clean : HasFindings;
}

} // namespace firstuse
