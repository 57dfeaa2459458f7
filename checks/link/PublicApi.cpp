//===- PublicApi.cpp - What a client can name -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/PublicApi.h"
#include "checks/link/Binding.h"

using namespace llvm;

namespace firstuse {

bool PublicApi::isInPublicHeader(FileIndex File, Point Where) {
  if (!Where.File || Whole.isInSource(File, Where))
    return false;
  auto [Entry, IsNew] = Headers.try_emplace({Whole.isOpen(File), Where.File});
  if (IsNew)
    Entry->second = IsPublicHeader(File, Whole.locate(Where).File);
  return Entry->second;
}

Point PublicApi::declarationOf(const Routine &Code) {
  for (Point Where : Code.Body->Declarations)
    if (isInPublicHeader(Code.File, Where))
      return Where;
  return isInPublicHeader(Code.File, Code.Body->Where) ? Code.Body->Where
                                                       : Point();
}

Point PublicApi::declarationOf(const Variable &Var) {
  for (Point Where : Var.Facts->Declarations)
    if (isInPublicHeader(Var.File, Where))
      return Where;
  return {};
}

/// Whether a client's linker can find it in a library of this build.
bool PublicApi::isExported(SymbolId Id, FileIndex File, bool IsHidden) const {
  const Symbol &Own = Whole.symbol(Id);
  const Binding &Links = Whole.binding();
  return !Own.Internal && Whole.isOpen(File) &&
         (Whole.layout().isArchiveMember(File) ||
          any_of(Whole.layout().binariesOf(File).set_bits(),
                 [&](unsigned Binary) {
                   return Links.is(Binary, UnitKind::Unknown) ||
                          (!Links.is(Binary, UnitKind::Program) && !IsHidden &&
                           !Links.scriptHides(Binary, Own.Key));
                 }));
}

bool PublicApi::isPublic(const Routine &Code) {
  const Function &Body = *Code.Body;
  return Body.Role == FunctionRole::Ordinary &&
         Body.ClientNeeds != CallerNeeds::Access && declarationOf(Code).File &&
         (isInPublicHeader(Code.File, Body.Where) ||
          isExported(Code.Id, Code.File, Body.Hidden));
}

bool PublicApi::hasPublicArguments(const Routine &Code) {
  return all_of(Code.Body->ArgumentHomes, [&](ArgumentHome Home) {
    return isInPublicHeader(Code.File, {Home.Declared}) ||
           isInPublicHeader(Code.File, {Home.Defined});
  });
}

bool PublicApi::isPublic(const Variable &Var) {
  return declarationOf(Var).File &&
         isExported(Var.Id, Var.File, Var.Facts->Hidden);
}

bool PublicApi::needsStaticLink(const Variable &Var) {
  return !Var.Facts->isLazy() && !Whole.layout().isArchiveMember(Var.File) &&
         !isInPublicHeader(Var.File, Var.Facts->Where) &&
         any_of(Whole.layout().binariesOf(Var.File).set_bits(),
                [&](unsigned Binary) {
                  return Whole.binding().is(Binary, UnitKind::SharedLibrary) ||
                         Whole.binding().is(Binary, UnitKind::Module);
                });
}

} // namespace firstuse
