//===- DlopenCalls.cpp - The load terms of calls --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/DlopenWalker.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace firstuse {
namespace {

enum class StringAction : std::uint8_t {
  Unknown,
  /// The arguments from From on: the first, any one, or all end to end.
  Copy,
  Choose,
  Join,
  JoinPath,
  /// The arguments from From on, as elements of a list.
  Append,
  Prepend,
  /// Argument From is a pattern.
  Printf,
  Format,
  IsEmpty,
  Clear,
};

/// What a library's function does with strings. An object is argument 0.
struct StringEffect {
  StringAction Kind = StringAction::Unknown;
  unsigned From = 0;
  /// The argument that takes the result too.
  std::optional<unsigned> Into = std::nullopt;
};

StringEffect effectOf(StringRef Name) {
  struct Row {
    llvm::StringLiteral Names;
    StringEffect Effect;
  };
  static constexpr std::array<Row, 18> Table{{
      {" c_str data str string wstring native generic_string u8string get value"
       " begin cbegin end cend front at operator* operator-> operator[] "
       "operator++"
       " has_value size length release lexically_normal absolute canonical"
       " weakly_canonical move forward strdup strndup _strdup to_array"
       " reserve __builtin_expect toStdString operator\"\"s operator\"\"sv ",
       {StringAction::Copy}},
      {" realpath ", {StringAction::Copy, 0, 1}},
      {" glob ", {StringAction::Copy, 0, 3}},
      {" assign reset strcpy strncpy strlcpy stpcpy memcpy wcscpy wcsncpy ",
       {StringAction::Copy, 1, 0}},
      {" value_or ", {StringAction::Choose}},
      {" operator+ StrCat ", {StringAction::Join}},
      {" operator+= operator<< append concat strcat strncat strlcat wcscat"
       " StrAppend ",
       {StringAction::Join, 0, 0}},
      {" operator/ ", {StringAction::JoinPath}},
      {" operator/= ", {StringAction::JoinPath, 0, 0}},
      {" push_back emplace_back insert emplace ", {StringAction::Append, 0, 0}},
      {" push_front emplace_front ", {StringAction::Prepend, 0, 0}},
      {" sprintf asprintf wsprintfA wsprintfW ", {StringAction::Printf, 1, 0}},
      {" snprintf swprintf _snprintf sprintf_s ", {StringAction::Printf, 2, 0}},
      {" __snprintf_chk ", {StringAction::Printf, 4, 0}},
      {" StrFormat ", {StringAction::Printf}},
      {" format ", {StringAction::Format}},
      {" empty ", {StringAction::IsEmpty}},
      {" clear ", {StringAction::Clear, 0, 0}},
  }};
  if (Name != "__builtin_expect")
    Name.consume_front("__builtin_");
  std::string Word = (" " + Name + " ").str();
  for (const Row &Next : Table)
    if (Next.Names.contains(Word))
      return Next.Effect;
  return {};
}

void findLiterals(const Stmt *Code,
                  SmallVectorImpl<const clang::StringLiteral *> &Found) {
  if (const auto *Written = dyn_cast_or_null<clang::StringLiteral>(Code))
    Found.push_back(Written);
  else if (Code)
    for (const Stmt *Child : Code->children())
      findLiterals(Child, Found);
}

const FunctionDecl *callOperatorOf(const Expr &Argument) {
  const CXXRecordDecl *Class = Argument.getType()->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda())
    return nullptr;
  const FunctionTemplateDecl *Generic = Class->getDependentLambdaCallOperator();
  if (!Generic)
    return Class->getLambdaCallOperator();
  return Generic->specializations().empty() ? nullptr : *Generic->spec_begin();
}

/// The constructor that make_unique or make_shared calls, going by its arity.
const FunctionDecl *constructorOf(const FunctionDecl &Maker, unsigned Count) {
  const TemplateArgumentList *Arguments = Maker.getTemplateSpecializationArgs();
  if (!Arguments || (*Arguments)[0].getKind() != TemplateArgument::Type)
    return nullptr;
  const CXXRecordDecl *Class =
      (*Arguments)[0].getAsType()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    for (const CXXConstructorDecl *Next : Class->getDefinition()->ctors())
      if (!Next->isCopyOrMoveConstructor() && Next->getNumParams() >= Count &&
          Next->getMinRequiredArguments() <= Count)
        return Next;
  return nullptr;
}

} // namespace

TermIndex DlopenWalker::addCall(DlopenCallKind Form, const FunctionDecl *Callee,
                                SourceLocation Where,
                                std::vector<TermIndex> Arguments) {
  std::optional<Point> Written = Unit.Files.point(Where);
  if (!Written)
    return Absent;
  Made.Calls.push_back({Form, Callee ? Unit.Symbols.function(*Callee) : 0,
                        *Written, std::move(Arguments), guard(),
                        EndlessAt == Enclosing.size()});
  if (Form == DlopenCallKind::Open)
    Made.Calls.back().MacroPlaces = Unit.Files.macroPlaces(Where);
  return add({Kind::Result, {}, static_cast<unsigned>(Made.Calls.size() - 1)});
}

TermIndex DlopenWalker::loaderCall(const CallExpr &Call, Loader Function) {
  const Expr *Name = Call.getArg(Function.Name);
  TermIndex Given = value(Name);
  if (Function.Kind != LoaderKind::Search) {
    TermIndex Handle = addCall(
        Function.Kind == LoaderKind::Open ? DlopenCallKind::Open
                                          : DlopenCallKind::Probe,
        Call.getDirectCallee(), loaderLocation(Call),
        {Given, Function.Flags ? flags(Call.getArg(*Function.Flags)) : Absent});
    // GetModuleHandleEx leaves the handle in its last argument.
    if (Function.Kind == LoaderKind::Probe && Function.Name > 0)
      write(variableOf(Call.getArg(Call.getNumArgs() - 1)), Handle);
    return Handle;
  }
  SmallVector<const clang::StringLiteral *> Words;
  const Decl *Callback = Call.getArg(0)->getReferencedDeclOfCallee();
  findLiterals(Callback && Callback->hasBody() ? Callback->getBody()
                                               : Call.getArg(0),
               Words);
  std::vector<TermIndex> Hints{Given};
  for (const clang::StringLiteral *Word : Words)
    Hints.push_back(literal(*Word));
  Search = add({Kind::Search, Hints});
  if (const ValueDecl *Data = variableOf(Name);
      Data && !Data->getType().isConstant(Unit.Context))
    write(Data, either(Given, Search));
  return Search;
}

TermIndex DlopenWalker::projectCall(const FunctionDecl &Callee,
                                    ArrayRef<const Expr *> Arguments,
                                    SourceLocation Where) {
  std::vector<TermIndex> Given;
  SmallVector<unsigned> Outputs;
  bool Matters = IsLoading || isFollowed(Callee.getReturnType());
  for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
    Given.push_back(value(Argument));
    Matters |=
        Given.back() != Absent && Shared.carriesText(Argument->getType());
    if (Position >= Callee.getNumParams())
      continue;
    QualType Target =
        Callee.getParamDecl(Position)->getType()->getPointeeType();
    if (!Target.isNull() && !Target.isConstQualified() &&
        !Callee.getParamDecl(Position)->getType()->isRValueReferenceType() &&
        (Target->isAnyCharacterType() || Target->isPointerType() ||
         (Shared.carriesText(Target) &&
          Unit.Files.isLibrary(Target->getAsRecordDecl()
                                   ? Target->getAsRecordDecl()->getLocation()
                                   : SourceLocation()))))
      Outputs.push_back(Position);
  }
  if (!Matters)
    return Absent;
  // What takes a size is an allocator.
  WantsConditions |=
      Callee.getReturnType()->isVoidPointerType() && !Callee.isDefined() &&
      llvm::none_of(Callee.parameters(), [&](const ParmVarDecl *Next) {
        return Unit.Context.hasSameUnqualifiedType(Next->getType(),
                                                   Unit.Context.getSizeType());
      });
  for (auto [Argument, Term] : llvm::zip(Arguments, Given))
    if (Argument->getType()->isSpecificBuiltinType(BuiltinType::Int))
      Term = flags(Argument);
  TermIndex Result = addCall(DlopenCallKind::Ordinary, &Callee, Where, Given);
  if (Result != Absent)
    for (unsigned Position : Outputs)
      if (const ValueDecl *Variable = variableOf(Arguments[Position]))
        write(
            Variable,
            either(
                Given[Position],
                add({Kind::Result, {}, Made.Terms[Result].Id, Position + 1})));
  return Result;
}

TermIndex DlopenWalker::pointerCall(ArrayRef<const Expr *> Arguments,
                                    SourceLocation Where) {
  std::vector<TermIndex> Given;
  bool HasText = false;
  for (const Expr *Argument : Arguments) {
    QualType Type = Argument->getType();
    Given.push_back(value(Argument));
    HasText |= Given.back() != Absent && Shared.carriesText(Type);
    if (Type->isSpecificBuiltinType(BuiltinType::Int))
      Given.back() = flags(Argument);
  }
  return HasText ? addCall(DlopenCallKind::Ordinary, nullptr, Where, Given)
                 : Absent;
}

TermIndex DlopenWalker::libraryCall(const FunctionDecl &Callee,
                                    ArrayRef<const Expr *> Arguments,
                                    SourceLocation Where) {
  SmallVector<TermIndex> Given;
  for (const Expr *Argument : Arguments)
    Given.push_back(value(Argument));
  if (llvm::all_of(Given, [](TermIndex Term) { return Term == Absent; }))
    return Absent;
  if (Unit.Symbols.category(Callee) == Category::ReadsEnvironment)
    return Callee.getName() == "getcwd" ? Absent
                                        : make(Kind::Environment, Given[0]);
  // An algorithm gives each element of a range to its callback.
  if (const FunctionDecl *Callback = callOperatorOf(*Arguments.back());
      Callback && Given[0] != Absent)
    return addCall(DlopenCallKind::Ordinary, Callback, Where, {Given[0]});
  if (isa<CXXConversionDecl>(Callee))
    return Given[0];

  StringEffect Effect = effectOf(Callee.getNameAsString());
  if (Effect.From >= Given.size())
    return Absent;
  ArrayRef<TermIndex> Operands = ArrayRef(Given).drop_front(Effect.From);
  TermIndex Result = Absent;
  switch (Effect.Kind) {
  case StringAction::Unknown:
    // Such as getline, which may put anything into a string.
    for (auto [Argument, Term] : llvm::zip(Arguments, Given))
      if (Term != Absent && Argument->isLValue() &&
          !Argument->getType().isConstQualified())
        write(variableOf(Argument), either(Term, Absent));
    return Absent;
  case StringAction::IsEmpty:
    return IsLoading ? negation(Given[0]) : Absent;
  case StringAction::Clear:
    Result = text("", Where);
    break;
  case StringAction::Copy:
    Result = Operands[0];
    break;
  case StringAction::Choose:
    Result = make(Kind::Choice, Operands);
    break;
  case StringAction::Join:
    // The last argument of strncat is a length.
    Result = make(Kind::Join, Operands.size() == 3 &&
                                      Arguments[2]->getType()->isIntegerType()
                                  ? Operands.drop_back()
                                  : Operands);
    break;
  case StringAction::JoinPath:
    Result = make(Kind::Join, {Given[0], text("/", Where), Given.back()});
    break;
  case StringAction::Append:
  case StringAction::Prepend: {
    if (Arguments.size() < 2)
      return Absent;
    const RecordDecl *Object = Arguments[0]->getType()->getAsRecordDecl();
    bool IsString = Object && Object->getName() == "basic_string";
    const auto *Position = dyn_cast<CXXMemberCallExpr>(
        Arguments[1]->IgnoreUnlessSpelledInSource());
    const FunctionDecl *Iterator =
        Position ? Position->getDirectCallee() : nullptr;
    bool AtFront =
        Effect.Kind == StringAction::Prepend ||
        (Iterator && Iterator->getNameAsString() == "begin") ||
        (IsString && Given.size() == 3 && constant(Arguments[1]) == 0);
    Result = make(
        IsString ? Kind::Join : Kind::List,
        {AtFront ? Given.back() : Given[0], AtFront ? Given[0] : Given.back()});
    break;
  }
  case StringAction::Printf:
  case StringAction::Format:
    if (Operands[0] != Absent)
      Result =
          add({Kind::Format, Operands.vec(),
               std::uint64_t(Effect.Kind == StringAction::Printf ? '%' : '{')});
    break;
  }
  if (Effect.Into && *Effect.Into < Arguments.size()) {
    const ValueDecl *Target = variableOf(Arguments[*Effect.Into]);
    // Such as std::cout, which keeps nothing.
    if (Target && Unit.Files.isLibrary(Target->getLocation()))
      return Absent;
    write(Target, Result);
  }
  return Result;
}

TermIndex DlopenWalker::construct(const CXXConstructExpr &Construction) {
  const CXXConstructorDecl &Callee = *Construction.getConstructor();
  ArrayRef<const Expr *> Arguments(Construction.getArgs(),
                                   Construction.getNumArgs());
  if (Callee.isCopyOrMoveConstructor())
    return value(Arguments[0]);
  if (!Unit.Symbols.isLibrary(Callee)) {
    projectCall(Callee, Arguments, Construction.getBeginLoc());
    return Absent;
  }
  SmallVector<TermIndex> Given;
  for (const Expr *Argument : Arguments)
    Given.push_back(value(Argument));
  if (!isFollowed(Construction.getType()))
    return Absent;
  if (Given.empty() || isa<CXXDefaultArgExpr>(Arguments[0]))
    return Shared.carriesText(Construction.getType())
               ? text("", Construction.getBeginLoc())
               : Absent;
  if (Callee.getParent()->getName() == "basic_string" && Given[0] != Absent &&
      Made.Terms[Given[0]].Kind == Kind::Text &&
      Made.Terms[Given[0]].Text.empty())
    EmptyStrings.push_back(Given[0]);
  return Callee.getParent()->getName() == "pair" ? make(Kind::Record, Given)
                                                 : Given[0];
}

TermIndex DlopenWalker::call(const CallExpr &Call) {
  if (std::optional<Loader> Function = loaderOf(Call))
    return loaderCall(Call, *Function);
  const FunctionDecl *Callee = Call.getDirectCallee();

  SmallVector<const Expr *> Arguments;
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call))
    Arguments.push_back(Method->getImplicitObjectArgument());
  llvm::append_range(Arguments, Call.arguments());
  SourceLocation Where = Call.getExprLoc();
  if (!Callee) {
    walk(Call.getCallee());
    return pointerCall({Call.getArgs(), Call.getNumArgs()}, Where);
  }

  if (!Unit.Symbols.isLibrary(*Callee)) {
    bool HasObject =
        isa<CXXMemberCallExpr>(Call) ||
        (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee));
    if (HasObject)
      value(Arguments[0]);
    return projectCall(*Callee, ArrayRef(Arguments).drop_front(HasObject),
                       Where);
  }
  OverloadedOperatorKind Operator = Callee->getOverloadedOperator();
  if (Operator == OO_Call && Unit.Types.of(Arguments[0]->getType()).Callable)
    return pointerCall(ArrayRef(Arguments).drop_front(), Where);
  if (Operator == OO_Equal)
    return assign(Arguments[0], Arguments[1]);
  if (Operator == OO_Subscript && Arguments.size() == 2)
    return element(Arguments[0], Arguments[1]);
  if (Operator == OO_EqualEqual || Operator == OO_ExclaimEqual)
    return comparison(Operator == OO_EqualEqual, Arguments[0], Arguments[1]);
  if (const IdentifierInfo *Name = Callee->getIdentifier();
      Name && (Name->isStr("make_unique") || Name->isStr("make_shared")))
    if (const FunctionDecl *Constructor =
            constructorOf(*Callee, Arguments.size());
        Constructor && !Unit.Symbols.isLibrary(*Constructor)) {
      projectCall(*Constructor, Arguments, Where);
      return Absent;
    }
  return libraryCall(*Callee, Arguments, Where);
}

} // namespace firstuse
