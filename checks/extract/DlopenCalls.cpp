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

/// What a library's function does with strings. An object is argument 0.
struct StringEffect {
  enum class Kind : std::uint8_t {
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

  Kind Is = Kind::Unknown;
  unsigned From = 0;
  /// The argument that takes the result too.
  std::optional<unsigned> Into = std::nullopt;
};

StringEffect effectOf(StringRef Name) {
  using Kind = StringEffect::Kind;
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
       {Kind::Copy}},
      {" realpath ", {Kind::Copy, 0, 1}},
      {" glob ", {Kind::Copy, 0, 3}},
      {" assign reset strcpy strncpy strlcpy stpcpy memcpy wcscpy wcsncpy ",
       {Kind::Copy, 1, 0}},
      {" value_or ", {Kind::Choose}},
      {" operator+ StrCat ", {Kind::Join}},
      {" operator+= operator<< append concat strcat strncat strlcat wcscat"
       " StrAppend ",
       {Kind::Join, 0, 0}},
      {" operator/ ", {Kind::JoinPath}},
      {" operator/= ", {Kind::JoinPath, 0, 0}},
      {" push_back emplace_back insert emplace ", {Kind::Append, 0, 0}},
      {" push_front emplace_front ", {Kind::Prepend, 0, 0}},
      {" sprintf asprintf wsprintfA wsprintfW ", {Kind::Printf, 1, 0}},
      {" snprintf swprintf _snprintf sprintf_s ", {Kind::Printf, 2, 0}},
      {" __snprintf_chk ", {Kind::Printf, 4, 0}},
      {" StrFormat ", {Kind::Printf}},
      {" format ", {Kind::Format}},
      {" empty ", {Kind::IsEmpty}},
      {" clear ", {Kind::Clear, 0, 0}},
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

TermIndex DlopenWalker::addCall(DlopenCall::Kind Is, const FunctionDecl &Callee,
                                SourceLocation Where,
                                std::vector<TermIndex> Arguments) {
  std::optional<Point> Written = Unit.Files.point(Where);
  if (!Written)
    return Absent;
  Made.Calls.push_back({Is, Unit.Symbols.function(Callee), *Written,
                        std::move(Arguments), guard(),
                        EndlessAt == Enclosing.size()});
  return add({Kind::Result, {}, static_cast<unsigned>(Made.Calls.size() - 1)});
}

TermIndex DlopenWalker::loaderCall(const CallExpr &Call, Loader Function) {
  const Expr *Name = Call.getArg(Function.Name);
  TermIndex Given = value(Name);
  if (Function.Is != Loader::Kind::Search) {
    TermIndex Handle = addCall(
        Function.Is == Loader::Kind::Open ? DlopenCall::Kind::Open
                                          : DlopenCall::Kind::Probe,
        *Call.getDirectCallee(), loaderLocation(Call),
        {Given, Function.Flags ? flags(Call.getArg(*Function.Flags)) : Absent});
    // GetModuleHandleEx leaves the handle in its last argument.
    if (Function.Is == Loader::Kind::Probe && Function.Name > 0)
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
  TermIndex Result = addCall(DlopenCall::Kind::Ordinary, Callee, Where, Given);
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

TermIndex DlopenWalker::format(ArrayRef<TermIndex> Given, char Marker,
                               SourceLocation Where) {
  if (Given.empty() || Given[0] == Absent ||
      Made.Terms[Given[0]].Is != Kind::Text)
    return Absent;
  std::string Pattern = Made.Terms[Given[0]].Text;
  SmallVector<TermIndex> Parts;
  size_t Next = 1;
  for (StringRef Rest = Pattern; !Rest.empty();) {
    StringRef Plain = Rest.take_front(Rest.find(Marker));
    if (!Plain.empty())
      Parts.push_back(text(Plain, Where));
    Rest = Rest.drop_front(Plain.size());
    if (Rest.empty())
      break;
    size_t End = Rest.find_first_of(Marker == '%' ? "sScdiuxXpfg%" : "}", 1);
    if (End == StringRef::npos)
      return Absent;
    StringRef Field = Rest.take_front(End + 1);
    Rest = Rest.drop_front(End + 1);
    Next += Field.count('*');
    bool IsWhole = llvm::is_contained({"%s", "%ls", "%c", "{}"}, Field);
    Parts.push_back(IsWhole && Next < Given.size() ? Given[Next] : Absent);
    Next += Field != "%%";
  }
  return make(Kind::Join, Parts);
}

TermIndex DlopenWalker::libraryCall(const FunctionDecl &Callee,
                                    ArrayRef<const Expr *> Arguments,
                                    SourceLocation Where) {
  SmallVector<TermIndex> Given;
  for (const Expr *Argument : Arguments)
    Given.push_back(value(Argument));
  if (llvm::all_of(Given, [](TermIndex Term) { return Term == Absent; }))
    return Absent;
  if (Unit.Symbols.category(Callee) == Symbol::Category::ReadsEnvironment)
    return Callee.getName() == "getcwd" ? Absent
                                        : make(Kind::Environment, Given[0]);
  // An algorithm gives each element of a range to its callback.
  if (const FunctionDecl *Callback = callOperatorOf(*Arguments.back());
      Callback && Given[0] != Absent)
    return addCall(DlopenCall::Kind::Ordinary, *Callback, Where, {Given[0]});
  if (isa<CXXConversionDecl>(Callee))
    return Given[0];

  StringEffect Effect = effectOf(Callee.getNameAsString());
  if (Effect.From >= Given.size())
    return Absent;
  ArrayRef<TermIndex> Operands = ArrayRef(Given).drop_front(Effect.From);
  TermIndex Result = Absent;
  switch (Effect.Is) {
  case StringEffect::Kind::Unknown:
    // Such as getline, which may put anything into a string.
    for (auto [Argument, Term] : llvm::zip(Arguments, Given))
      if (Term != Absent && Argument->isLValue() &&
          !Argument->getType().isConstQualified())
        write(variableOf(Argument), either(Term, Absent));
    return Absent;
  case StringEffect::Kind::IsEmpty:
    return IsLoading ? negation(Given[0]) : Absent;
  case StringEffect::Kind::Clear:
    Result = text("", Where);
    break;
  case StringEffect::Kind::Copy:
    Result = Operands[0];
    break;
  case StringEffect::Kind::Choose:
    Result = make(Kind::Choice, Operands);
    break;
  case StringEffect::Kind::Join:
    // The last argument of strncat is a length.
    Result = make(Kind::Join, Operands.size() == 3 &&
                                      Arguments[2]->getType()->isIntegerType()
                                  ? Operands.drop_back()
                                  : Operands);
    break;
  case StringEffect::Kind::JoinPath:
    Result = make(Kind::Join, {Given[0], text("/", Where), Given.back()});
    break;
  case StringEffect::Kind::Append:
  case StringEffect::Kind::Prepend: {
    if (Arguments.size() < 2)
      return Absent;
    const RecordDecl *Object = Arguments[0]->getType()->getAsRecordDecl();
    bool IsString = Object && Object->getName() == "basic_string";
    const auto *Position = dyn_cast<CXXMemberCallExpr>(
        Arguments[1]->IgnoreUnlessSpelledInSource());
    const FunctionDecl *Iterator =
        Position ? Position->getDirectCallee() : nullptr;
    bool AtFront =
        Effect.Is == StringEffect::Kind::Prepend ||
        (Iterator && Iterator->getNameAsString() == "begin") ||
        (IsString && Given.size() == 3 && constant(Arguments[1]) == 0);
    Result = make(
        IsString ? Kind::Join : Kind::List,
        {AtFront ? Given.back() : Given[0], AtFront ? Given[0] : Given.back()});
    break;
  }
  case StringEffect::Kind::Printf:
  case StringEffect::Kind::Format:
    Result =
        format(Operands, Effect.Is == StringEffect::Kind::Printf ? '%' : '{',
               Arguments[Effect.From]->getBeginLoc());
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
      Made.Terms[Given[0]].Is == Kind::Text &&
      Made.Terms[Given[0]].Text.empty())
    EmptyStrings.push_back(Given[0]);
  return Callee.getParent()->getName() == "pair" ? make(Kind::Record, Given)
                                                 : Given[0];
}

TermIndex DlopenWalker::call(const CallExpr &Call) {
  if (std::optional<Loader> Function = loaderOf(Call))
    return loaderCall(Call, *Function);
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee) {
    for (const Stmt *Child : Call.children())
      walk(Child);
    return Absent;
  }
  SmallVector<const Expr *> Arguments;
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call))
    Arguments.push_back(Method->getImplicitObjectArgument());
  llvm::append_range(Arguments, Call.arguments());
  SourceLocation Where = Call.getExprLoc();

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
