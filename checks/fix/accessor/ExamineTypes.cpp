//===- ExamineTypes.cpp - Skipped parts of a variable's type --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Another configuration may give the object's classes other constructors,
// destructors and fields, or put objects of other classes into it.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/text/Syntax.h"

using llvm::StringRef;

namespace firstuse::accessor {

/// Classes that are further from the variable than this are not read.
constexpr size_t MaxClasses = 100;

llvm::ArrayRef<const Token *> Examiner::allocators() {
  if (Allocators)
    return *Allocators;
  Allocators.emplace();
  Sources.anyContains("operator new", [&](const Token *Operator) {
    if (Operator->Next->Next->is("(") && !Operator->Prev->is("::") &&
        scopeOf(Operator).Path.empty() && *bodyAfter(Operator))
      Allocators->push_back(Operator);
    return false;
  });
  return *Allocators;
}

const Token *Examiner::findSkippedAllocator() {
  for (const Token *Operator : allocators())
    if (Sources.role(Operator->File->path()) != FileRole::OthersUnbuilt &&
        isSkipped(*Operator))
      if (const Token *Word =
              findSkippedEffect({Operator->Next, bodyAfter(Operator)->Partner},
                                /*AllSkipped=*/true))
        return Word;
  return nullptr;
}

/// The '{' of the class that is defined with this name, or null.
static const Token *classBody(const Token *Name) {
  return Name->Next->is("{", ":", "final") && !*Name->Hash &&
                 !qualifierStart(Name)->Prev->is(
                     ":", ",", "public", "protected", "private", "virtual") &&
                 statementHas(Name, {"class", "struct"}) && *bodyAfter(Name)
             ? bodyAfter(Name)
             : nullptr;
}

/// The names in the declarations of a class's bases and fields.
static std::vector<const Token *> partsOf(const Token *Name,
                                          const Token *Body) {
  std::vector<const Token *> Parts, Pending;
  for (const Token *At = Name->Next; At != Body; At = At->skip())
    if (At->isName())
      Parts.push_back(At);
  bool IsField = true;
  for (const Token *At = Body->Next; *At && At < Body->Partner;
       At = At->skip()) {
    IsField &= !(At->is("(") && At->Prev->isName()) &&
               !At->is("operator", "static", "friend");
    if (At->isName() && !At->Next->is("::", ";", "=", "{", "["))
      Pending.push_back(At);
    if (At->is(";") || (At->is("{") && !IsField)) {
      if (IsField)
        llvm::append_range(Parts, Pending);
      Pending.clear();
      IsField = true;
    }
  }
  return Parts;
}

/// The names that the definition of a class or an alias is made of.
static std::vector<const Token *> partsOf(const Token *Name) {
  if (const Token *Body = classBody(Name))
    return partsOf(Name, Body);
  std::vector<const Token *> Parts;
  if (!basesAt(Name).empty())
    for (const Token *At = statementStart(Name); *At && !At->is(";");
         At = At->Next)
      if (At->isName() && At != Name && !At->Next->is("::"))
        Parts.push_back(At);
  return Parts;
}

/// The names of the classes that the object may have as parts.
llvm::SetVector<StringRef> Examiner::classesIn(const Part &Definition) {
  llvm::SetVector<StringRef> Names;
  const std::string &Home = Definition.Syntax.Name.First->File->path();
  for (const Specifier &Next : Definition.Syntax.Specifiers)
    for (const Token &Word : Next.Tokens.tokens())
      if (Word.isName() && !Word.Next->is("::") &&
          !llvm::is_contained(qualifiersOf(&Word), "std"))
        Names.insert(Word.Text);
  for (size_t Next = 0; Next < std::min(Names.size(), MaxClasses); ++Next)
    for (const Token *Name : Sources.occurrences(Names[Next])) {
      std::vector<const Token *> Parts = partsOf(Name);
      if (!Parts.empty() && canMeet(Home, Name->File->path(), Known, Sources))
        for (const Token *Word : Parts)
          if (!llvm::is_contained(qualifiersOf(Word), "std"))
            Names.insert(Word->Text);
    }
  return Names;
}

const Token *Examiner::findSkippedSpecialMember(StringRef Class, bool Builds,
                                                bool Ends) {
  for (const Token *Name : Sources.occurrences(Class)) {
    bool IsDestructor = Name->Prev->is("~");
    if (!(IsDestructor ? Ends : Builds) || !definesFunction(Name) ||
        Sources.role(Name->File->path()) == FileRole::OthersUnbuilt)
      continue;
    llvm::SmallVector<StringRef> Path = fullScopeOf(Name);
    if (!Path.empty() && Path.back() == Class && isSkipped(*Name))
      if (const Token *Word = findSkippedEffect(
              {Name->Next, bodyAfter(Name)->Partner}, /*AllSkipped=*/true))
        return Word;
  }
  return nullptr;
}

/// A skipped field or base whose class is a standard one, and not a harmless
/// one.
const Token *Examiner::findSkippedField(const Token *Name) {
  for (const Token *Word : partsOf(Name))
    if (llvm::is_contained(qualifiersOf(Word), "std") && isSkipped(*Word) &&
        mayDependOnTime(*Word, {Word, Word}))
      return Word;
  return nullptr;
}

/// Whether another configuration may have a field that nothing initializes.
bool Examiner::hasConditionalField(const Part &Definition) {
  const std::string &Home = Definition.Syntax.Name.First->File->path();
  for (StringRef Class : classesIn(Definition))
    for (const Token *Name : Sources.occurrences(Class)) {
      const Token *Body = classBody(Name);
      if (!Body || !canMeet(Home, Name->File->path(), Known, Sources))
        continue;
      if (mayBeSkipped(*Name))
        return true;
      for (const Token &Field : Span{Body, Body->Partner}.tokens())
        if (Field.Parent == Body && Field.Branch != Body->Branch &&
            Field.Next->is(";", ",", "[") && isDeclared(&Field))
          return true;
    }
  return false;
}

/// Skipped code that may give the object something of another type to own.
const Token *Examiner::findSkippedFiller(EntityId Id, const Rewrite &Plan,
                                         const Assumptions &Assumed) {
  for (const UnparsedMention *Next : unparsed(Id, MentionKind::Use))
    if (!Plan.has(Trait::Const) && !isInAssertion(Next->Where) &&
        !qualifierStart(Next->Where)->Prev->is(":") &&
        !(Next->Where->Next->is(".") &&
          Next->Where->Next->Next->is("size", "empty", "count", "contains")))
      return Next->Where;
  for (const Location &Filler : Assumed.Fillers)
    if (const Token *Defined = Sources.tokenAt(Filler);
        Defined && Defined->isName())
      for (const Token *Name : Sources.occurrences(Defined->Text))
        if (Name != Defined && mayBeSkipped(*Name) && !isDeclared(Name))
          return Name;
  const Token *Found = nullptr;
  Sources.anyContains("~", [&](const Token *Tilde) {
    if (Tilde->Next->isName() && Tilde->Next->Next->is("(") &&
        mayBeSkipped(*Tilde))
      Found = findSkippedSpecialMember(Tilde->Next->Text, /*Builds=*/false,
                                       /*Ends=*/true);
    return Found != nullptr;
  });
  return Found;
}

/// The analysis has judged only the instances that this build makes. Another
/// may be for a class whose constructor or destructor has a body.
const Token *Examiner::findSkippedArgument(StringRef Template) {
  for (const Token *Name : Sources.occurrences(Template))
    if (Name->Next->is("<") && *matchAngle(Name->Next) && mayBeSkipped(*Name))
      for (const Token &Word :
           Span{Name->Next, matchAngle(Name->Next)}.tokens())
        if (Word.isName() &&
            llvm::any_of(Sources.occurrences(Word.Text), definesFunction))
          return &Word;
  return nullptr;
}

Examiner::Verdict Examiner::checkSkippedTypes(EntityId Id, Rewrite &Plan) {
  for (const Declaration &Written : Plan.Subject->Declarations) {
    auto Own = llvm::find_if(Plan.Parts, [&](const Part &Next) {
      return Next.Syntax.Name.First->location() == Written.Name;
    });
    if (!Written.Defines || Own == Plan.Parts.end())
      continue;
    bool Builds = !Plan.Cures, Ends = !Own->StaysEager || Own->NeverDestroyed;
    Assumptions Assumed = Advice.judge(*Written.Defines).Assumed;
    Ends &= Assumed.IsSilent;
    const Token *Word = Builds ? findSkippedAllocator() : nullptr;
    if (!Word && Builds && Plan.has(Trait::Templated))
      Word = findSkippedArgument(Plan.has(Trait::Template)
                                     ? Plan.Subject->Name
                                     : Plan.Subject->Scope.back());
    for (const Specifier &Next : Own->Syntax.Specifiers)
      for (const Token &Type : Next.Tokens.tokens())
        if (!Word && (Builds || Ends) && isAliasedOtherwise(Type, {}))
          Word = &Type;
    for (StringRef Class : classesIn(*Own)) {
      const std::string &Home = Written.Name.File;
      bool IsOwn = false;
      for (const Token *Name : Sources.occurrences(Class))
        if ((classBody(Name) || !basesAt(Name).empty()) &&
            canMeet(Home, Name->File->path(), Known, Sources)) {
          IsOwn = true;
          if (!Word && (Builds || Ends))
            Word = findSkippedField(Name);
        }
      if (!Word && IsOwn)
        Word = findSkippedSpecialMember(Class, Builds, Ends);
    }
    if (Word && (Builds || !Own->endAsBefore()))
      return refuse(Obstacle::SkippedType, Word->location(), Word->Text);
    if (const Token *Filler = Ends && Assumed.OwnsAnyType
                                  ? findSkippedFiller(Id, Plan, Assumed)
                                  : nullptr;
        Filler && !Own->endAsBefore())
      return refuse(Obstacle::SkippedOwned, Filler->location());
  }
  return std::nullopt;
}

} // namespace firstuse::accessor
