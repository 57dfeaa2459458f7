//===- FixPlan.cpp - From findings to verified edits ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One fix can open the way for another. So that a second run has nothing left
// to do, rounds follow each other on the edited text until one changes nothing.
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/FixPlan.h"
#include "checks/fix/export/ExportPlanner.h"
#include "checks/fix/export/VariablePlanner.h"
#include "checks/fix/order/OrderPlanner.h"
#include "checks/model/Progress.h"
#include "refactor/apply/ProjectFrontend.h"
#include "refactor/apply/Round.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {
namespace {

class Rounds {
public:
  Rounds(const Project &Build, const Analysis &Found, const FixOptions &Options)
      : Build(Build), Found(Found), Options(Options) {
    Plan.Findings = Found.findings().vec();
    Plan.EditsOf.resize(Plan.Findings.size());
    for (size_t I = 0; I < Plan.Findings.size(); ++I)
      Open.push_back({I, false});
  }

  /// Returns whether another round might fix more.
  Expected<bool> runOne();
  FixPlan finish();

private:
  std::vector<Finding> openFindings(const Analysis &Latest) const;
  Expected<bool> record(Round &This, ArrayRef<Finding> Findings,
                        PlannerSet &Planners, Workspace &Space,
                        Variants &Advice);
  void recordEdits(const Round &Done, const Workspace &Space);
  Error findWithheld(Permission Lacking, ArrayRef<Finding> Tried,
                     Workspace &Space, Variants &Advice);

  /// A finding of the latest analysis.
  struct Entry {
    /// Its position in the plan.
    size_t Position;
    /// It is refused for its spelling, which other fixes do not change.
    bool IsSettled;
    /// It gave way to another fix in the last round.
    bool WasPostponed = false;
  };

  const Project &Build;
  const Analysis &Found;
  const FixOptions &Options;
  FixPlan Plan;
  std::vector<Entry> Open;
  /// What this round works on, and what the next will.
  std::optional<Analysis> Revised, Following;
  Overlay Edited;
  Variants::Unparsable Unparsable;
  std::map<std::string, FileChange> Changes;
  /// The findings whose fixes rest on those of an earlier round.
  std::vector<size_t> FixedLater;
  /// Those whose smaller cure has failed.
  std::set<size_t> NeedLarger;
  std::map<Permission, std::vector<size_t>> Withheld;
};

} // namespace

void Rounds::recordEdits(const Round &Done, const Workspace &Space) {
  for (const auto &[Path, Edits] : editsByFile(Done.Edits)) {
    auto [Slot, IsNew] = Changes.try_emplace(Path);
    FileChange &Change = Slot->second;
    if (IsNew)
      Change = {Path, Space.Sources.text(Path).str(), {}};
    Change.Edits = composeEdits(Change.Edits, Edits);
  }
  Edited = Space.overlayWith(Done.Edits);
}

static bool isRefusedForBehaviour(const Finding &Fault, Advisor &Advice) {
  std::set<VariableKey> Needed;
  return Fault.asksFor<std::monostate>() ||
         (Fault.asksFor<LazyAccessorFix>() &&
          accessor::judgeWithNeeds(Fault.Variable, Advice, Needed));
}

static PlannerSet makePlanners(ProjectFrontend &Front, Workspace &Space,
                               Advisor &Advice) {
  PlannerSet Planners(Space.Sources);
  Planners.add(std::make_unique<LocalPlanner>(Front));
  std::vector<const Summary *> Summaries;
  Summaries.reserve(Space.Build.Jobs.size());
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job)
    Summaries.push_back(&Space.Found.summaryOf(Job));
  Planners.add(makeOrderPlanner(Front, Space.Sources, Advice));
  Planners.add(
      exporter::makeVariablePlanner(Front, Space.Sources, Advice, Summaries));
  // Last, since it plans the containers too, and a hazard's fix wins.
  Planners.add(exporter::makeExportPlanner(Front, Space.Sources, Advice,
                                           std::move(Summaries)));
  return Planners;
}

std::vector<Finding> Rounds::openFindings(const Analysis &Latest) const {
  std::vector<Finding> Findings = Latest.findings().vec();
  for (auto [Fault, Known] : zip_equal(Findings, Open)) {
    if (Known.IsSettled)
      Fault.NotFixed = Plan.Findings[Known.Position].NotFixed;
    if (NeedLarger.count(Known.Position))
      Fault.Smaller = std::monostate();
  }
  return Findings;
}

/// Plans the fixes that lack only this permission. To verify them too would
/// cost as much as another run.
Error Rounds::findWithheld(Permission Lacking, ArrayRef<Finding> Tried,
                           Workspace &Space, Variants &Advice) {
  auto Lacks = [&](const Finding &Fault) {
    return Fault.NotFixed && Fault.NotFixed->Lacks == Lacking;
  };
  if (none_of(Tried, Lacks))
    return Error::success();
  std::vector<Finding> Findings = openFindings(Found);
  for (auto [Fault, Before] : zip_equal(Findings, Tried))
    if (!Lacks(Before))
      Fault.NotFixed.emplace();
  FixOptions Wider = Options;
  Wider.Estimates = true;
  (Lacking == Permission::ApiChange ? Wider.AllowApiChange
                                    : Wider.UnsafeFixes) = true;
  SaveAndRestore Granted(Space.Options, Wider);
  Advice.forgetVerdicts();
  Advice.foresee(Findings);
  ProjectFrontend Front(Space);
  auto Fixable = makePlanners(Front, Space, Advice).plan(Findings);
  Advice.forgetVerdicts();
  if (!Fixable)
    return Fixable.takeError();
  for (const Finding *Fault : *Fixable)
    Withheld[Lacking].push_back(Fault - Findings.data());
  return Error::success();
}

Expected<bool> Rounds::runOne() {
  if (Following)
    Revised.emplace(std::move(*Following));
  const Analysis &Latest = Revised ? *Revised : Found;
  Workspace Space(Build, Latest, Options, Edited);
  if (Error Failure = Space.load())
    return Failure;
  Variants Advice(Space, Unparsable);
  Advice.foresee(openFindings(Latest));
  ProjectFrontend Front(Space);
  for (;;) {
    PlannerSet Planners = makePlanners(Front, Space, Advice);
    std::vector<Finding> Findings = openFindings(Latest);
    Round This(Space, Planners, Advice, Findings);
    if (Error Failure = This.run())
      return Failure;
    if (!This.lostSmallerCure())
      return record(This, Findings, Planners, Space, Advice);
    for (auto [Fault, Known] : zip_equal(Findings, Open))
      if (Fault.NotFixed && Fault.hasSmallerCure())
        NeedLarger.insert(Known.Position);
  }
}

Expected<bool> Rounds::record(Round &This, ArrayRef<Finding> Findings,
                              PlannerSet &Planners, Workspace &Space,
                              Variants &Advice) {
  if (Options.CountsWithheld && !Revised)
    for (Permission Lacking : {Permission::ApiChange, Permission::UnsafeFixes})
      if (Error Failure = findWithheld(Lacking, Findings, Space, Advice))
        return Failure;
  for (const auto &[Compiler, Warning] : This.Compiler.Warnings)
    Plan.Warnings.insert(Warning);
  auto EntryOf = [&](const Finding *Fault) -> Entry & {
    return Open[Fault - Findings.data()];
  };
  for (const Finding &Fault : Findings) {
    if (!Fault.NotFixed || EntryOf(&Fault).IsSettled)
      continue;
    std::optional<Refusal> &Told =
        Plan.Findings[EntryOf(&Fault).Position].NotFixed;
    // A later reason would speak of text that the user has not seen.
    if (Told && !EntryOf(&Fault).WasPostponed)
      continue;
    Told = Fault.NotFixed;
    // The user sees the files as they were before the first round.
    if (Told->Where && Changes.count(Told->Where->File))
      Told->Where->Offset = offsetBefore(Changes.at(Told->Where->File).Edits,
                                         Told->Where->Offset);
  }
  if (!This.Revised)
    return false;
  for (Finding *Fault : This.Fixed)
    if (Revised)
      FixedLater.push_back(EntryOf(Fault).Position);
    else
      Plan.EditsOf[EntryOf(Fault).Position] = Planners.edits(Fault);
  recordEdits(This, Space);

  std::vector<Entry> Left;
  Left.reserve(This.Origins.size());
  for (const Finding *Fault : This.Origins)
    Left.push_back(
        {EntryOf(Fault).Position,
         !This.Postponed.count(Fault) && !isRefusedForBehaviour(*Fault, Advice),
         This.Postponed.count(Fault) != 0});
  Open = std::move(Left);
  Following.emplace(std::move(*This.Revised));
  return any_of(Open, [](const Entry &Next) { return !Next.IsSettled; });
}

FixPlan Rounds::finish() {
  std::vector<bool> IsLeft(Plan.Findings.size());
  for (const Entry &Next : Open)
    IsLeft[Next.Position] = true;
  for (auto [Position, Fault] : enumerate(Plan.Findings))
    if (!IsLeft[Position])
      Fault.NotFixed.reset();
  for (const auto &[Lacking, Positions] : Withheld)
    Plan.Withheld[Lacking] =
        count_if(Positions, [&](size_t Position) { return IsLeft[Position]; });
  for (auto &[Path, Change] : Changes) {
    for (size_t Position : FixedLater)
      append_range(Plan.EditsOf[Position], Change.Edits);
    Plan.Changes.push_back(std::move(Change));
  }
  return std::move(Plan);
}

Expected<FixPlan> planFixes(const Project &Build, const Analysis &Found,
                            const FixOptions &Options) {
  Progress Phase("planning fixes");
  Rounds All(Build, Found, Options);
  for (bool GoesOn = !Found.findings().empty(); GoesOn;)
    if (Error Failure = All.runOne().moveInto(GoesOn))
      return Failure;
  return All.finish();
}

} // namespace firstuse
