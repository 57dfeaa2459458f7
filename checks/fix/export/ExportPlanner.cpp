//===- ExportPlanner.cpp - Role one copy of duplicated state -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/ExportPlanner.h"
#include "checks/fix/export/Outliner.h"
#include "checks/fix/export/UnbuiltUsers.h"

using namespace firstuse::accessor;
using llvm::ArrayRef;

namespace firstuse::exporter {
namespace {

class ExportPlanner : public Planner {
public:
  ExportPlanner(UsesFrontend &Front, SourceSet &Sources, Advisor &Advice,
                std::vector<const Summary *> Summaries)
      : Front(Front), Sources(Sources), Advice(Advice),
        Summaries(std::move(Summaries)), Accessors(Front, Sources, Advice) {}

  bool handles(const Finding &Fault) const override {
    return Fault.asksFor<SharedAccessorFix, ExportInPlaceFix>() ||
           Accessors.handles(Fault);
  }
  llvm::Error plan(ArrayRef<Finding *> Findings) override;
  std::vector<Edit> edits(ArrayRef<const Finding *> Findings) override;

private:
  std::optional<Refusal> mayEdit(const Location &Where) {
    return Front.mayEdit(Entity(), Where, EditKind::Declaration);
  }
  bool hasStrayUser(const Move &Order, const std::string &Header,
                    const Summary &Home);
  std::optional<Refusal> prepare(const Finding &Fault);
  bool needsAccessor(const Finding *Fault) const {
    return Accessors.handles(*Fault) ||
           (Accessors.moves(Fault->Variable) && !InPlace.count(Fault));
  }
  std::vector<Edit> accessorEdits(ArrayRef<const Finding *> Findings);
  std::optional<Refusal> apply(const Finding &Fault, Outliner &Out);

  UsesFrontend &Front;
  SourceSet &Sources;
  Advisor &Advice;
  std::vector<const Summary *> Summaries;
  AccessorPlanner Accessors;
  std::map<VariableKey, Move> Moves;
  /// The findings whose declarations are exported where they are.
  std::map<const Finding *, ExportInPlaceFix> InPlace;
};

} // namespace

/// Whether skipped code may use the state in a process that lacks \p Home.
bool ExportPlanner::hasStrayUser(const Move &Order, const std::string &Header,
                                 const Summary &Home) {
  FileIndex HomeFile = llvm::find(Summaries, &Home) - Summaries.begin();
  std::vector<llvm::StringRef> Strangers;
  for (auto [File, Facts] : llvm::enumerate(Summaries))
    if (llvm::StringRef Path = Facts->Files.front();
        !Advice.shareProcess(File, HomeFile) && Path != Home.Files.front() &&
        Sources.contains(Path) && Sources.includes(Path, Header))
      Strangers.push_back(Path);
  return !Strangers.empty() &&
         (Order.CanStay ||
          !usersAmong(Strangers, Order.Name, Header, Sources).empty());
}

/// Gathers what the summaries say of the variable, and asks for permission.
std::optional<Refusal> ExportPlanner::prepare(const Finding &Fault) {
  const auto &Fix = std::get<SharedAccessorFix>(Fault.Fix);
  Move &Order = Moves[Fault.Variable];
  std::map<llvm::StringRef, Move::Candidate> Readers;
  for (const Summary *File : Summaries)
    for (const Static &Next : llvm::make_pointee_range(File->Statics)) {
      if (Next.isLibrary() || Next.Where.Offset != Fault.Where.Offset ||
          Next.Spelling != Fault.Variable.Name ||
          File->path(Next.Where) != Fault.Where.File)
        continue;
      if (!Order.Facts)
        for (Point Where : Next.Shared.LocalTypes)
          Order.LocalTypes.push_back({File->path(Where), Where.Offset});
      Order.Facts = &Next.Shared;
      Order.Name =
          File->symbol(Next.Shared.Function ? Next.Shared.Function : Next.Name)
              .Name;
      for (Point Where : Next.Shared.Declarations)
        Order.Declarations.insert({File->path(Where), Where.Offset});
      Readers.insert({File->Files.front(), {File, &Next.Shared}});
    }
  Order.Export = Fix.ExportMacro;
  for (const Location &Where :
       llvm::concat<const Location>(Order.Declarations, Order.LocalTypes))
    if (std::optional<Refusal> Denied = mayEdit(Where))
      return Denied;
  std::optional<Refusal> Denied;
  Order.MayStayInline = Fix.MayStayInline;
  Order.MustBeHidden = Fix.MustBeHidden;
  // A cure in the header suits every build. It gives way only to the header's
  // own source, since another may belong to one client or one configuration.
  Order.CanStay = Fix.MayStayInline || !Fix.Fallback.empty();
  std::vector<llvm::StringRef> Unbuilt =
      Sources.unbuiltIncluders(Fault.Where.File);
  if (!Order.CanStay)
    Unbuilt = usersAmong(Unbuilt, Order.Name, Fault.Where.File, Sources);
  for (const std::string &Home : Fix.Homes) {
    Denied = mayEdit({Home, 0});
    bool IsOwn = isOwnSource(*Readers.at(Home).File, Fault.Where.File, Sources);
    if (!Denied &&
        ((Order.CanStay && !IsOwn) ||
         hasStrayUser(Order, Fault.Where.File, *Readers.at(Home).File) ||
         !areLinkedWith(Unbuilt, *Readers.at(Home).File, Sources)))
      Denied = refuse(Obstacle::OptionalHome, std::nullopt);
    if (!Denied)
      Order.Homes.push_back(Readers.at(Home));
  }
  if (Denied && Order.Homes.empty() && !Fix.MayStayInline)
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
  for (const Location &Target : Fix.Declarations) {
    if (std::optional<Refusal> Denied = mayEdit(Target))
      return Denied;
    if (auto Refused = Out.exportInPlace(Target, Fix.ExportMacro))
      return Refused;
  }
  return std::nullopt;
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
