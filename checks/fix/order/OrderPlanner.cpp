//===- OrderPlanner.cpp - A line that comes first -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/order/OrderPlanner.h"
#include "checks/fix/order/FirstCall.h"
#include "checks/fix/text/Syntax.h"
#include "checks/model/CatalogueList.h"

using namespace firstuse::accessor;
using llvm::ArrayRef;

namespace firstuse {
namespace {

class OrderPlanner : public Planner {
public:
  OrderPlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice)
      : Front(Front), Sources(Sources), Advice(Advice) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<BuildFirstFix, IncludeStreamsFix>();
  }
  llvm::Error plan(ArrayRef<Finding *> Findings) override {
    for (Finding *Fault : Findings)
      Fault->NotFixed = Fault->asksFor<BuildFirstFix>()
                            ? buildFirst(*Fault)
                            : includeStreams(*Fault);
    return llvm::Error::success();
  }
  std::vector<Edit> edits(ArrayRef<const Finding *> Findings) override {
    std::vector<Edit> All;
    for (const Finding *Fault : Findings)
      llvm::append_range(All, Planned.at(Fault));
    return All;
  }

private:
  std::optional<Refusal> buildFirst(const Finding &Fault);
  std::optional<Refusal> includeStreams(const Finding &Fault);

  UsesFrontend &Front;
  SourceSet &Sources;
  Advisor &Advice;
  std::map<const Finding *, std::vector<Edit>> Planned;
};

} // namespace

/// Whether another configuration may give the initializer an input that
/// changes.
static bool hasUnparsedInput(const EarlierBuild &Plan, SourceSet &Sources) {
  auto MayBeSkipped = [&](const Token *Word) {
    return Sources.role(Word->File->path()) == FileRole::Unbuilt ||
           Word->File->isConditional(Word->Branch);
  };
  for (const std::string &Input : Plan.Inputs)
    if (llvm::any_of(Sources.occurrences(Input), MayBeSkipped))
      return true;
  for (const Location &Function : Plan.AtBuild)
    if (const Token *Name = Sources.tokenAt(Function); Name && *bodyAfter(Name))
      for (const Token &Word : Span{Name, bodyAfter(Name)->Partner}.tokens())
        if (Word.isName() && Word.Branch != Name->Branch &&
            !Word.Prev->is(".", "->") &&
            llvm::any_of(Sources.occurrences(Word.Text), isMutableStatic))
          return true;
  return false;
}

/// Whether the file defines the macro only if nothing has yet.
static bool isFallback(const Token &Name) {
  if (Name.macro() != &Name || !*Name.Next ||
      !Name.File->isConditional(Name.Branch))
    return false;
  return llvm::any_of(Name.File->tokensIn(0, Name.Offset),
                      [&](const Token &Test) {
                        return Test.Text == Name.Text && *Test.Hash &&
                               Test.Hash->Next->is("if", "ifndef");
                      });
}

std::optional<Refusal> OrderPlanner::buildFirst(const Finding &Fault) {
  Refusal Fails = refuse(Obstacle::NeedsLargerCure, std::nullopt);
  std::optional<EarlierBuild> Plan = Advice.planEarlierBuild(Fault.Variable);
  if (!Plan || hasUnparsedInput(*Plan, Sources) ||
      !Advice.mayBuildEarlier(Fault.Variable, *Plan))
    return Fails;
  for (const EarlierBuild::Place &Next : Plan->Places)
    // A client's copy of inline code would need the accessor's symbol.
    if (Front.mayEdit(Entity(), Next.Where, EditKind::Use) ||
        !writeFirstCall(*Plan, Next, Sources, Planned[&Fault]))
      return Fails;
  return std::nullopt;
}

std::optional<Refusal> OrderPlanner::includeStreams(const Finding &Fault) {
  if (auto Denied = Front.mayEdit(Entity(), Fault.Where, EditKind::Use))
    return Denied;
  const Token *User = Sources.tokenAt(Fault.Where);
  NameSet Names = catalogueList("stream-names");
  for (const Token &Next : User->File->tokens())
    if (isFallback(Next) ||
        (Next.isName() && Names.contains(Next.Text) &&
         (*Next.Hash || isDeclared(&Next) ||
          (Next.Next->is("(") && !Next.Prev->is("::", ".", "->")))))
      return refuse(Obstacle::StreamName, Next.location(), Next.Text);
  EditBuffer Out(*User->File);
  Out.include("iostream", User);
  Planned[&Fault] = Out.takeEdits();
  if (Planned[&Fault].empty())
    return refuse(Obstacle::NotCured, std::nullopt);
  return std::nullopt;
}

std::unique_ptr<Planner> makeOrderPlanner(UsesFrontend &Front,
                                          SourceSet &Sources, Advisor &Advice) {
  return std::make_unique<OrderPlanner>(Front, Sources, Advice);
}

} // namespace firstuse
