//===- Arguments.cpp - What the arguments of a call say -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Arguments.h"
#include "checks/extract/FlowLayout.h"
#include "checks/model/Serialize.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace firstuse {

/// No literal that is a key has a space.
constexpr const char *TypeMark = "typeid ";

/// Skips casts, temporaries, and the constructors that convert one value.
static const Expr *innermostValue(const Expr *Node) {
  for (;;) {
    Node = Node->IgnoreParenCasts();
    const auto *Made = dyn_cast<CXXConstructExpr>(Node);
    if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Node))
      Node = Bound->getSubExpr();
    else if (Made && Made->getNumArgs() > 0 &&
             !isa<CXXDefaultArgExpr>(Made->getArg(0)) &&
             (Made->getNumArgs() == 1 ||
              isa<CXXDefaultArgExpr>(Made->getArg(1))))
      Node = Made->getArg(0);
    else
      return Node;
  }
}

static std::string keyText(const Expr &Argument, Extraction &Unit,
                           bool FollowsNames) {
  Names &Symbols = Unit.Symbols;
  // By its value, since a template's argument has lost its name.
  if (const Expr *Bare = Argument.IgnoreParenImpCasts();
      Bare->getType()->isEnumeralType())
    if (std::optional<std::uint32_t> Value = constantOf(*Bare, Unit.Context)) {
      const NamedDecl &Enum = *Bare->getType()->getAsTagDecl();
      return Symbols.isLibrary(Enum)
                 ? ""
                 : (Symbols.catalogueName(Enum) + " " + Twine(*Value)).str();
    }
  const Expr *Node = innermostValue(&Argument);
  if (const auto *Text = dyn_cast<StringLiteral>(Node))
    return Text->getBytes().find_first_of(" \n%") == StringRef::npos
               ? Text->getBytes().str()
               : "";
  if (const auto *Type = dyn_cast<CXXTypeidExpr>(Node))
    return Type->isTypeOperand()
               ? TypeMark + Symbols.spell(Type->getTypeOperandSourceInfo()
                                              ->getType()
                                              .getCanonicalType()
                                              .getUnqualifiedType())
               : "";
  // As in `insert({"name", value})` and `typeid(T).name()`.
  if (const auto *Pair = dyn_cast<CXXConstructExpr>(Node);
      Pair && Pair->getNumArgs() == 2)
    return keyText(*Pair->getArg(0), Unit, FollowsNames);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Node);
      Call && Call->getNumArgs() == 0 && Call->getMethodDecl() &&
      Symbols.isStandard(*Call->getMethodDecl()))
    return keyText(*Call->getImplicitObjectArgument(), Unit, FollowsNames);
  const auto *Name = dyn_cast<DeclRefExpr>(Node);
  const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return FollowsNames && Var && !isa<ParmVarDecl>(Var) && Var->getInit() &&
                 Var->getType().isConstant(Var->getASTContext())
             ? keyText(*Var->getInit(), Unit, /*FollowsNames=*/false)
             : "";
}

bool isText(const Expr &Argument) {
  QualType Type = innermostValue(&Argument)->getType();
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    return Class->isInStdNamespace() &&
           Class->getName().starts_with("basic_string");
  const clang::Type *Element = Type->getPointeeOrArrayElementType();
  // Signed and unsigned characters are bytes.
  return Element != Type.getTypePtr() && Element->isAnyCharacterType() &&
         !Element->isSpecificBuiltinType(BuiltinType::SChar) &&
         !Element->isSpecificBuiltinType(BuiltinType::UChar);
}

CallKeys keysOf(ArrayRef<const Expr *> Arguments, Extraction &Unit) {
  CallKeys Keys;
  bool FollowsText = false;
  for (auto [Index, Given] : llvm::enumerate(Arguments)) {
    // In `define("f(int a)", Mode::Fast)`, the enumerator is only an option.
    if (FollowsText && !Keys.Name && Given->getType()->isEnumeralType())
      continue;
    FollowsText |= isa<StringLiteral>(innermostValue(Given));
    std::string Text = keyText(*Given, Unit, /*FollowsNames=*/true);
    std::uint32_t &Key = StringRef(Text).starts_with(TypeMark) ? Keys.Type
                         : Keys.Name                           ? Keys.Other
                                                               : Keys.Name;
    if (Text.empty() || Key)
      continue;
    // Zero is no key, and a DenseMap keeps the highest numbers for itself.
    Key = digestOf(Text) % (1U << 31) + 1;
    if (&Key == &Keys.Other)
      Keys.OtherArgument = Index;
  }
  return Keys;
}

const ParmVarDecl *parameterIn(const Expr &Argument) {
  const auto *Name = dyn_cast<DeclRefExpr>(innermostValue(&Argument));
  return Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
}

bool isEmptyValue(const Expr &Argument, const CXXConstructorDecl *&Maker) {
  const Expr *Node = innermostValue(&Argument);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node)) {
    Maker = Made->getConstructor();
    return Made->getNumArgs() == 0 || isa<CXXDefaultArgExpr>(Made->getArg(0));
  }
  if (const auto *List = dyn_cast<InitListExpr>(Node))
    return (List->getSyntacticForm() ? List->getSyntacticForm() : List)
               ->getNumInits() == 0;
  return Node->getType()->isNullPtrType();
}

static const DeclRefExpr *firstMention(const Stmt *Code, const VarDecl &Local) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code))
    return Name->getDecl() == &Local ? Name : nullptr;
  for (const Stmt *Child : Code->children())
    if (const DeclRefExpr *Name = Child ? firstMention(Child, Local) : nullptr)
      return Name;
  return nullptr;
}

bool isStillEmpty(const Expr &Argument) {
  const CXXConstructorDecl *Maker = nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(Argument.IgnoreParenImpCasts());
  if (!Name)
    return isEmptyValue(Argument, Maker);
  const auto *Local = dyn_cast<VarDecl>(Name->getDecl());
  if (!Local || !Local->isLocalVarDecl() || !Local->hasLocalStorage() ||
      !Local->getInit() || !isEmptyValue(*Local->getInit(), Maker))
    return false;
  const Stmt *Body = cast<Decl>(Local->getDeclContext())->getBody();
  return Body && firstMention(Body, *Local) == Name;
}

bool isFolded(const Expr &Value, const ASTContext &Context) {
  auto Folds = [&](const Stmt *Operand) {
    return isFolded(*cast<Expr>(Operand), Context);
  };
  if (Value.isValueDependent())
    return false;
  if (const auto *Call = dyn_cast<CallExpr>(&Value))
    if (unsigned Builtin = Call->getBuiltinCallee())
      return (Context.BuiltinInfo.isConst(Builtin) ||
              Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(Builtin)) &&
             all_of(Call->arguments(), Folds);
  if (Value.isPRValue() && Value.isEvaluatable(Context))
    return true;
  return Value.isPRValue() &&
         isa<BinaryOperator, UnaryOperator, CastExpr, ParenExpr>(Value) &&
         all_of(Value.children(), Folds);
}

bool pinsLibrary(ArrayRef<const Expr *> Arguments, const ASTContext &Context) {
  constexpr std::uint32_t NoDelete = 0x1000;
  return Arguments.size() > 1 &&
         (constantOf(*Arguments.back(), Context).value_or(0) & NoDelete);
}

} // namespace firstuse
