//===- LibraryCall.cpp - Steps for a call into a library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/LibraryCall.h"
#include "checks/extract/Compat.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace firstuse {

static bool isSameOrDerived(QualType Type, QualType Wanted) {
  if (Type.isNull() || Wanted.isNull())
    return false;
  if (Type->getCanonicalTypeUnqualified() ==
      Wanted->getCanonicalTypeUnqualified())
    return true;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const CXXRecordDecl *Base = Wanted->getAsCXXRecordDecl();
  return Class && Base && Class->hasDefinition() && Class->isDerivedFrom(Base);
}

LibraryCall::LibraryCall(Extraction &Unit, StepBuilder &Steps,
                         const FunctionDecl &Callee, SourceLocation Where)
    : Unit(Unit), Steps(Steps), Callee(Callee),
      Name(Unit.Symbols.catalogueName(Callee)), Where(Where) {}

LibraryCall::Argument LibraryCall::byReference(const Place &Given) {
  if (Given.Type->isFunctionType() || Given.Type->isArrayType()) {
    QualType Decayed = Unit.Context.getDecayedType(Given.Type);
    return {Decayed, Unit.Types.of(Decayed), Steps.address(Given), Given};
  }
  return {Given.Type, Unit.Types.of(Given.Type), Steps.contents(Given), Given};
}

void LibraryCall::setObject(const Place &Given) { Self = byReference(Given); }

void LibraryCall::addByReference(const Place &Given) {
  Arguments.push_back(byReference(Given));
}

void LibraryCall::addByValue(QualType Type, const Sources &Value) {
  Arguments.push_back({Type, Unit.Types.of(Type), Value, std::nullopt});
}

Sources LibraryCall::finish(QualType Result) {
  touchObject();
  for (auto [Index, Given] : llvm::enumerate(Arguments))
    touchArgument(Given, Index);

  if (Unit.Known.ExitRegistrars.contains(Name) && !Arguments.empty()) {
    Steps.add(Step::Kind::AtExit, Where, asCallable(Arguments.front()));
    return {};
  }
  // The function stands for the slot in which the system keeps the handler.
  if (Unit.Known.SignalHandlers.contains(Name) && !Arguments.empty())
    Steps.add(Step::Kind::Store, Where, asCallable(Arguments.back()),
              Unit.Symbols.function(Callee));
  if (Self && Self->Is.Callable && Callee.getOverloadedOperator() == OO_Call) {
    SmallVector<Sources, 4> Operands{Self->Value};
    for (const Argument &Given : Arguments)
      Operands.push_back(passed(Given));
    return Steps.resultOf(Steps.add(Step::Kind::IndirectCall, Where, Operands));
  }

  const LibraryCallees &Inside = Unit.Libraries.calleesOf(Callee);
  for (const VarDecl *Static : Inside.Statics)
    Steps.touch({{Source::Kind::Address, 0, Unit.Symbols.storage(*Static)}},
                Unit.Symbols.isLibrary(*Static), Where);
  for (const FunctionDecl *Function : Inside.Functions)
    callBack(*Function, /*Virtually=*/false);
  for (const CXXMethodDecl *Method : Inside.VirtualMethods)
    callBack(*Method, /*Virtually=*/true);
  // A library may keep a callable in ways that we don't follow, as pybind11
  // does. Naming it makes it code that can run.
  if (!Unit.Symbols.isStandard(Callee))
    for (const Argument &Given : Arguments)
      if (!Given.Is)
        Steps.copy(Steps.newLocal(), asCallable(Given));
  Sources Returned;
  if (bool Named = Unit.Known.Invokers.contains(Name);
      Named || Inside.CallsPointer)
    Returned = callPointers(Named);
  if (Self && (Inside.DropsShared ||
               (Self->Is.SharedPointer && Unit.Known.Removers.contains(Name))))
    dropShared();
  if (Self && Inside.DropsCallable)
    dropCallables();

  if (!Unit.Types.of(Result))
    return {};
  append(Returned, Self ? methodResult(Result) : functionResult(Result));
  return Returned;
}

void LibraryCall::touchObject() {
  if (!Self)
    return;
  const CXXRecordDecl *Class = Self->Type->getAsCXXRecordDecl();
  bool Indexes = Callee.getOverloadedOperator() == OO_Subscript;
  bool Inserts = Indexes && Class && findMember(*Class, "mapped_type");
  bool Changes = !cast<CXXMethodDecl>(Callee).isConst() &&
                 !isa<CXXConversionDecl>(Callee) && (Inserts || !Indexes) &&
                 !Unit.Known.Observers.contains(Name);
  Steps.touch(Self->Object->Address, Changes, Self->Object->Where);
  if (Changes && Self->Is)
    Steps.store(*Self->Object, gather(Self->Is));
  // A view's methods look at what it views.
  if (Class && Unit.Known.Views.contains(Unit.Symbols.catalogueName(*Class)) &&
      findMember(*Class, "size"))
    Steps.touch(Self->Value, /*Writes=*/false, Where);
}

/// What is forwarded to the project's own code is touched there, or not.
bool LibraryCall::isPassedOn(const Argument &Given) {
  const CXXRecordDecl *Class = Given.Type->getAsCXXRecordDecl();
  bool IsOwn =
      Class ? !Unit.Symbols.isLibrary(*Class) : !Given.Type->isScalarType();
  auto Takes = [&](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType();
    return IsOwn || (Type->isReferenceType() &&
                     isSameOrDerived(Given.Type, Type->getPointeeType()));
  };
  return !Given.Is &&
         llvm::any_of(Unit.Libraries.calleesOf(Callee).Functions,
                      [&](const FunctionDecl *Next) {
                        return (IsOwn || !Unit.Symbols.isLibrary(*Next)) &&
                               llvm::any_of(Next->parameters(), Takes);
                      });
}

void LibraryCall::touchArgument(const Argument &Given, unsigned Index) {
  bool Observes = Unit.Known.Observers.contains(Name);
  if (Given.Object) {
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
    QualType Parameter = Index < Callee.getNumParams()
                             ? Callee.getParamDecl(Index)->getType()
                             : QualType();
    if (!Forwards || !isPassedOn(Given))
      Steps.touch(
          Given.Object->Address,
          !Parameter.isNull() && !Observes &&
              !Parameter.getNonReferenceType().isConstant(Unit.Context) &&
              (!Forwards || Parameter->isRValueReferenceType()),
          Given.Object->Where);
  }
  if (!Given.Is.points() || Given.Is.Callable || Given.Is.Element.isNull())
    return;
  // A standard class keeps a pointer, or passes it on. It reads text and
  // ranges.
  bool Standard = Unit.Symbols.isStandard(Callee);
  bool IsRange = Arguments.size() >= 2 &&
                 isSameOrDerived(Arguments[Arguments.size() - 1].Type,
                                 Arguments[Arguments.size() - 2].Type);
  bool Mutates = Standard && Unit.Known.Mutators.contains(Name);
  if (Standard && !Mutates && !Given.Is.Element->isAnyCharacterType() &&
      !(IsRange && !Given.Object) &&
      (isa<CXXMethodDecl>(Callee) || Given.Object || Arguments.size() < 2))
    return;
  Steps.touch(
      Given.Value,
      (Mutates || (!Standard && !Observes && Index < Callee.getNumParams())) &&
          !Given.Is.Element.isConstant(Unit.Context),
      Where);
}

/// The argument as a function with the same parameter would get it.
Sources LibraryCall::passed(const Argument &Given) {
  return Given.Object ? Steps.address(*Given.Object) : Given.Value;
}

Sources LibraryCall::asCallable(const Argument &Given) {
  const CXXRecordDecl *Class = Given.Type->getAsCXXRecordDecl();
  if (Given.Is || !Class || !Class->hasDefinition() ||
      Unit.Symbols.isLibrary(*Class))
    return Given.Value;
  Sources Operators;
  for (const NamedDecl *Found : Class->getDefinition()->lookup(
           Unit.Context.DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Found))
      for (const FunctionDecl *Instance : Generic->specializations())
        append(Operators, Steps.functionValue(*Instance));
    else if (const auto *Operator = dyn_cast<FunctionDecl>(Found))
      append(Operators, Steps.functionValue(*Operator));
  }
  if (!Operators.empty() && destructorOf(Given.Type))
    Operators.push_back(
        {Source::Kind::Object, 0, Unit.Symbols.dynamicClass(*Class)});
  return Operators;
}

/// All the values that go in, as an object of this shape would keep them.
Sources LibraryCall::gather(const Shape &Into) {
  Sources All;
  for (const Argument &Given : Arguments) {
    // A key that is copied into a string is not kept.
    if (Into.Is == Shape::Kind::Bag && Given.Object &&
        Given.Object->Type->isArrayType())
      continue;
    if (Into.points() && !Into.Callable && Given.Object && !Given.Is.points())
      append(All, Steps.address(*Given.Object));
    Sources Value = asCallable(Given);
    if (Given.Is.Is != Shape::Kind::Bag || Into.Is == Shape::Kind::Bag)
      append(All, Steps.convert(Value, Given.Is, Into));
  }
  return All;
}

/// The elements of the object and of any range among the arguments.
Sources LibraryCall::elements(const Shape &As) {
  Sources All;
  auto Add = [&](const Argument &Given) {
    if (Given.Is.Callable)
      return;
    if (Given.Object && !Given.Is.points() && (&Given == &*Self || !Self))
      append(All, Given.Object->Address);
    append(All, Given.Is.holds() && !As.holds() ? Steps.unhold(Given.Value)
                                                : Given.Value);
  };
  if (Self)
    Add(*Self);
  else
    llvm::for_each(Arguments, Add);
  return All;
}

/// We don't follow values through the library, so types say which goes where.
Sources LibraryCall::argumentFor(QualType Parameter) {
  Shape Wanted = Unit.Types.of(Parameter);
  if (!Wanted)
    return {};
  QualType Object = Parameter.getNonReferenceType();
  Shape Inner = Unit.Types.of(Object);
  Sources Matching;
  bool Matched = false;
  for (const Argument &Given : Arguments) {
    if (Parameter->isReferenceType() && isSameOrDerived(Given.Type, Object)) {
      append(Matching, Given.Object ? passed(Given) : Steps.hold(Given.Value));
    } else if (Inner.Callable ||
               (Inner.points() && Given.Is.points() &&
                isSameOrDerived(Given.Is.Element, Inner.Element))) {
      append(Matching, Steps.convert(asCallable(Given), Given.Is, Wanted));
    } else if (Inner && isSameOrDerived(Given.Type, Object)) {
      append(Matching, Given.Value);
    } else {
      continue;
    }
    Matched = true;
  }
  // What a constructor gets comes from the arguments, or is another element.
  return Matched || (!Self && isa<CXXConstructorDecl>(Callee))
             ? Matching
             : elements(Wanted);
}

void LibraryCall::callBack(const FunctionDecl &Function, bool Virtually) {
  SmallVector<Sources, 4> Operands(1);
  if (Virtually || !Unit.Symbols.isLibrary(Function)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    if (isa<CXXConstructorDecl>(Function))
      Operands[0] = Steps.objectOf(typeOf(*Method->getParent()));
    else if (isa<CXXDestructorDecl>(Function))
      Operands[0] = elements({Shape::Kind::Pointer, false, false, {}});
    else if (Method && Method->isInstance())
      Operands[0] = argumentFor(
          Unit.Context.getLValueReferenceType(typeOf(*Method->getParent())));
    for (const ParmVarDecl *Parameter : Function.parameters())
      Operands.push_back(argumentFor(Parameter->getType()));
  }
  if (Virtually)
    Steps.add(Step::Kind::VirtualCall, Where, Operands,
              Unit.Symbols.virtualSlot(cast<CXXMethodDecl>(Function)));
  else
    Steps.add(Step::Kind::Call, Where, Operands,
              Unit.Symbols.function(Function));
}

/// \p Named says that the catalogue, and not the body, tells of the call.
Sources LibraryCall::callPointers(bool Named) {
  Shape Pointer{Shape::Kind::Pointer, true, false, {}};
  SmallVector<Sources, 4> Operands(1);
  for (const Argument &Given : Arguments) {
    Sources Functions =
        Named || Given.Is.Callable ? asCallable(Given) : Sources();
    if (Operands[0].empty() && !Functions.empty() &&
        (Given.Is.Callable || !Given.Is))
      Operands[0] = Functions;
    else if (!Operands[0].empty())
      Operands.push_back(Given.Is ? Given.Value : passed(Given));
  }
  // A deleter or a comparison that the object keeps.
  if (Operands[0].empty() && Self)
    Operands[0] = Steps.convert(Self->Value, Self->Is, Pointer);
  if (Operands.size() == 1)
    Operands.append(2, elements(Pointer));
  Step &Call = Steps.add(Step::Kind::IndirectCall, Where, Operands);
  Call.Optional = Operands[0].empty() && Unit.Symbols.isStandard(Callee);
  return Steps.resultOf(Call);
}

void LibraryCall::dropShared() {
  Shape Pointer{Shape::Kind::Pointer, false, false, {}};
  Sources Owned = Steps.convert(Self->Value, Self->Is, Pointer);
  if (!Owned.empty())
    Steps.add(Step::Kind::IndirectCall, Where, {Owned, Owned}).Optional = true;
}

void LibraryCall::dropCallables() {
  Shape Pointer{Shape::Kind::Pointer, false, false, {}};
  Sources Held = Steps.convert(Self->Value, Self->Is, Pointer);
  if (!Held.empty())
    Steps.add(Step::Kind::VirtualCall, Where, Held, Unit.Symbols.disposalSlot())
        .Optional = true;
}

Sources LibraryCall::methodResult(QualType Result) {
  if (Result->isReferenceType() &&
      isSameOrDerived(Self->Type, Result->getPointeeType()))
    return Steps.address(*Self->Object);
  Shape Wanted = Unit.Types.of(Result);
  if (Self->Is.points())
    return Result->isReferenceType()
               ? Self->Value
               : Steps.convert(Self->Value, Self->Is, Wanted);
  // An atomic or an optional gives out what it holds, and not its own storage.
  if (Self->Is && !Wanted.holds() && !Result->isReferenceType())
    return Steps.unhold(Self->Value);
  Sources Storage = Self->Object->Address;
  if (Wanted.holds())
    append(Storage, Self->Value);
  return Wanted.Is == Shape::Kind::Bag ? Steps.hold(Storage) : Storage;
}

Sources LibraryCall::functionResult(QualType Result) {
  Shape Wanted = Unit.Types.of(Result);
  if (Unit.Known.SymbolLookups.contains(Name))
    return Arguments.size() > 1 ? Arguments[1].Value : Sources();
  if (Result->isReferenceType()) {
    Sources Chosen;
    for (const Argument &Given : Arguments)
      if (Given.Object && isSameOrDerived(Given.Type, Wanted.Element))
        append(Chosen, passed(Given));
    return Chosen.empty() && !Arguments.empty() ? passed(Arguments[0]) : Chosen;
  }
  StringRef Own = Callee.getIdentifier() ? Callee.getName() : "";
  if (Wanted.points() && !Wanted.Callable && !Wanted.Element.isNull() &&
      (Own.starts_with("make_") || Own.starts_with("allocate_")) &&
      !Own.ends_with("iterator")) {
    Sources Made = Wanted.holds() ? Steps.hold(gather(Wanted))
                                  : Steps.objectOf(Wanted.Element);
    // A shared pointer remembers how to destroy what it was made with.
    if (const CXXDestructorDecl *Destructor = destructorOf(Wanted.Element);
        Destructor && Wanted.SharedPointer &&
        !Unit.Symbols.isLibrary(*Destructor))
      append(Made, Steps.functionValue(*Destructor));
    return Made;
  }
  if (isa<CXXConstructorDecl>(Callee) || !Wanted.points() || Wanted.Callable)
    return gather(Wanted);
  // A search or a cast returns a place in what it is given first. A copy
  // returns one in what it is given last, and nobody writes through that.
  if (Arguments.empty() || Own.ends_with("dup"))
    return {};
  const Argument &First = Arguments.front();
  return First.Is.points() || !First.Object ? First.Value : passed(First);
}

} // namespace firstuse
