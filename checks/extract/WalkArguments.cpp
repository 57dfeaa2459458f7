//===- WalkArguments.cpp - What a call's arguments say --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Arguments.h"
#include "checks/extract/BodyWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace firstuse {

void BodyWalker::noteIntrinsic(const Expr &Call, const FunctionDecl &Callee) {
  Body.TestsCpu |=
      Callee.getIdentifier() && Unit.Known.CpuTests.contains(Callee.getName());
  const auto *Target = Callee.getAttr<TargetAttr>();
  StringRef Needs;
  if (unsigned Builtin = Callee.getBuiltinID())
    Needs = Unit.Context.BuiltinInfo.getRequiredFeatures(Builtin);
  else if (Target && Unit.Symbols.isLibrary(Callee))
    Needs = Target->getFeaturesStr();
  if (Needs.empty())
    return;
  if (!llvm::is_contained({"mmx", "sse", "sse2"}, Needs.split(',').first))
    Body.Wide = WideCode::Explicit;
  const auto *Vector = Call.getType()->getAs<VectorType>();
  Body.Rounds |= Vector && Vector->getElementType()->isFloatingType();
}

void BodyWalker::noteArguments(const Expr &Call, const FunctionDecl &Callee,
                               const std::optional<Place> &Object,
                               ArrayRef<const Expr *> Arguments, size_t First) {
  noteIntrinsic(Call, Callee);
  if (Callee.isExternC() &&
      Unit.Known.LibraryOpeners.contains(Unit.Symbols.catalogueName(Callee)))
    Body.PinsLibrary |= pinsLibrary(Arguments, Unit.Context);
  noteKeys(Callee, Object, Arguments, First);
  noteReset(Call, Callee, Object, Arguments);
}

void BodyWalker::noteKeys(const FunctionDecl &Callee,
                          const std::optional<Place> &Object,
                          ArrayRef<const Expr *> Arguments, size_t First) {
  // Of a library's call, only the use of a container has to do with the key.
  auto TakesKey = [&](const Step &Each) {
    if (!Unit.Types.isModelled(Callee))
      return Each.isCall();
    if (!Object || !Unit.Types.of(Object->Type).isCollection())
      return Each.Kind == StepKind::Call && !Unit.Symbols.isStandard(Callee) &&
             !Callee.isDefined() &&
             Unit.Symbols.category(Callee) == Category::Other &&
             Each.Target == Unit.Symbols.function(Callee);
    return (Each.Kind == StepKind::Read || Each.Kind == StepKind::Write) &&
           !Object->Address.empty() &&
           Each.Sources.front().Id == Object->Address.back().Id;
  };
  bool IsFallback = Arguments.size() == 1 && Callee.getIdentifier() &&
                    Unit.Known.FallbackTakers.contains(Callee.getName());
  if (CallKeys Keys = keysOf(Arguments, Unit);
      !IsFallback && (Keys.Name || Keys.Type))
    for (size_t Position = First; Position < Body.Steps.size(); ++Position)
      if (TakesKey(Body.Steps[Position]))
        Steps.setKeys(Position,
                      Body.Where.File ? Keys : CallKeys{0, Keys.Type});
  if (const ParmVarDecl *Key =
          Arguments.empty() ? nullptr : parameterIn(*Arguments.front());
      Key && Key->getFunctionScopeIndex() < 32 && Callee.getIdentifier() &&
      Unit.Known.Finders.contains(Callee.getName()))
    Body.SearchesBy |= 1U << Key->getFunctionScopeIndex();
}

void BodyWalker::noteReset(const Expr &Call, const FunctionDecl &Callee,
                           const std::optional<Place> &Object,
                           ArrayRef<const Expr *> Arguments) {
  const CXXDestructorDecl *End = Object ? destructorOf(Object->Type) : nullptr;
  if (!End || Object->Address.empty())
    return;
  const CXXConstructorDecl *Maker = nullptr;
  auto Empties = [&] {
    bool IsLibrary = Unit.Symbols.isLibrary(Callee);
    if (Arguments.empty() || isa<CXXDefaultArgExpr>(Arguments.front()))
      return IsLibrary &&
             Unit.Known.Emptiers.contains(Unit.Symbols.catalogueName(Callee));
    StringRef Name =
        IsLibrary && Callee.getIdentifier() ? Callee.getName() : "";
    if (Name == "resize")
      return constantOf(*Arguments.front(), Unit.Context) == 0;
    return (Callee.getOverloadedOperator() == OO_Equal || Name == "fill" ||
            Name == "reset") &&
           isEmptyValue(*Arguments.front(), Maker);
  };
  if (Empties())
    Steps
        .add(StepKind::Empty, Call.getExprLoc(), Object->Address,
             Maker && !Unit.Types.isModelled(*Maker) && !Maker->isTrivial()
                 ? Unit.Symbols.function(*Maker)
                 : 0)
        .Optional = Object->IsElement;
}

void BodyWalker::noteMove(const Expr &Call, const FunctionDecl &Callee,
                          const std::optional<Place> &Object,
                          ArrayRef<const Expr *> Arguments,
                          ArrayRef<Place> Given) {
  if (Given.empty())
    return;
  const Place *Emptied = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  if (Constructor ? Constructor->isMoveConstructor()
                  : Method && Method->isMoveAssignmentOperator()) {
    Emptied = &Given.front();
  } else if (Name == "exchange" && !Method && Arguments.size() == 2) {
    Emptied = isStillEmpty(*Arguments.back()) ? &Given.front() : nullptr;
  } else if (Name == "swap" && Object && Member && Arguments.size() == 1) {
    if (isStillEmpty(*Member->getImplicitObjectArgument()))
      Emptied = &Given.front();
    else if (isStillEmpty(*Arguments.front()))
      Emptied = &*Object;
  } else if (Name == "swap" && Given.size() == 2) {
    for (unsigned Side : {0, 1})
      if (isStillEmpty(*Arguments[Side]))
        Emptied = &Given[1 - Side];
  }
  if (Emptied && destructorOf(Emptied->Type) &&
      any_of(Emptied->Address, [](const Source &Each) {
        return Each.Kind == SourceKind::Static ||
               Each.Kind == SourceKind::Local;
      }))
    Steps.add(StepKind::Empty, Call.getExprLoc(), Emptied->Address).Optional =
        Emptied->IsElement;
}

} // namespace firstuse
