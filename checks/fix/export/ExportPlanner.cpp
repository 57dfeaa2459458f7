//===- ExportPlanner.cpp - Keep one copy of duplicated state --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/ExportPlanner.h"
#include "checks/fix/export/MoveOrders.h"

using namespace firstuse::accessor;
using llvm::ArrayRef;

namespace firstuse::exporter {
namespace {

class ExportPlanner : public Planner {
public:
  ExportPlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice,
                std::vector<const Summary *> Summaries)
      : Sources(Sources), Orders(Front, Sources, Advice, std::move(Summaries)),
        Accessors(Front, Sources, Advice) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<SharedAccessorFix, ExportInPlaceFix>() ||
           Accessors.handles(Fault);
  }
  llvm::Error plan(ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(ArrayRef<const Finding *> Findings) override;

private:
  llvm::StringRef classOf(const Finding &Fault);
  std::optional<Refusal> prepare(const Finding &Fault);
  bool needsAccessor(const Finding *Fault) const {
    return Accessors.handles(*Fault) ||
           (Accessors.moves(Fault->Variable) && !InPlace.count(Fault));
  }
  std::vector<Edit> accessorEdits(ArrayRef<const Finding *> Findings);
  std::optional<Refusal> apply(const Finding &Fault, Outliner &Out);

  SourceSet &Sources;
  MoveOrders Orders;
  AccessorPlanner Accessors;
  std::map<VariableKey, Move> Moves;
  /// The findings whose declarations are exported where they are.
  std::map<const Finding *, ExportInPlaceFix> InPlace;
};

} // namespace

std::optional<Refusal> ExportPlanner::prepare(const Finding &Fault) {
  Move &Order = Moves[Fault.Variable];
  if (std::optional<Refusal> Denied = Orders.prepare(Fault, Order))
    return Denied;
  if (!Order.Facts->Function)
    Accessors.expectMove(Fault.Variable);
  return std::nullopt;
}

std::vector<Edit>
ExportPlanner::accessorEdits(ArrayRef<const Finding *> Findings) {
  std::vector<const Finding *> Own;
  llvm::copy_if(Findings, std::back_inserter(Own),
                [&](const Finding *Fault) { return needsAccessor(Fault); });
  return Own.empty() ? std::vector<Edit>() : Accessors.edits(Own);
}

std::optional<Refusal> ExportPlanner::apply(const Finding &Fault,
                                            Outliner &Out) {
  if (!InPlace.count(&Fault))
    return Fault.asksFor<SharedAccessorFix>()
               ? Out.move(Moves.at(Fault.Variable))
               : std::nullopt;
  const ExportInPlaceFix &Fix = InPlace.at(&Fault);
  for (const Location &Target : Fix.Declarations)
    if (std::optional<Refusal> Denied = Orders.mayEdit(Target))
      return Denied;
  return Out.exportInPlace(Fix);
}

/// Empty unless the finding is about a static member.
llvm::StringRef ExportPlanner::classOf(const Finding &Fault) {
  const Token *Name = Sources.tokenAt(Fault.Where);
  return Name && scopeOf(Name).InClass
             ? llvm::StringRef(Fault.Subject).rsplit("::").first
             : "";
}

llvm::Error ExportPlanner::plan(ArrayRef<Finding *> Findings) {
  std::vector<Finding *> Lazy;
  for (Finding *Fault : Findings) {
    bool Moves = Fault->asksFor<SharedAccessorFix>();
    if (Moves)
      Fault->NotFixed = prepare(*Fault);
    if (Accessors.handles(*Fault) ||
        (Moves && !Fault->NotFixed && needsAccessor(Fault)))
      Lazy.push_back(Fault);
  }
  if (llvm::Error Failure = Accessors.plan(Lazy))
    return Failure;
  auto Try = [&](const Finding *Fault) {
    Outliner Trial(Sources, accessorEdits(Fault));
    return apply(*Fault, Trial);
  };
  for (Finding *Fault : Findings) {
    if (const auto *Fix = std::get_if<ExportInPlaceFix>(&Fault->Fix))
      InPlace[Fault] = *Fix;
    if (!Fault->NotFixed && !Accessors.handles(*Fault))
      Fault->NotFixed = Try(Fault);
    // A variable that cannot move is exported in place instead, unless all that
    // the move lacks is the user's permission, such as --allow-api-change.
    const auto *Fix = std::get_if<SharedAccessorFix>(&Fault->Fix);
    if (Fault->NotFixed && Fix && !Fix->Fallback.empty() &&
        !Accessors.isForbidden(Fault->Variable)) {
      InPlace[Fault] = {Fix->Fallback, Fix->ExportMacro.value_or("")};
      if (!Try(Fault))
        Fault->NotFixed.reset();
    }
  }
  // One class gets one kind of cure.
  std::set<llvm::StringRef> Classes;
  for (const Finding *Fault : Findings)
    if (!Fault->NotFixed && InPlace.count(Fault) &&
        Moves.count(Fault->Variable))
      Classes.insert(classOf(*Fault));
  Classes.erase("");
  for (Finding *Fault : Findings)
    if (const auto *Fix = std::get_if<SharedAccessorFix>(&Fault->Fix);
        Fix && !Fault->NotFixed && !Fix->Fallback.empty() &&
        Classes.count(classOf(*Fault)) &&
        InPlace.insert({Fault, {Fix->Fallback, Fix->ExportMacro.value_or("")}})
            .second &&
        Try(Fault))
      InPlace.erase(Fault);
  return llvm::Error::success();
}

std::vector<Edit> ExportPlanner::edits(ArrayRef<const Finding *> Findings) {
  Outliner Out(Sources, accessorEdits(Findings));
  // A fix that fails only together with another leaves its finding, and
  // verification withdraws it.
  for (const Finding *Fault : Findings)
    apply(*Fault, Out);
  return Out.finish();
}

std::unique_ptr<Planner>
makeExportPlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice,
                  std::vector<const Summary *> Summaries) {
  return std::make_unique<ExportPlanner>(Front, Sources, Advice,
                                         std::move(Summaries));
}

} // namespace firstuse::exporter
