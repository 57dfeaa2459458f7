//===- Interface.cpp - How a client sees a symbol -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Interface.h"
#include "checks/extract/Visibility.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace firstuse {

static bool isNameable(const Decl &Named) {
  // A public method may call a private one that is virtual.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
  for (const Decl *Scope = &Named; Scope;
       Scope = cast_or_null<Decl>(Scope->getDeclContext())) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    if ((Scope->getAccessUnsafe() == AS_private &&
         !(Scope == Method && Method->isVirtual())) ||
        (Scope != &Named && isa<FunctionDecl>(Scope)) ||
        (Class && Class->isLambda()))
      return false;
  }
  return true;
}

static bool isDetail(const Decl &Named, const Catalogue &Known) {
  for (const DeclContext *Scope = Named.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        Space && Known.DetailNamespaces.contains(Space->getName()))
      return true;
  return Named.getAccess() == AS_protected || Named.getAccess() == AS_private;
}

static CallerNeeds needsOf(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method || Method->isStatic())
    return CallerNeeds::Nothing;
  if (Method->getAccess() != AS_public || Method->getParent()->isAbstract())
    return CallerNeeds::Object;
  if (isa<CXXDestructorDecl>(Method))
    return CallerNeeds::Destruction;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
      Constructor && !Constructor->isCopyOrMoveConstructor())
    return CallerNeeds::Construction;
  return CallerNeeds::Object;
}

static SmallVector<Point, 0>
declarationsInHeaders(Extraction &Unit, const NamedDecl &Definition) {
  SmallVector<Point, 0> All;
  // A class may befriend a function that only the library calls.
  bool IsOperator =
      Definition.getDeclName().getCXXOverloadedOperator() != OO_None;
  for (const Decl *Other = Definition.getPreviousDecl(); Other;
       Other = Other->getPreviousDecl())
    if (std::optional<Point> Where = Unit.Files.point(Other->getLocation());
        Where && !Unit.Facts.isInSource(*Where) &&
        (!Other->getFriendObjectKind() || IsOperator))
      All.push_back(*Where);
  return All;
}

void describeInterface(Extraction &Unit, const FunctionDecl &Definition,
                       Function &Body) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition)) {
    const CXXRecordDecl &Class = *Constructor->getParent();
    Body.Copies = Constructor->isCopyOrMoveConstructor();
    Body.HasConstantSibling = Class.hasConstexprNonCopyMoveConstructor() ||
                              Class.hasTrivialDefaultConstructor();
  }
  // A client can't instantiate a template for a name that one source keeps.
  const FunctionDecl *Pattern = Definition.getTemplateInstantiationPattern();
  bool HasPrivateArgument = Pattern && Pattern->isExternallyVisible() &&
                            !Definition.isExternallyVisible();
  if (!Body.Where.File || HasPrivateArgument || !isNameable(Definition))
    return;
  auto FileOf = [&](const Decl &Written) {
    return Unit.Files.point(Written.getLocation()).value_or(Point()).File;
  };
  forEachTemplateArgument(Definition, [&](const NamedDecl &Argument) {
    const NamedDecl &Written = patternOf(Argument);
    ArgumentHome Home{FileOf(*Written.getCanonicalDecl()), FileOf(Written)};
    if (Argument.getParentFunctionOrMethod())
      Home = {};
    else if (!Home.Declared)
      return;
    if (!llvm::is_contained(Body.ArgumentHomes, Home))
      Body.ArgumentHomes.push_back(Home);
  });
  Body.ClientNeeds = needsOf(Definition);
  Body.IsDetail = isDetail(Definition, Unit.Known);
  if (!Body.Inline)
    Body.Declarations = declarationsInHeaders(Unit, Definition);
}

void describeInterface(Extraction &Unit, const VarDecl &Definition,
                       Static &Facts) {
  if (isNameable(Definition) && !isDetail(Definition, Unit.Known))
    Facts.Declarations = declarationsInHeaders(Unit, Definition);
}

} // namespace firstuse
