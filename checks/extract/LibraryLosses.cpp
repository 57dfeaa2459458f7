//===- LibraryLosses.cpp - Values that a library hides --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Types say where a value goes only if the library copies it. Where it converts
// or keeps one, we say that we have lost it. No finding rests on that, but a
// fix must allow for it.
//
//===----------------------------------------------------------------------===//

#include "checks/extract/LibraryCall.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace firstuse {

/// The library may keep what it is given, and use it at any time.
void LibraryCall::loseArguments() {
  if (Unit.Known.Joiners.contains(Name) || Unit.Known.KeyMakers.contains(Name))
    return;
  Sources Lost;
  if (Self && !Unit.Symbols.isStandard(Callee))
    Lost = addressOf(*Self);
  for (Argument &Given : Arguments) {
    // It fills in the handle of a new thread, which we follow.
    if (&Given == Arguments.begin() && Unit.Known.Spawners.contains(Name) &&
        Callee.isExternC())
      continue;
    append(Lost, valueOf(Given));
    if (Given.Object && Given.Object->Local == Absent)
      append(Lost, Given.Object->Address);
  }
  llvm::erase_if(Lost,
                 [](Source From) { return From.Kind == SourceKind::Constant; });
  Steps.store({UnknownSource}, Lost);
}

/// The types of the objects that the call builds or changes.
SmallVector<QualType, 2> LibraryCall::outputs() const {
  SmallVector<QualType, 2> All;
  if (Built)
    All.push_back(Built->Type);
  if (Self && !isa<CXXDestructorDecl>(Callee) && changesObject())
    All.push_back(Self->Type);
  if (Unit.Known.Mutators.contains(Name))
    for (const Argument &Given : Arguments)
      llvm::append_range(All, Given.Form.Elements);
  return All;
}

/// Whether an output may get a pointer that is no copy of an argument.
bool LibraryCall::converts(QualType Output) const {
  if (!Unit.Types.borrows(Output))
    return false;
  SmallVector<QualType, 2> Copies = Unit.Types.leavesOf(Output);
  Copies.push_back(Output);
  return llvm::any_of(Arguments, [&](const Argument &Given) {
    return (Given.Form || Given.Type->isRecordType()) &&
           llvm::none_of(Copies, [&](QualType Each) {
             return areRelated(Given.Type, Each);
           });
  });
}

/// Whether a container may take over another's memory, and the pointers into
/// it.
bool LibraryCall::changesOwner() const {
  if (isa<CXXConstructorDecl>(Callee) || Arguments.empty())
    return false;
  const Argument &Taker = Self ? *Self : Arguments.front();
  for (auto [Given, Parameter] : llvm::zip(Arguments, Callee.parameters()))
    if (&Given != &Taker && Given.Form.isCollection() &&
        areRelated(Given.Type, Taker.Type) &&
        Parameter->getType()->isReferenceType() &&
        !Parameter->getType()->getPointeeType().isConstQualified())
      return true;
  return false;
}

/// \p Holder may write through what it is made from, out of our sight.
void LibraryCall::loseMutableArguments(const Argument &Holder) {
  for (Argument &Given : Arguments)
    if (Given.Form.isPointer() && !Given.Form.Elements.empty()) {
      if (!Given.Form.Callable && !Given.Form.Elements[0].isConstQualified())
        Steps.store({UnknownSource}, valueOf(Given));
    } else if (Given.ByReference && Given.Object && !Holder.Form.Callable &&
               !Given.Type.isConstQualified() && Given.Type->isRecordType()) {
      Steps.store({UnknownSource}, addressOf(Given));
    }
}

void LibraryCall::noteLosses() {
  const std::optional<Argument> &Made =
      isa<CXXConstructorDecl>(Callee) ? Self : Built;
  bool Hides =
      Made && (Unit.Types.hidesPointers(Made->Type) || callsMethod(*Made));
  if (Hides)
    loseMutableArguments(*Made);
  // So strtol and getopt hand back a pointer into what they are given.
  auto IsIndirect = [](const Argument &Given) {
    return Given.Type->isPointerType() &&
           Given.Type->getPointeeType()->isPointerType() &&
           Given.Value != Sources{constantSource(0)};
  };
  Function &Body = Steps.function();
  Body.LosesPointers |=
      Hides || changesOwner() ||
      (Callee.isExternC() && llvm::any_of(Arguments, IsIndirect)) ||
      llvm::any_of(outputs(),
                   [&](QualType Output) { return converts(Output); });
  auto IsKept = [&](const Argument &Given) {
    return Given.Object && Given.Object->Local == Absent &&
           Unit.Types.borrows(Given.Type);
  };
  Body.UsesBorrowed |=
      llvm::any_of(Arguments, IsKept) ||
      (Self && !isa<CXXDestructorDecl>(Callee) && IsKept(*Self));
}

} // namespace firstuse
