//===- MoveOrders.cpp - What may move, and where to -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/MoveOrders.h"
#include "checks/fix/export/UnbuiltUsers.h"

using namespace firstuse::accessor;

namespace firstuse::exporter {

/// Whether skipped code may use the state in a process that lacks \p Home.
bool MoveOrders::hasStrayUser(const Move &Order, const std::string &Header,
                              const Summary &Home) {
  FileIndex HomeFile = llvm::find(Summaries, &Home) - Summaries.begin();
  std::vector<llvm::StringRef> Strangers;
  for (auto [File, Facts] : llvm::enumerate(Summaries))
    if (llvm::StringRef Path = Facts->source();
        !Advice.shareProcess(File, HomeFile) && Path != Home.source() &&
        Sources.contains(Path) && Sources.includes(Path, Header))
      Strangers.push_back(Path);
  return !Strangers.empty() &&
         (Order.CanStay ||
          !usersAmong(Strangers, Order.Name, Header, Sources).empty());
}

std::optional<Refusal> MoveOrders::prepare(const Finding &Fault, Move &Order) {
  const SingleCopy &Fix = *singleCopyOf(Fault.Fix);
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
      Readers.insert({File->source(), {File, &Next.Shared}});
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
    const Summary &File = *Readers.at(Home).File;
    bool IsOwn = isOwnSource(File, Fault.Where.File, Sources);
    if (!Denied &&
        ((Order.CanStay && !IsOwn) ||
         hasStrayUser(Order, Fault.Where.File, File) ||
         !areLinkedWith(Fault.hasSmallerCure()
                            ? usersAmong(Unbuilt, Order.Name, Fault.Where.File,
                                         Sources, &File)
                            : Unbuilt,
                        File, Sources)))
      Denied = refuse(Obstacle::OptionalHome, std::nullopt);
    if (!Denied)
      Order.Homes.push_back(Readers.at(Home));
  }
  if (Denied && Order.Homes.empty() && !Fix.MayStayInline)
    return Denied;
  return std::nullopt;
}

} // namespace firstuse::exporter
