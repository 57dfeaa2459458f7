//===- Round.cpp - Plan fixes, and keep those that hold -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Round.h"
#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/rules/Checks.h"
#include "refactor/apply/ForcedBranch.h"
#include "refactor/apply/ParseAgain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

Error Round::run() {
  if (Error Failure = Planners.plan(Findings).moveInto(Fixed))
    return Failure;
  for (Finding *Next : std::vector(Fixed))
    if (Next->asksFor<SharedAccessorFix, SharedVariableFix, ExportInPlaceFix>())
      if (std::optional<Refusal> Cause = Others.refusalToMerge(*Next))
        withdraw(*Next, *Cause);
  settleOverlaps();
  for (withdrawPartialCures(); !Fixed.empty() && !lostSmallerCure();
       withdrawPartialCures()) {
    size_t Tried = Fixed.size();
    Edits = Planners.edits(Fixed);
    // An analysis is too large to keep while the next is made.
    Revised.reset();
    Others.freeCheckers();
    Revised.emplace(Space.Found.revise(Space.overlayWith(Edits)));
    Revised->freeChecker();
    Origins = match(allOf(*Revised), Edits);
    if (!withdrawFailures() && !withdrawUncured() && !withdrawBadMoves() &&
        !withdrawNewFindings() && !withdrawOtherFailures() &&
        !withdrawBranchFailures()) {
      if (Error Failure = withdrawComplaints())
        return Failure;
      if (Fixed.size() == Tried) {
        Origins.resize(Revised->findings().size());
        return Error::success();
      }
    }
    if (Fixed.size() == Tried)
      return createStringError(
          "the fixes do not verify, and none of them is the cause; if the "
          "sources changed meanwhile, run the fix again");
  }
  Edits.clear();
  Revised.reset();
  return Error::success();
}

std::vector<Finding> Round::unshownOf(const Analysis &Found) {
  std::vector<Finding> Unshown;
  for (const Finding &Each :
       concat<const Finding>(Found.belowLevel(), Found.uncovered()))
    if (Each.Level != HazardLevel::Client)
      Unshown.emplace_back(Each).NotFixed.emplace();
  return Unshown;
}

std::vector<Finding> Round::allOf(const Analysis &Found) {
  std::vector<Finding> All = Found.findings().vec();
  append_range(All, unshownOf(Found));
  return All;
}

/// The findings on one variable share one fix.
void Round::withdraw(const Finding &Culprit, const Refusal &Cause) {
  for (Finding *Next : Fixed)
    if (Next == &Culprit ||
        (Next->Fix.index() == Culprit.Fix.index() &&
         !Culprit.Variable.Name.empty() && Next->Variable == Culprit.Variable))
      Next->NotFixed = Cause;
  erase_if(Fixed,
           [](const Finding *Next) { return Next->NotFixed.has_value(); });
}

/// Bisects for the shortest prefix of \p Suspects that fails, and withdraws its
/// last fix. Repeats until the rest pass together.
void Round::withdrawCulprits(std::vector<Finding *> Suspects, Trial Fails) {
  for (size_t Passing = 0; Passing < Suspects.size();) {
    std::optional<Refusal> Cause = Fails(Suspects);
    if (!Cause)
      return;
    // The likeliest come first, so the steps start small.
    size_t Failing = Suspects.size();
    for (size_t Step = 1; Failing - Passing > 1; Step *= 2) {
      size_t Count = Passing + std::min(Step, (Failing - Passing) / 2);
      if (auto Shown = Fails(ArrayRef(Suspects).take_front(Count))) {
        Failing = Count;
        Cause = std::move(Shown);
      } else {
        Passing = Count;
      }
    }
    withdraw(*Suspects[Passing], *Cause);
    auto IsGone = [](const Finding *Next) {
      return Next->NotFixed.has_value();
    };
    Passing -= count_if(ArrayRef(Suspects).take_front(Passing), IsGone);
    erase_if(Suspects, IsGone);
  }
}

/// The fixes that edit one of the files, those for an earlier file first.
template <typename Paths>
std::vector<Finding *> Round::suspects(const Paths &Files) {
  for (Finding *Next : Fixed)
    if (!Touched.count(Next))
      for (const Edit &Change : Planners.edits(Next))
        Touched[Next].insert(Change.File);
  SetVector<Finding *, std::vector<Finding *>> Found;
  for (const std::string &Path : Files)
    for (Finding *Next : Fixed)
      if (Touched[Next].count(Path))
        Found.insert(Next);
  return Found.takeVector();
}

void Round::settleOverlaps() {
  std::vector<Finding *> Planned = Fixed;
  withdrawCulprits(Planned, [&](Selection Chosen) -> std::optional<Refusal> {
    if (Planners.agree(Chosen))
      return std::nullopt;
    return refuse(Obstacle::Overlap, std::nullopt);
  });
  for (const Finding *Next : Planned)
    if (Next->NotFixed)
      Postponed.insert(Next);
}

bool Round::lostSmallerCure() const {
  return any_of(Findings, [](const Finding &Next) {
    return Next.NotFixed && Next.hasSmallerCure();
  });
}

void Round::withdrawPartialCures() {
  for (size_t Count = 0; std::exchange(Count, Fixed.size()) != Fixed.size();) {
    withdrawSeparated();
    for (auto &[Dependent, Cause] : accessor::findStranded(Findings, Others)) {
      withdraw(*Dependent, Cause);
      Postponed.insert(Dependent);
    }
  }
}

/// Per-file statics that are used together are merged together, or not at all,
/// and the members of a class stay variables together.
void Round::withdrawSeparated() {
  std::map<VariableKey, const Finding *> Merged;
  for (const Finding *Next : Fixed)
    if (singleCopyOf(Next->Fix))
      Merged[Next->Variable] = Next;
  for (const Finding *Next : make_second_range(Merged)) {
    for (const VariableKey &Other : singleCopyOf(Next->Fix)->Companions)
      if (!Merged.count(Other))
        withdraw(*Next,
                 refuse(Obstacle::Companion, Other.Definition, Other.Name));
    if (const auto *Fix = std::get_if<SharedVariableFix>(&Next->Fix))
      for (const VariableKey &Other : Fix->Peers)
        if (!Merged.count(Other) || !Merged[Other]->hasSmallerCure())
          withdraw(*Next, refuse(Obstacle::NeedsLargerCure, std::nullopt));
  }
}

/// Why the definition would not do in the source that it has moved to.
static std::optional<Refusal>
examineHome(const Finding &Fault, const Summary &Before, const Summary &After) {
  const SingleCopy &Fix = *singleCopyOf(Fault.Fix);
  std::optional<bool> IsHidden;
  for (const Function *Own : After.Functions)
    if (!IsHidden && !Own->Inline && After.symbol(Own->Name).Name == Fix.Owner)
      IsHidden = Own->Hidden;
  for (const Static *Own : After.Statics)
    if (Fault.hasSmallerCure() && After.isInSource(Own->Where) &&
        After.symbol(Own->Name).Name == Fix.Owner)
      IsHidden = Own->Hidden;
  if (!IsHidden)
    return std::nullopt;
  // A header may use the macro of another library than the source's.
  if (Fix.ExportMacro && *IsHidden)
    return refuse(Obstacle::NotExported, std::nullopt,
                  sys::path::filename(After.source()));
  std::multiset<std::uint32_t> Referents;
  for (const Static *Own : After.Statics)
    if (After.isInSource(Own->Where))
      Referents.insert(Own->Shared.Referents.begin(),
                       Own->Shared.Referents.end());
  for (const Static *Old : Before.Statics)
    if (!Old->isLibrary() && Old->Where.Offset == Fault.Where.Offset &&
        Before.path(Old->Where) == Fault.Where.File &&
        !std::includes(Referents.begin(), Referents.end(),
                       Old->Shared.Referents.begin(),
                       Old->Shared.Referents.end()))
      return refuse(Obstacle::UnfitHome, std::nullopt);
  return std::nullopt;
}

bool Round::withdrawBadMoves() {
  size_t Count = Fixed.size();
  for (Finding *Next : std::vector(Fixed))
    if (const SingleCopy *Fix = singleCopyOf(Next->Fix))
      for (const std::string &Home : Fix->Homes)
        for (FileIndex Job : Space.readersOf(Home))
          if (auto Cause = examineHome(*Next, Space.Found.summaryOf(Job),
                                       Revised->summaryOf(Job)))
            withdraw(*Next, *Cause);
  return Fixed.size() != Count;
}

static std::vector<std::string> errorsOf(const CompileJob &Job,
                                         const Overlay &Texts) {
  return findErrors(Job, Texts, 1).front();
}

bool Round::withdrawFailures() {
  for (const ParseFailure &Failure : Revised->failures())
    withdrawCulprits(suspects(Space.Found.sourcesOf(Failure.File)),
                     [&](Selection Chosen) -> std::optional<Refusal> {
                       std::vector<std::string> Errors =
                           findErrors(Space.Build.Jobs[Failure.File],
                                      Space.overlayWith(Planners.edits(Chosen)),
                                      1, MissingHeaders::Fail)
                               .front();
                       if (Errors.empty())
                         return std::nullopt;
                       return refuse(Obstacle::DoesNotParse, std::nullopt,
                                     Errors.front());
                     });
  return !Revised->failures().empty();
}

/// Code for another configuration seldom parses here, so errors are counted.
/// \p Parse gives those of the project with some texts in place.
void Round::withdrawNewErrors(
    StringRef Label,
    function_ref<std::vector<std::string>(const Overlay &)> Parse) {
  std::optional<std::vector<std::string>> Before;
  withdrawCulprits(Fixed, [&](Selection Chosen) -> std::optional<Refusal> {
    std::vector<std::string> After =
        Parse(Space.overlayWith(Planners.edits(Chosen)));
    if (After.empty())
      return std::nullopt;
    if (!Before)
      Before = Parse(Space.Edited);
    if (After.size() <= Before->size())
      return std::nullopt;
    auto New = find_if(After, [&](const std::string &Message) {
      return !is_contained(*Before, Message);
    });
    return refuse(Obstacle::BreaksOtherBuild, std::nullopt, Label,
                  New == After.end() ? After.back() : *New);
  });
}

bool Round::withdrawOtherFailures() {
  std::vector<Variants::ExtraJob> Extra = Others.jobsReading(Edits);
  std::vector<CompileJob> Jobs, Failing;
  std::vector<std::pair<StringRef, size_t>> LabelsAndErrors;
  for (const Variants::ExtraJob &Next : Extra)
    Jobs.push_back(Next.Job);
  for (auto [Next, Errors] :
       zip_equal(Extra, findErrors(Jobs, Space.overlayWith(Edits),
                                   Space.Options.Parallel)))
    if (!Errors.empty()) {
      Failing.push_back(Next.Job);
      LabelsAndErrors.emplace_back(Next.Label, Errors.size());
    }
  auto Before = findErrors(Failing, Space.Edited, Space.Options.Parallel);
  size_t Count = Fixed.size();
  for (FileIndex Job = 0; Job < Failing.size(); ++Job)
    if (auto [Label, Errors] = LabelsAndErrors[Job];
        Errors > Before[Job].size())
      withdrawNewErrors(Label, [&](const Overlay &Texts) {
        return errorsOf(Failing[Job], Texts);
      });
  return Fixed.size() != Count;
}

bool Round::withdrawBranchFailures() {
  size_t Count = Fixed.size(), Parses = Space.Build.Jobs.size() + SpareParses;
  SetVector<StringRef> Names;
  for (const Finding *Next : Fixed)
    if (!Next->Variable.Name.empty())
      Names.insert(Next->Variable.Name);
  for (const ForcedBranch &Branch :
       branchesOf(Edits, Names.getArrayRef(), Space)) {
    if (Parses-- == 0)
      break;
    const CompileJob &Job =
        Space.Build.Jobs[Space.readersOf(Branch.Path).front()];
    withdrawNewErrors("under '" + Branch.Conditions.back().back() + "'",
                      [&](const Overlay &Texts) {
                        return errorsOf(Job, Branch.applyTo(Texts, Space));
                      });
  }
  return Fixed.size() != Count;
}

Error Round::withdrawComplaints() {
  if (!Space.Options.AsksOwnCompiler)
    return Error::success();
  auto Found = Compiler.complaints(Compiler.jobsReading(Edits), Edits);
  if (!Found)
    return Found.takeError();
  Error Failure = Error::success();
  for (FileIndex Job : make_first_range(*Found))
    withdrawCulprits(
        Job < Space.Build.Jobs.size() ? suspects(Space.Found.sourcesOf(Job))
                                      : Fixed,
        [&](Selection Chosen) -> std::optional<Refusal> {
          auto Own = Compiler.complaints(Job, Planners.edits(Chosen));
          if (!Own)
            Failure = joinErrors(std::move(Failure), Own.takeError());
          if (!Own || Own->empty())
            return std::nullopt;
          return refuse(
              Obstacle::CompilerObjects, std::nullopt,
              sys::path::filename(Compiler.job(Job).OwnCommand.front()),
              Own->begin()->second);
        });
  return Failure;
}

bool Round::withdrawUncured() {
  size_t Count = Fixed.size();
  for (const Finding *Left : Origins)
    if (Left && !Left->NotFixed)
      withdraw(*Left, refuse(Obstacle::NotCured, std::nullopt));
  return Fixed.size() != Count;
}

bool Round::withdrawNewFindings() {
  std::vector<Finding> All = allOf(*Revised);
  for (auto [New, Origin] : zip_equal(All, Origins)) {
    if (Origin)
      continue;
    const Finding &Brought = New;
    std::vector<std::string> Files{Brought.Where.File};
    for (const Note &Step : Brought.Path)
      Files.push_back(Step.Where.File);
    for (const Edit &Change : Edits)
      Files.push_back(Change.File);
    withdrawCulprits(
        suspects(Files), [&](Selection Chosen) -> std::optional<Refusal> {
          std::vector<Edit> Applied = Planners.edits(Chosen);
          std::vector<Finding> Tried =
              allOf(Space.Found.revise(Space.overlayWith(Applied)));
          std::vector<Finding *> Known = match(Tried, Applied);
          for (auto [Next, Was] : zip_equal(Tried, Known))
            if (!Was && Next.Check == Brought.Check &&
                Next.Subject == Brought.Subject)
              return refuse(Obstacle::NewFinding, std::nullopt,
                            Next.Check + ": " + Next.Message);
          return std::nullopt;
        });
  }
  return is_contained(Origins, nullptr);
}

/// Whether what is at \p After, once the edits are made, comes from the text
/// that is at \p Before.
static bool comesFrom(const Location &After, const Location &Before,
                      ArrayRef<Edit> Applied) {
  unsigned Shift = 0;
  for (const Edit &Next : Applied) {
    if (Next.File != Before.File || Next.Offset > Before.Offset)
      continue;
    if (Before.Offset < Next.end())
      return After.Offset - (Next.Offset + Shift) < Next.Text.size();
    Shift += Next.Text.size() - Next.Length;
  }
  return After.Offset == Before.Offset + Shift;
}

/// The finding that each of \p After was before the edits, or else null. A
/// variable that moves into an accessor takes its findings along.
std::vector<Finding *> Round::match(ArrayRef<Finding> After,
                                    ArrayRef<Edit> Applied) {
  std::map<std::pair<StringRef, StringRef>, std::vector<Finding *>> Unmatched;
  for (bool IsLeft : {true, false})
    for (Finding &Next : concat<Finding>(Findings, Unshown))
      if (Next.NotFixed.has_value() == IsLeft)
        Unmatched[{Next.Check, Next.Where.File}].push_back(&Next);

  std::vector<Finding *> Matches(After.size());
  for (auto [ByName, ByPlace] :
       {std::pair(true, true), {true, false}, {false, true}})
    for (auto [New, Match] : zip_equal(After, Matches)) {
      std::vector<Finding *> &Candidates =
          Unmatched[{New.Check, New.Where.File}];
      for (auto Old = Candidates.begin(); !Match && Old != Candidates.end();
           ++Old)
        if ((!ByName || (*Old)->Subject == New.Subject) &&
            (!ByPlace || comesFrom(New.Where, (*Old)->Where, Applied))) {
          Match = *Old;
          Candidates.erase(Old);
          break;
        }
    }
  // One that has risen to the level is as good as new.
  Preferences &User = Space.Found.preferences();
  for (auto [New, Match] : zip_equal(After, Matches))
    if (Match && User.isAtLevel(New) && !User.isAtLevel(*Match))
      Match = nullptr;
  return Matches;
}

} // namespace firstuse
