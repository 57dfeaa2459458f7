//===- ProjectFrontend.cpp - The planners' view of a project --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/ProjectFrontend.h"
#include "checks/fix/text/Syntax.h"
#include "checks/model/Serialize.h"
#include "refactor/apply/ParseAgain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace firstuse::accessor;

namespace firstuse {

ProjectFrontend::ProjectFrontend(Workspace &Space)
    : Space(Space), Surveyed(Space) {}

Error ProjectFrontend::survey(const SurveyRequest &Request,
                              std::map<FileIndex, FileUses> &Surveys) {
  std::set<FileIndex> Stale;
  for (FileIndex Job : make_first_range(Surveys))
    Stale.insert(Job);
  Surveyed.addNeeded(Request, Stale);
  // Since the request only grows, a survey is up to date while as much of the
  // request concerns its job.
  std::vector<unsigned> Concerns = Surveyed.concerns(Request);
  for (const auto &[Job, Old] : Surveys)
    if (Old.Answered == Concerns[Job])
      Stale.erase(Job);

  auto Results = parseAgain(
      Space.Build, Space.Edited, Stale, Space.Options.Parallel,
      [&](FileIndex, clang::ASTContext &Context, const MacroLog &Macros) {
        return toBytes(surveyNames(Context, Macros, Space.Sources, Request));
      });
  if (!Results)
    return Results.takeError();
  for (const auto &[Job, Bytes] : *Results) {
    if (Error Failure = fromBytes<FileUses>(Bytes).moveInto(Surveys[Job]))
      return Failure;
    Surveys[Job].Answered = Concerns[Job];
  }
  return Error::success();
}

std::optional<Refusal> ProjectFrontend::mayRewrite(const Entity &Subject) {
  if (std::optional<Refusal> Denied = Space.Lists.check(Subject))
    return Denied;
  for (const Declaration &Written : Subject.Declarations)
    if (std::optional<Refusal> Denied = Space.checkEditable(Written.Name))
      return Denied;
  if (Subject.has(Trait::Private))
    return std::nullopt;
  for (const Declaration &Written : Subject.Declarations)
    if (!Written.InFunction)
      if (std::optional<Refusal> Denied = Space.checkConsent(Written.Name))
        return Denied;
  if (Subject.LinkName.empty())
    return std::nullopt;
  return Space.checkLinkage(Subject.key().Definition);
}

std::optional<Refusal>
ProjectFrontend::mayEdit(const Entity &, const Location &Where, EditKind Kind) {
  if (std::optional<Refusal> Denied = Space.checkEditable(Where))
    return Denied;
  // Clients have compiled a public header's inline code into their binaries.
  return Kind == EditKind::Declaration ? std::nullopt
                                       : Space.checkConsent(Where);
}

bool ProjectFrontend::wantsPrototypes(const std::string &Path) const {
  return any_of(Space.readersOf(Path), [&](FileIndex Job) {
    return any_of(Space.Build.Jobs[Job].OwnCommand, [](StringRef Flag) {
      Flag.consume_front("-Xcompiler=");
      return is_contained(
          {"-Wmissing-declarations", "-Wmissing-prototypes", "-Weverything"},
          Flag);
    });
  });
}

static void unite(const Proposal &Part, Proposal &Whole) {
  append_range(Whole.Edits, Part.Edits);
  append_range(Whole.Relies, Part.Relies);
  Whole.ChangesApi |= Part.ChangesApi;
  if (!Whole.Refused)
    Whole.Refused = Part.Refused;
}

Expected<std::vector<Proposal>>
ProjectFrontend::propose(ArrayRef<Finding *> Findings) {
  std::map<FileIndex, std::set<size_t>> Asked;
  for (auto [Position, Fault] : enumerate(Findings)) {
    for (FileIndex Job : Space.readersOf(Fault->Where.File))
      Asked[Job].insert(Position);
    if (const auto *Fix = std::get_if<StaticAssertFix>(&Fault->Fix))
      for (const Location &Target : Fix->Parameters)
        for (FileIndex Job : Space.readersOf(Target.File))
          Asked[Job].insert(Position);
  }
  std::set<FileIndex> Jobs;
  for (const auto &[Job, Positions] : Asked)
    Jobs.insert(Job);
  auto Results = parseAgain(
      Space.Build, Space.Edited, Jobs, Space.Options.Parallel,
      [&](FileIndex Job, clang::ASTContext &Context, const MacroLog &) {
        std::vector<Proposal> Offers(Findings.size());
        for (size_t Position : Asked[Job])
          Offers[Position] = firstuse::propose(Context, *Findings[Position]);
        return toBytes(Offers);
      });
  if (!Results)
    return Results.takeError();

  std::vector<Proposal> United(Findings.size());
  for (const auto &[Job, Bytes] : *Results) {
    Expected<std::vector<Proposal>> Offers =
        fromBytes<std::vector<Proposal>>(Bytes);
    if (!Offers)
      return Offers.takeError();
    for (auto [From, Into] : zip_equal(*Offers, United))
      unite(From, Into);
  }
  return United;
}

std::optional<Refusal> ProjectFrontend::mayApply(const Proposal &Offer) {
  for (const Edit &Next : Offer.Edits) {
    Location Where{Next.File, Next.Offset};
    std::optional<Refusal> Denied = Space.checkEditable(Where);
    if (!Denied && Offer.ChangesApi)
      Denied = Space.checkConsent(Where);
    if (const Token *Old = Space.Sources.tokenAt(Where);
        !Denied && Old && !Offer.Relies.empty() &&
        Space.Sources.mayBeReadAsC(*Old))
      Denied = refuse(Obstacle::ReadAsC, Where);
    if (Denied)
      return Denied;
  }
  // Another configuration may take its own header in place of ours.
  for (const std::string &Name : Offer.Relies)
    for (const Token *Word : Space.Sources.occurrences(Name))
      if (StringRef Path = Word->File->path();
          Space.Sources.role(Path) == FileRole::Unbuilt &&
          !isMainFileName(Path) &&
          (Word == Word->macro() || (isDeclared(Word) && !localScopeEnd(Word))))
        return refuse(Obstacle::SkippedDeclaration, Word->location());
  return std::nullopt;
}

} // namespace firstuse
