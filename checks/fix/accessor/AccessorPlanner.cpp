//===- AccessorPlanner.cpp - Plans lazy accessors -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/AccessorPlanner.h"
#include "checks/fix/accessor/Examiner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace firstuse::accessor {

std::optional<Refusal> judgeWithNeeds(const VariableKey &Key, Advisor &Advice,
                                      std::set<VariableKey> &Needed) {
  std::vector<VariableKey> Pending{Key};
  while (!Pending.empty()) {
    VariableKey Next = std::move(Pending.back());
    Pending.pop_back();
    if (!Needed.insert(Next).second)
      continue;
    LazyVerdict Verdict = Advice.judge(Next);
    if (Verdict.Refused)
      return Next == Key ? *Verdict.Refused
                         : refuseAlongWith(Next, *Verdict.Refused);
    llvm::append_range(Pending, Verdict.Needs);
  }
  return std::nullopt;
}

std::vector<std::pair<Finding *, Refusal>>
findStranded(llvm::MutableArrayRef<Finding> Findings, Advisor &Advice) {
  std::map<VariableKey, const Finding *> Causes;
  for (const Finding &Left : Findings)
    if (const FixGoal *Goal = goalOf(Left.Fix);
        Left.NotFixed && Goal && Goal->Defers)
      for (const VariableKey &Key : Advice.dependentsOf(Left.Variable))
        Causes.try_emplace(Key, &Left);
  std::vector<std::pair<Finding *, Refusal>> Stranded;
  for (Finding &Next : Findings)
    if (auto Found = Causes.find(Next.Variable);
        Found != Causes.end() && !Next.NotFixed &&
        Next.asksFor<LazyAccessorFix>()) {
      const Finding &Left = *Found->second;
      Refusal Cause =
          refuse(Obstacle::HazardLeft, Left.Where, Left.Variable.Name);
      Cause.Lacks = Left.NotFixed->Lacks;
      Stranded.emplace_back(&Next, std::move(Cause));
    }
  return Stranded;
}

llvm::Error AccessorPlanner::plan(llvm::ArrayRef<Finding *> Findings) {
  SurveyRequest Request;
  std::vector<Finding *> Open;
  for (Finding *Next : Findings) {
    std::set<VariableKey> Needed;
    Next->NotFixed = judgeWithNeeds(Next->Variable, Advice, Needed);
    if (!Next->NotFixed && goalOf(Next->Fix)->Immortalizes)
      Next->NotFixed = Advice.judge(Next->Variable).RefusedAtExit;
    if (Next->NotFixed)
      continue;
    Open.push_back(Next);
    for (const VariableKey &Key : Needed)
      Request.add(Key);
  }

  std::map<FileIndex, FileUses> Surveys;
  for (size_t Surveyed = 0; Surveyed != Request.size();) {
    Surveyed = Request.size();
    if (llvm::Error Failure = Front.survey(Request, Surveys))
      return Failure;
    Known.emplace(Surveys, Advice);
    std::vector<EntityId> Wanted;
    for (const Finding *Next : Open)
      if (std::optional<EntityId> Id = Known->find(Next->Variable))
        Wanted.push_back(*Id);
    Rewrites = Examiner(*Known, Sources, Advice, Front, Moving, Request)
                   .examineAll(Wanted);
  }
  for (Finding *Next : Open) {
    Next->NotFixed = refusalOf(Next->Variable);
    if (Next->NotFixed)
      continue;
    Rewrite &Planned = Rewrites.at(*Known->find(Next->Variable));
    Planned.SparesRuntime |= goalOf(Next->Fix)->DropsDeviceCalls;
    // To end as before is enough for the build, but not for a client.
    if (Next->Level == HazardLevel::Client && goalOf(Next->Fix)->Immortalizes &&
        llvm::none_of(Planned.Parts, std::mem_fn(&Part::NeverDestroyed)))
      Next->NotFixed = refuse(Obstacle::EndsAsBefore, std::nullopt);
  }
  return llvm::Error::success();
}

bool AccessorPlanner::isForbidden(const VariableKey &Key) const {
  std::optional<EntityId> Id = Known ? Known->find(Key) : std::nullopt;
  return Id && Rewrites.count(*Id) && Rewrites.at(*Id).IsForbidden;
}

std::vector<EntityId> AccessorPlanner::closureOf(EntityId Start) const {
  llvm::SetVector<EntityId, std::vector<EntityId>> Group;
  Group.insert(Start);
  for (size_t I = 0; I < Group.size(); ++I)
    if (const Rewrite &Next = Rewrites.at(Group[I]); !Next.Refused)
      Group.insert(Next.Partners.begin(), Next.Partners.end());
  return Group.takeVector();
}

std::optional<Refusal>
AccessorPlanner::refusalOf(const VariableKey &Key) const {
  std::optional<EntityId> Start = Known->find(Key);
  if (!Start)
    return refuse(Obstacle::NoDefinition, std::nullopt);
  for (EntityId Id : closureOf(*Start))
    if (const Rewrite &Next = Rewrites.at(Id); Next.Refused)
      return Id == *Start ? *Next.Refused
                          : refuseAlongWith(Next.Subject->key(), *Next.Refused);
  return std::nullopt;
}

std::vector<Edit>
AccessorPlanner::edits(llvm::ArrayRef<const Finding *> Findings) {
  std::set<EntityId> Group;
  for (const Finding *Next : Findings)
    for (EntityId Id : closureOf(*Known->find(Next->Variable)))
      Group.insert(Id);
  std::vector<const Rewrite *> Chosen;
  Chosen.reserve(Group.size());
  for (EntityId Id : Group)
    Chosen.push_back(&Rewrites.at(Id));
  return writeRewrites(Chosen);
}

} // namespace firstuse::accessor
