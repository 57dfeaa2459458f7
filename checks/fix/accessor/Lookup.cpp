//===- Lookup.cpp - Name lookup without a compiler ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Lookup.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace firstuse::accessor {

static std::vector<std::string> toStrings(ArrayRef<StringRef> Names) {
  return {Names.begin(), Names.end()};
}

static bool isEmpty(const Answer &Found) {
  return Found.Entities.empty() && !Found.InDoubt;
}

bool canMeet(const std::string &A, const std::string &B,
             const ProgramUses &Known, SourceSet &Sources) {
  return A == B || Known.areReadTogether(A, B) || Sources.includes(A, B) ||
         Sources.includes(B, A) ||
         (Sources.contains(A) && Sources.isGiven(A, B));
}

/// A macro for `static` may be empty in another configuration.
static bool mayBeExternal(const Entity &Subject, SourceSet &Sources) {
  if (!Subject.has(Trait::Internal))
    return true;
  const Token *Name = Sources.tokenAt(Subject.key().Definition);
  return Name && !statementHas(Name, {"static"}) &&
         llvm::any_of(llvm::ArrayRef(statementStart(Name), Name),
                      [&](const Token &Next) {
                        return Next.isName() &&
                               isConditionalMacro(Next.Text, Sources);
                      });
}

Lookup::Lookup(StringRef Name, const ProgramUses &Known, SourceSet &Sources)
    : Known(Known), Sources(Sources) {
  bool IsExternal = false;
  std::set<std::string> Homes;
  for (auto [Id, Subject] : llvm::enumerate(Known.entities())) {
    if (Subject.Name != Name || Subject.has(Trait::Local))
      continue;
    bool IsMember = Subject.has(Trait::Member);
    IsCallable |= Subject.has(Trait::Callable);
    IsExternal |= !IsMember && mayBeExternal(Subject, Sources);
    // A template that uses it may be given another file's class.
    for (const Use &Found : Subject.Uses)
      if (Known.site(Found.Site).IsDependent)
        Homes.insert(Found.Site.File);
    for (const Declaration &Written : Subject.Declarations) {
      Homes.insert(Written.Name.File);
      Bindings.push_back({Id, Subject.Scope, Written.Name, IsMember});
      // A macro may open a namespace that the raw tokens do not show.
      const Token *Spelled = Sources.tokenAt(Written.Name);
      if (Spelled && !IsMember && !*Spelled->Hash && !Written.InFunction &&
          !Spelled->Prev->is("::"))
        Bindings.push_back(
            {Id, toStrings(scopeOf(Spelled).Path), Written.Name});
    }
  }
  // We cannot know all that an unbuilt file includes.
  std::vector<StringRef> Files = Sources.filesSpelling(Name);
  IsExternal |= llvm::any_of(Bindings,
                             [](const Binding &Bound) {
                               return !isMainFileName(Bound.Where.File);
                             }) &&
                llvm::any_of(Files, [&](StringRef Path) {
                  return Sources.role(Path) == FileRole::Unbuilt;
                });
  for (StringRef Path : Files) {
    bool IsRelated =
        IsExternal || llvm::any_of(Homes, [&](const std::string &Home) {
          return canMeet(Path.str(), Home, Known, Sources);
        });
    if (IsRelated)
      for (const Token &Next : Sources.file(Path)->tokens())
        if (Next.Text == Name)
          Tokens.push_back(&Next);
  }
  for (auto [Id, Subject] : llvm::enumerate(Known.entities()))
    if (Subject.Name == Name && !Subject.has(Trait::Local) &&
        !Subject.Scope.empty())
      addImports(Id);
  for (const Namesake &Other : Known.namesakes())
    if (Other.Name == Name)
      Bindings.push_back(
          {std::nullopt, Other.Scope, Other.Where, Other.IsMember});
  for (const Token *Next : Tokens)
    if (Known.site(Next->location()).Uses.empty() && isDeclared(Next) &&
        !statementHas(Next, {"extern"}))
      if (std::optional<unsigned> End = localScopeEnd(Next))
        Locals.emplace_back(Next, *End);
}

/// Adds the scopes that a using-declaration or directive brings it into.
void Lookup::addImports(EntityId Id) {
  const Entity &Subject = Known.entities()[Id];
  auto Import = [&](const Token *Last) {
    Bindings.push_back({Id, toStrings(scopeOf(Last).Path), Last->location(),
                        Subject.has(Trait::Member)});
  };
  for (const Token *Next : Tokens)
    if (qualifierStart(Next)->Prev->is("using") &&
        !qualifiersOf(Next).empty() &&
        qualifiersOf(Next).back() == Subject.Scope.back())
      Import(Next);
  if (Subject.has(Trait::Member))
    return;
  // One directive may lead on from another.
  llvm::SetVector<StringRef> Namespaces;
  Namespaces.insert(Subject.Scope.back());
  for (size_t Next = 0; Next < Namespaces.size(); ++Next)
    Sources.anyContains((Namespaces[Next] + ";").str(), [&](const Token *Name) {
      if (Name->Text == Namespaces[Next] &&
          qualifierStart(Name)->Prev->is("namespace")) {
        Import(Name);
        if (Scope Around = scopeOf(Name);
            !Around.Path.empty() && !Around.InFunction)
          Namespaces.insert(Around.Path.back());
      }
      return false;
    });
}

bool Lookup::canSee(const Token *Place, const Binding &Bound) {
  const std::string &Here = Place->File->path(), &There = Bound.Where.File;
  if (Here == There) {
    const Token *Declared = Place->File->tokenAt(Bound.Where.Offset);
    return (Bound.IsMember || Bound.Where.Offset < Place->Offset) &&
           (Bound.Id ||
            !Place->File->branchesExclude(Declared->Branch, Place->Branch));
  }
  if (!Sources.contains(There) || Sources.includes(Here, There) ||
      Sources.includes(There, Here, Bound.Where.Offset))
    return true;
  // A header may rely on what its includer has included.
  return !isMainFileName(There) &&
         ((SeesAllHeaders && Bound.Id) || Known.areReadTogether(Here, There) ||
          Sources.isGiven(Here, There));
}

/// Whether some configurations have \p Place, but not this namesake.
bool Lookup::isConditional(const Token *Place, const Binding &Bound) {
  const Token *Declared = Bound.Id ? nullptr : Sources.tokenAt(Bound.Where);
  if (!Declared)
    return false;
  if (Declared->File == Place->File)
    return !Place->File->branchHolds(Declared->Branch, Place->Branch);
  return !Known.isCompiled(Bound.Where) && Known.isCompiled(Place->location());
}

Answer Lookup::collect(const Token *Place, Filter Matches) {
  Answer Found;
  for (const Binding &Bound : Bindings) {
    if (!Matches(Bound) || !canSee(Place, Bound))
      continue;
    if (Bound.Id) {
      Found.Entities.insert(*Bound.Id);
      continue;
    }
    // If there are several, assume that each branch of the conditional declares
    // one.
    Found.IsShadowed = !Found.InDoubt && isConditional(Place, Bound);
    Found.InDoubt = Found.HasNamesake = true;
  }
  return Found;
}

bool Lookup::mayMeanTwin(const Token *Name, bool IsDependent) {
  llvm::SmallVector<StringRef> Qualifiers = qualifiersOf(Name);
  return llvm::any_of(Bindings, [&](const Binding &Bound) {
    const Token *Declared = Bound.Id ? nullptr : Sources.tokenAt(Bound.Where);
    if (!Declared || Bound.Scope.empty() || Declared->Next->is("(") ||
        Known.isCompiled(Bound.Where) ||
        (Sources.role(Bound.Where.File) == FileRole::Built &&
         !Declared->File->isConditional(Declared->Branch)) ||
        !canMeet(Name->File->path(), Bound.Where.File, Known, Sources))
      return false;
    if (IsDependent)
      return Bound.IsMember &&
             (!Name->Prev->is("::") || statementHas(Declared, {"static"}));
    return !Qualifiers.empty() &&
           (Bound.Scope.back() == Qualifiers.back() ||
            basesOf(Qualifiers.back()).count(Bound.Scope.back()));
  });
}

std::set<EntityId> Lookup::detectableAt(const Token *Place) {
  std::set<EntityId> Found;
  for (const Binding &Bound : Bindings)
    if (Bound.IsMember && Bound.Id &&
        canMeet(Place->File->path(), Bound.Where.File, Known, Sources))
      if (const Entity &Subject = Known.entities()[*Bound.Id];
          !Subject.has(Trait::Private) || Subject.has(Trait::HasFriends))
        Found.insert(*Bound.Id);
  return Found;
}

std::set<EntityId> Lookup::visibleAt(const Token *Place) {
  return collect(Place, [](const Binding &) { return true; }).Entities;
}

const std::set<StringRef> &Lookup::basesOf(StringRef Class) {
  auto [Slot, IsNew] = Bases.try_emplace(Class);
  std::set<StringRef> &All = Slot->second;
  std::vector<StringRef> Pending(IsNew, Class);
  while (!Pending.empty()) {
    StringRef Derived = Pending.back();
    Pending.pop_back();
    for (const Token *Name : Sources.occurrences(Derived))
      for (StringRef Base : basesAt(Name))
        if (All.insert(Base).second)
          Pending.push_back(Base);
  }
  return All;
}

bool Lookup::hasUnreadIncludes(const SourceFile &File) const {
  return llvm::any_of(File.tokens(), [&](const Token &Next) {
    return Next.is("include", "import") && Next.Prev == Next.Hash &&
           !Known.isCompiled(Next.location());
  });
}

/// Whether a declaration that does not see the variable may have its symbol, or
/// that of its accessor.
static bool mayShareSymbol(const Token *Name, const Entity &Subject,
                           SourceSet &Sources) {
  if (Subject.LinkName.empty() || statementHas(Name, {"static"}))
    return false;
  if (Name->Next->is("("))
    return !Subject.has(Trait::Member) && Name->Next->Next->is(")", "void");
  // An unbuilt source may define it for the files that only declare it.
  return Sources.role(Name->File->path()) == FileRole::Unbuilt &&
         !statementHas(Name, {"const", "constexpr", "using", "typedef", "class",
                              "struct", "enum"}) &&
         llvm::any_of(Subject.Declarations, [](const Declaration &Written) {
           return !Written.Defines;
         });
}

Answer Lookup::declare(const Token *Name) {
  Scope Around = scopeOf(Name);
  std::vector<std::string> Path = toStrings(Around.Path);
  llvm::append_range(Path, toStrings(qualifiersOf(Name)));
  bool IsQualified = Name->Prev->is("::");
  bool IsExtern = statementHas(Name, {"extern"});
  auto InSameScope = [&](const Binding &Bound) {
    if (Bound.Scope == Path)
      return true;
    // The class may be named through a using-directive.
    return (IsQualified || IsExtern) && !Path.empty() &&
           ArrayRef(Bound.Scope).take_back(Path.size()) == ArrayRef(Path);
  };

  Answer Found;
  bool HasNamesake = false;
  for (const Binding &Bound : Bindings) {
    if (!InSameScope(Bound))
      continue;
    HasNamesake |= !Bound.Id && !Known.isCompiled(Bound.Where);
    // Either branch of a conditional may come first.
    if (Bound.Id &&
        (Bound.Where.File == Name->File->path() || canSee(Name, Bound) ||
         (IsExtern && mayBeExternal(Known.entities()[*Bound.Id], Sources))))
      Found.Entities.insert(*Bound.Id);
  }
  Found.InDoubt = IsExtern && HasNamesake;
  // A macro may have opened the namespace of what nothing else declares.
  bool MayBeAnywhere = IsExtern && llvm::none_of(Bindings, InSameScope);
  bool IsStranger =
      Found.Entities.empty() && !Around.InClass && !Around.InUnnamedNamespace;
  for (const Binding &Bound : Bindings) {
    if (!Bound.Id)
      continue;
    const Entity &Subject = Known.entities()[*Bound.Id];
    if ((MayBeAnywhere && !Bound.IsMember && !Subject.has(Trait::Internal)) ||
        (IsStranger && Bound.Scope == Path &&
         mayShareSymbol(Name, Subject, Sources)))
      return {{*Bound.Id}, /*InDoubt=*/true};
  }
  for (EntityId Id : Found.Entities)
    Bindings.push_back(
        {Id, Path, Name->location(), Known.entities()[Id].has(Trait::Member)});
  if (Found.Entities.empty())
    Bindings.push_back({std::nullopt, Path, Name->location(), Around.InClass});
  return Found;
}

/// Looks in a class or namespace, and then in what that derives from or
/// aliases.
Answer Lookup::resolveIn(StringRef Scope, const Token *Place) {
  Answer Found = collect(Place, [&](const Binding &Bound) {
    return !Bound.Scope.empty() && Bound.Scope.back() == Scope;
  });
  if (!isEmpty(Found))
    return Found;
  return collect(Place, [&](const Binding &Bound) {
    return !Bound.Scope.empty() && basesOf(Scope).count(Bound.Scope.back());
  });
}

static bool isInTemplate(const Token *Inside) {
  for (; *Inside; Inside = Inside->Parent)
    if (statementHas(Inside, {"template", "auto"}))
      return true;
  return false;
}

/// The class is not known, so any member with the name will do.
Answer Lookup::resolveAnyMember(const Token *Place) {
  Scope Around = scopeOf(Place);
  auto IsAccessible = [&](const Binding &Bound) {
    if (!Bound.IsMember || !Bound.Id)
      return Bound.IsMember;
    const Entity &Subject = Known.entities()[*Bound.Id];
    return !Subject.has(Trait::Private) || Subject.has(Trait::HasFriends) ||
           *Place->Hash ||
           llvm::is_contained(Around.Path, Subject.Scope.back());
  };
  Answer Found;
  // A template may be given a class that is defined after it.
  for (const Binding &Bound : Bindings) {
    if (!IsAccessible(Bound) ||
        !(canSee(Place, Bound) ||
          (isInTemplate(Place) &&
           canMeet(Place->File->path(), Bound.Where.File, Known, Sources))))
      continue;
    if (Bound.Id)
      Found.Entities.insert(*Bound.Id);
    else
      Found.InDoubt = true;
  }
  Found.InDoubt |= hasUnreadIncludes(*Place->File);
  return Found;
}

static bool isTemplateParameter(StringRef Name, const SourceFile &File) {
  return llvm::any_of(File.tokens(), [&](const Token &Next) {
    return Next.Text == Name && Next.Prev->is("class", "typename", "...") &&
           Next.Next->is(",", ">", "=");
  });
}

/// Whether the class may derive from one of its template's arguments.
bool Lookup::hasDependentBase(StringRef Class) {
  return llvm::any_of(Sources.occurrences(Class), [&](const Token *Name) {
    return llvm::any_of(basesAt(Name), [&](StringRef Base) {
      return isTemplateParameter(Base, *Name->File);
    });
  });
}

/// The class in the nearest declaration of the object before "." or "->".
static const Token *classOfObject(const Token *Operator) {
  const Token *Object = Operator->Prev;
  if (!Object->isName() || Object->Prev->is(".", "->", "::") || *Object->Hash)
    return nullptr;
  for (const Token *At = Object->Prev; *At; At = At->Prev) {
    if (At->Text != Object->Text || !isDeclared(At))
      continue;
    if (localScopeEnd(At).value_or(Object->Offset) < Object->Offset)
      continue;
    // Another class's field is not in scope.
    if (Scope Around = scopeOf(At);
        Around.InClass && !At->Parent->is("(") && !Around.Path.empty() &&
        !llvm::is_contained(scopeOf(Object).Path, Around.Path.back()))
      continue;
    const Token *Type = At->Prev;
    bool IsPointer = false;
    for (; Type->is("*", "&", "&&", "const"); Type = Type->Prev)
      IsPointer |= Type->is("*");
    if (Type->is(">"))
      Type = matchAngle(Type)->Prev;
    return Type->isName() && IsPointer == Operator->is("->") &&
                   !isTemplateParameter(Type->Text, *Type->File)
               ? Type
               : nullptr;
  }
  return nullptr;
}

Answer Lookup::resolveMember(const Token *Operator, const Token *Place) {
  // A designator in an initializer names a field.
  if (Operator->Prev->is("{", ","))
    return {};
  if (const Token *Class = classOfObject(Operator))
    if (Answer Found = resolveIn(Class->Text, Place);
        !isEmpty(Found) || !hasDependentBase(Class->Text))
      return Found;
  Scope Around = scopeOf(Place);
  if (Operator->Prev->is("this") && !Around.Path.empty())
    if (Answer Found = resolveIn(Around.Path.back(), Place); !isEmpty(Found))
      return Found;
  return resolveAnyMember(Place);
}

static bool computesType(const Token *Alias) {
  for (const Token *At = statementStart(Alias); *At && !At->is(";", "{");
       At = At->Next)
    if (At->is("decltype", "typename") ||
        (At->Next->is("<") && At->Text.ends_with("_t")) ||
        (At->is(">") && At->Next->is("::")))
      return true;
  return false;
}

Answer Lookup::resolveQualified(const Token *Name, const Token *Place) {
  llvm::SmallVector<StringRef> Qualifiers = qualifiersOf(Name);
  if (Qualifiers.empty()) {
    if (Name->Prev->Prev->skipBack()->is("decltype"))
      return resolveAnyMember(Place);
    return collect(Place,
                   [](const Binding &Bound) { return Bound.Scope.empty(); });
  }
  StringRef Last = Qualifiers.back();
  bool IsParameter = isMacroParameter(Name->Prev->Prev);
  if (!IsParameter)
    if (Answer Found = resolveIn(Last, Place); !isEmpty(Found))
      return Found;
  if (IsParameter || !Sources.definitionsOf(Last).empty())
    return collect(Place, [](const Binding &) { return true; });
  bool IsDependent = isTemplateParameter(Last, *Name->File) ||
                     llvm::any_of(basesOf(Last), [&](StringRef Base) {
                       return isTemplateParameter(Base, *Name->File);
                     });
  // An alias may compute its class.
  for (const Token *Alias : Sources.occurrences(Last))
    if (!IsDependent && !Alias->Next->is(":", "final") &&
        (Alias->Prev->is("using") || !basesAt(Alias).empty()) &&
        computesType(Alias)) {
      Answer Found = resolveAnyMember(Place);
      Found.InDoubt = true;
      return Found;
    }
  if (IsDependent)
    return resolveAnyMember(Place);
  // What the project does not define may be an alias of any of its classes.
  if (llvm::any_of(Sources.occurrences(Last),
                   [](const Token *Other) {
                     return Other->Next->is("{", ":", "final") ||
                            Other->Prev->is("namespace", "using") ||
                            !basesAt(Other).empty();
                   }) ||
      (Qualifiers.front() == "std" && !Last.ends_with("type")))
    return {};
  Answer Found = resolveAnyMember(Place);
  Found.InDoubt = !Found.Entities.empty();
  return Found;
}

/// Whether classes of this name are defined in two scopes.
bool Lookup::hasTwin(StringRef Class) {
  std::set<llvm::SmallVector<StringRef>> Scopes;
  for (const Token *Name : Sources.occurrences(Class))
    if (Name->Next->is("{", ":", "final") &&
        qualifierStart(Name)->Prev->is("class", "struct"))
      Scopes.insert(fullScopeOf(Name));
  return Scopes.size() > 1;
}

Answer Lookup::resolveOutward(const Token *Place) {
  Scope Around = scopeOf(Place);
  bool IsShadowed = false;
  for (ArrayRef<StringRef> Path = Around.Path;; Path = Path.drop_back()) {
    // Of two classes with one name, we can't tell which has the namesake.
    auto MayBeOwn = [&](const Binding &Bound) {
      if (Bound.Id || Bound.Scope == toStrings(Path) ||
          !hasTwin(Bound.Scope.back()))
        return true;
      IsShadowed |= canSee(Place, Bound);
      return false;
    };
    Answer Found = collect(Place, [&](const Binding &Bound) {
      if (!Bound.IsMember)
        return Bound.Scope == toStrings(Path);
      return !Path.empty() && !Bound.Scope.empty() &&
             Bound.Scope.back() == Path.back() && MayBeOwn(Bound);
    });
    if (isEmpty(Found) && !Path.empty())
      Found = collect(Place, [&](const Binding &Bound) {
        return Bound.IsMember && !Bound.Scope.empty() &&
               basesOf(Path.back()).count(Bound.Scope.back()) &&
               MayBeOwn(Bound);
      });
    IsShadowed |= Found.IsShadowed;
    if (!Found.Entities.empty())
      return {Found.Entities, Found.InDoubt || IsShadowed, IsShadowed};
    if (Found.InDoubt && !Found.IsShadowed)
      return Found;
    if (Path.empty())
      break;
  }
  if (IsShadowed)
    return {};
  // No declaration is in scope, but a macro may hide a namespace, a base class
  // or a using-directive.
  Answer Found = collect(Place, [&](const Binding &Bound) {
    return !Bound.IsMember ||
           (Bound.Id && !Known.entities()[*Bound.Id].has(Trait::Private));
  });
  Found.InDoubt = true;
  return Found;
}

Answer Lookup::resolveUnqualified(const Token *Name, const Token *Place) {
  unsigned Conditional = 0;
  bool HasElse = false;
  for (auto [Local, End] : Locals) {
    // A local in the body of a macro only hides what follows it there.
    const Token *At = *Local->Hash ? Name : Place;
    if (Local->File != At->File || Local->Hash != At->Hash ||
        Local->Offset > At->Offset || End < At->Offset ||
        (Local != At && (Local->Parent->is("[") || Local->Next->is(":")) &&
         At < Local->Parent->Partner) ||
        At->File->branchesExclude(Local->Branch, At->Branch))
      continue;
    if (At->File->branchHolds(Local->Branch, At->Branch))
      return {};
    ++Conditional;
    HasElse |= At->File->isElse(Local->Branch);
  }
  // If there are several, assume that each branch of the conditional declares
  // one.
  if (Conditional > 1 && HasElse && Known.site(Name->location()).Uses.empty())
    return {};
  Answer Found = resolveOutward(Place);
  Found.IsShadowed |= Conditional > 0;
  Found.InDoubt |= Found.IsShadowed;
  return Found;
}

Answer Lookup::resolveName(const Token *Name, const Token *Place) {
  return Name->Prev->is("::") || Name->Prev->is("template")
             ? resolveQualified(Name, Place)
             : resolveUnqualified(Name, Place);
}

Answer Lookup::resolve(const Token *Name, const Token *Place) {
  const Token *Before =
      Name->Prev->is("template") ? Name->Prev->Prev : Name->Prev;
  bool IsLabel = Name->Next->is(":") && statementStart(Name) == Name;
  if (IsLabel || Name->Next->is("::", "{") ||
      (Name->Next->isName() &&
       Sources.definitionsOf(Name->Next->Text).empty()) ||
      (Name->Next->is("(") && !IsCallable) ||
      Before->is("class", "struct", "union", "enum", "namespace", "goto",
                 "new") ||
      (Before->is("~") && Name->Next->is("(")))
    return {};
  if (Before->is(".", "->"))
    return resolveMember(Before, Place);
  Answer Found = resolveName(Name, Place);
  if (!Found.Entities.empty() || Found.HasNamesake ||
      Sources.role(Place->File->path()) != FileRole::Unbuilt)
    return Found;
  // Nothing in sight declares it, so it comes from a header that we missed.
  llvm::SaveAndRestore Widened(SeesAllHeaders, true);
  Found = resolveName(Name, Place);
  Found.InDoubt = true;
  return Found;
}

} // namespace firstuse::accessor
