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
  if (Name.ends_with("::extract"))
    return true;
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

/// Whether an object leads to a function or to memory that it does not own.
/// Text does not count, since we follow that.
bool LibraryCall::leadsOn(QualType Type) const {
  Shape Form = Unit.Types.of(Type);
  if (Form.Callable || Unit.Types.hidesPointers(Type))
    return true;
  return llvm::any_of(Form.Elements, [&](QualType Element) {
    return llvm::any_of(Unit.Types.leavesOf(Element), [&](QualType Leaf) {
      Shape Inner = Unit.Types.of(Leaf);
      return Inner.Callable || (Inner.Refers && !Inner.Elements.empty() &&
                                !Inner.Elements.front()->isAnyCharacterType());
    });
  });
}

/// Whether the library does more with such an object than keep it.
bool LibraryCall::delegates() {
  if (Self && !isa<CXXConstructorDecl, CXXDestructorDecl>(Callee) &&
      !Self->Form.isCollection() && leadsOn(Self->Type))
    return true;
  return llvm::any_of(Arguments, [&](const Argument &Given) {
    auto Keeps = [&](QualType Output) {
      return !Unit.Libraries.calleesOf(Callee).CallsPointer &&
             Unit.Types.borrows(Output);
    };
    return leadsOn(Given.Type) && llvm::none_of(outputs(), Keeps);
  });
}

void LibraryCall::noteLosses() {
  const std::optional<Argument> &Made =
      isa<CXXConstructorDecl>(Callee) ? Self : Built;
  bool Hides =
      Made && (Unit.Types.hidesPointers(Made->Type) || callsMethod(*Made));
  if (Hides)
    loseMutableArguments(*Made);
  // We don't follow an element through a node handle.
  if (Self && Self->Form.isCollection() && Unit.Types.hasValues(Self->Type)) {
    if (Name.ends_with("::extract"))
      Steps.store({UnknownSource}, valueOf(*Self));
    for (const Argument &Given : Arguments)
      if (const CXXRecordDecl *Class = Given.Type->getAsCXXRecordDecl();
          Class && Class->getName().contains_insensitive("node_handle"))
        Steps.store(Self->Object->Address, {UnknownSource});
  }
  // So strtol and getopt hand back a pointer into what they are given.
  auto IsIndirect = [](const Argument &Given) {
    return Given.Type->isPointerType() &&
           Given.Type->getPointeeType()->isPointerType() &&
           Given.Value != Sources{constantSource(0)};
  };
  // std::apply passes on the references and pointers in a tuple.
  if (Unit.Libraries.calleesOf(Callee).CallsPointer)
    for (Argument &Given : Arguments)
      if (Given.Form.isCollection() &&
          llvm::any_of(Given.Form.Elements, [](QualType Each) {
            return (Each->isLValueReferenceType() ||
                    Each->isObjectPointerType()) &&
                   !Each->getPointeeType().isConstQualified();
          }))
        Steps.store({UnknownSource}, valueOf(Given));
  Function &Body = Steps.function();
  // What goes in may be lost in the library, so the function keeps its name.
  if (Hides || delegates()) {
    Body.Delegates = true;
    for (Argument &Given : Arguments) {
      Sources Named = Given.Object ? Given.Object->Address : *Given.Value;
      llvm::erase_if(Named, [](Source From) { return !From.namesSymbol(); });
      if (!Named.empty())
        Steps.copy(Steps.newLocal(), Named);
    }
  }
  Body.LosesPointers |=
      Hides || changesOwner() ||
      (Callee.isExternC() && llvm::any_of(Arguments, IsIndirect)) ||
      llvm::any_of(outputs(),
                   [&](QualType Output) { return converts(Output); });
  auto IsKept = [&](const Argument &Given) {
    if (!Given.Object || Given.Object->Local != Absent)
      return false;
    bool IsKeptIterator =
        Given.Form.isPointer() && !destructorOf(Given.Type) &&
        llvm::any_of(Given.Object->Address, [](const Source &From) {
          return From.Kind == SourceKind::Static || From.Field != 0;
        });
    return IsKeptIterator || Unit.Types.borrows(Given.Type);
  };
  Body.UsesBorrowed |=
      llvm::any_of(Arguments, IsKept) ||
      (Self && !isa<CXXDestructorDecl>(Callee) && IsKept(*Self));
}

} // namespace firstuse
