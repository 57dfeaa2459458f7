//===- LibraryTouches.cpp - What a library call reads and writes ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Compat.h"
#include "checks/extract/LibraryCall.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace firstuse {

static bool hasProxies(const CXXRecordDecl &Class) {
  const auto *Alias =
      dyn_cast_or_null<TypedefNameDecl>(findMember(Class, "reference"));
  return Alias && Alias->getUnderlyingType()->isRecordType() &&
         findMember(Class, "size");
}

bool LibraryCall::changesObject() const {
  const CXXRecordDecl *Class = Self->Type->getAsCXXRecordDecl();
  bool Indexes = Callee.getOverloadedOperator() == OO_Subscript;
  bool Inserts = Indexes && Class && findMember(*Class, "mapped_type");
  // Whoever gets a stream's buffer may drain it.
  if (Name.ends_with("::rdbuf"))
    return true;
  // We don't follow a proxy for an element, so handing one out counts.
  if (!cast<CXXMethodDecl>(Callee).isConst() && Class &&
      ((Indexes && Callee.getReturnType()->isRecordType()) ||
       hasProxies(*Class)))
    return true;
  return !cast<CXXMethodDecl>(Callee).isConst() &&
         !isa<CXXConversionDecl>(Callee) && (Inserts || !Indexes) &&
         !Unit.Known.Observers.contains(Name);
}

bool LibraryCall::emptiesObject() const {
  if (Arguments.empty())
    return Unit.Known.Emptiers.contains(Name);
  const CXXRecordDecl *Given = Arguments.front().Type->getAsCXXRecordDecl();
  return Callee.getOverloadedOperator() == OO_Equal && Self && Self->Form &&
         (Arguments.front().Type->isNullPtrType() ||
          (Given && Unit.Symbols.catalogueName(*Given) == "std::nullopt_t"));
}

bool LibraryCall::assignsThrough() const {
  if (Callee.getOverloadedOperator() != OO_Equal || !Self)
    return false;
  if (Self->Form.Refers)
    return Unit.Types.of(Self->Form.Elements.front()).isCollection() &&
           !areRelated(Arguments.front().Type, Self->Type);
  return Self->Form.isCollection() &&
         llvm::any_of(Self->Form.Elements,
                      [](QualType Each) { return Each->isReferenceType(); });
}

void LibraryCall::touchObject() {
  // Building an object is no use of it.
  if (!Self || isa<CXXConstructorDecl>(Callee))
    return;
  Steps.touch(Self->Object->Address, changesObject(), Self->Object->Where);
  if (assignsThrough())
    Steps.touch(valueOf(*Self), /*Writes=*/true, Where);
  const CXXRecordDecl *Class = Self->Type->getAsCXXRecordDecl();
  if (Class && !Arguments.empty() && findMember(*Class, "key_type"))
    touchText(*Self);
  // A view's methods look at what it views.
  if (Class && Self->Form.Refers && findMember(*Class, "size"))
    Steps.touch(valueOf(*Self), /*Writes=*/false, Where);
}

/// What is forwarded to the project's own code is touched there, or not.
bool LibraryCall::isPassedOn(const Argument &Given) {
  auto Takes = [&](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType();
    return Type->isReferenceType() &&
           areRelated(Given.Type, Type->getPointeeType());
  };
  const CXXRecordDecl *Class = Given.Type->getAsCXXRecordDecl();
  return !Given.Form.isPointer() &&
         llvm::any_of(
             Unit.Libraries.calleesOf(Callee).Functions,
             [&](const FunctionDecl *Next) {
               const auto *Method = dyn_cast<CXXMethodDecl>(Next);
               return !Unit.Types.isModelled(*Next) &&
                      (llvm::any_of(Next->parameters(), Takes) ||
                       (Method && Class && !isa<CXXConstructorDecl>(Method) &&
                        areRelated(Given.Type, typeOf(*Method->getParent()))));
             });
}

/// A container that has no room for a pointer copies what it points to.
bool LibraryCall::copiesTarget(const Argument &Given) {
  SmallVector<QualType, 2> Filled = outputs();
  if (Built && Unit.Known.Makers.contains(Name))
    Filled = Built->Form.Elements;
  auto MayKeep = [&](QualType Leaf) {
    Shape Form = Unit.Types.of(Leaf);
    if (Form.isPointer())
      return Form.Erases || accepts(Form, Given);
    // A class's own constructor decides.
    return Leaf->isRecordType() &&
           !areRelated(Leaf, Given.Form.Elements.front());
  };
  return !Filled.empty() && llvm::all_of(Filled, [&](QualType Output) {
    return Unit.Types.of(Output).isCollection() &&
           llvm::none_of(Unit.Types.leavesOf(Output), MayKeep);
  });
}

/// Comparing views reads their text, as does making strings of pointers.
void LibraryCall::touchText(Argument &Range) {
  if (Range.Form.Elements.empty() || Range.Form.Callable)
    return;
  auto KeepsNoPointer = [&](QualType Output) {
    return !Unit.Types.holdsPointer(Output) &&
           Unit.Types.of(Output).isCollection();
  };
  for (QualType Leaf : Unit.Types.leavesOf(Range.Form.isCollection()
                                               ? Range.Type
                                               : Range.Form.Elements.front()))
    if (Shape Form = Unit.Types.of(Leaf);
        Form.isPointer() && !Form.Elements.empty() &&
        Form.Elements.front()->isAnyCharacterType() &&
        (Form.Refers || llvm::any_of(outputs(), KeepsNoPointer)))
      Steps.touch(find(Range, Form.Elements.front()), /*Writes=*/false, Where);
}

void LibraryCall::touchArgument(Argument &Given, unsigned Index) {
  // What a device runtime takes back is its own, and no static's.
  bool Observes = Unit.Known.Observers.contains(Name) ||
                  (Unit.Known.DeviceReleasers.contains(Name) &&
                   Unit.Known.isDeviceApi(Name));
  if (Index >= Callee.getNumParams())
    return Steps.touchVariadic(Callee, Given.Type, valueOf(Given), Where);
  QualType Parameter = Callee.getParamDecl(Index)->getType();
  // A reference, as opposed to a view, takes only the address.
  bool Binds = Self && Self->Form.Refers && isa<CXXConstructorDecl>(Callee) &&
               Parameter->isLValueReferenceType() &&
               areRelated(Given.Type, Self->Form.Elements.front());
  if (Given.Object && !Binds && !Unit.Known.Identities.contains(Name)) {
    const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
    bool Forwards = false;
    if (Callee.getPrimaryTemplate() && Pattern && Pattern->getNumParams() > 0) {
      QualType Written =
          Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1))
              ->getType()
              .getNonPackExpansionType();
      Forwards = Written->isRValueReferenceType() &&
                 Written->getPointeeType()->isTemplateTypeParmType();
    }

    bool Writes = !Observes &&
                  !Parameter.getNonReferenceType().isConstant(Unit.Context) &&
                  (!Forwards || Parameter->isRValueReferenceType() ||
                   Unit.Known.Mutators.contains(Name) ||
                   Callee.getOverloadedOperator() == OO_GreaterGreater);
    if (!Forwards || Unit.Known.Mutators.contains(Name) || !isPassedOn(Given))
      Steps.touch(Given.Object->Address, Writes, Given.Object->Where);
    else if (Parameter->isLValueReferenceType())
      Steps.function().Delegates = true;
    if (Writes && Given.Object->Local != Absent && !Given.Form &&
        !Given.Type.isConstQualified())
      Steps.copy(Given.Object->Local, {});
  }
  if (Given.Form.isCollection() && !Observes && (Self || Arguments.size() > 1))
    touchText(Given);
  if (!Given.Form.isPointer() || Given.Form.Callable ||
      Given.Form.Elements.empty())
    return;

  // A standard class keeps a pointer, or passes it on. It reads text and
  // ranges.
  QualType Element = Given.Form.Elements.front();
  bool Standard = Unit.Symbols.isStandard(Callee);
  auto IsOtherEnd = [&](unsigned Other) {
    return Other < Arguments.size() && Unit.Context.hasSameUnqualifiedType(
                                           Arguments[Other].Type, Given.Type);
  };
  bool IsRange =
      !Given.ByReference && (IsOtherEnd(Index - 1) || IsOtherEnd(Index + 1));
  // What keeps no pointers takes one to a number in order to fill it.
  bool Fills = Parameter->isPointerType() && Element->isArithmeticType() &&
               !Parameter->getPointeeType().isConstQualified() && !Observes &&
               !IsRange && !(Self && Self->Form) && !Built;
  bool Mutates = Standard && (Fills || Unit.Known.Mutators.contains(Name));
  if (Standard && !Mutates && !Element->isAnyCharacterType() && !IsRange &&
      !Name.starts_with("std::ranges::") &&
      (isa<CXXMethodDecl>(Callee) || Given.ByReference ||
       Arguments.size() < 2) &&
      !copiesTarget(Given))
    return;
  if (Standard && Callee.getOverloadedOperator() == OO_None)
    touchText(Given);
  Steps.touch(valueOf(Given),
              (Mutates || (!Standard && !Observes)) &&
                  !Element.isConstant(Unit.Context),
              Where);
}

} // namespace firstuse
