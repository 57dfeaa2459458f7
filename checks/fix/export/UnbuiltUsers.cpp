//===- UnbuiltUsers.cpp - Who else needs a moved function -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/UnbuiltUsers.h"
#include "checks/fix/accessor/Statement.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
using namespace firstuse::accessor;

namespace firstuse::exporter {

/// With more ways to the state, every includer counts as a user.
constexpr size_t MaxNames = 64;

static StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

/// The name by which code reaches the macro, function or class that holds a
/// token. Empty if it needs none, as for an operator or an initializer.
static StringRef ownerOf(const Token *Inside) {
  if (*Inside->Hash)
    return Inside->macro()->Text;
  const Token *Body = functionBody(Inside);
  while (*Body && scopeOf(Body).InFunction)
    Body = functionBody(Body);
  const Token *Last = *Body ? Body : Inside, *At = statementStart(Last);
  while (At->is("template") && *matchAngle(At->Next))
    At = matchAngle(At->Next)->Next;
  bool IsAlias = At->is("using");
  for (; *At && At < Last && !At->Next->is("(", "=", "{", ":"); At = At->Next)
    if (At->Next->is("<") && *matchAngle(At->Next))
      At = matchAngle(At->Next);
  if (At->Next->is("(", ":") || IsAlias)
    return At->isName() ? At->Text : "";
  // A field is initialized by whoever builds its class.
  Scope Around = scopeOf(At);
  return Around.InClass && !Around.Path.empty() && !statementHas(At, {"static"})
             ? Around.Path.back()
             : "";
}

/// Whether no object of the class can end without a function of \p Home.
static bool endsIn(const Summary &Home, StringRef Class) {
  std::string Destructor = (Class + "::~" + unqualified(Class)).str();
  return llvm::any_of(Home.Functions, [&](const Function *Own) {
    return !Own->Inline && Home.symbol(Own->Name).Name == Destructor;
  });
}

/// Whether the function that holds the token is given an object of the class.
static bool hasObject(const Token *Inside, StringRef Class) {
  if (Inside->Prev->is(".", "->"))
    return true;
  const Token *Body = functionBody(Inside);
  return *Body && llvm::any_of(Span{statementStart(Body), Body}.tokens(),
                               [&](const Token &Next) {
                                 return Next.Text == unqualified(Class) &&
                                        Next.Parent->is("(") &&
                                        Next.Next->is("*", "&", "const");
                               });
}

/// Whether the name is looked up in another class, which declares it too.
static bool isOfOtherClass(const Token *Word, StringRef Class,
                           SourceSet &Sources) {
  llvm::SmallVector<StringRef> Scope =
      Word->Prev->is("::") ? qualifiersOf(Word) : scopeOf(Word).Path;
  return !Word->Prev->is(".", "->") && !Scope.empty() &&
         Scope.back() != unqualified(Class) &&
         llvm::any_of(Sources.occurrences(Word->Text),
                      [&](const Token *Member) {
                        if (*Member->Hash || !isDeclared(Member))
                          return false;
                        accessor::Scope Around = scopeOf(Member);
                        return Around.InClass && !Around.Path.empty() &&
                               Around.Path.back() == Scope.back();
                      });
}

std::vector<StringRef> usersAmong(std::vector<StringRef> Users, StringRef Name,
                                  StringRef Header, SourceSet &Sources,
                                  const Summary *Home) {
  StringRef Class = Name.rsplit("::").first;
  bool ObjectsNeedHome = Home && endsIn(*Home, Class);
  llvm::SetVector<StringRef> Names;
  Names.insert(unqualified(Name));
  std::set<StringRef> Spellers;
  for (size_t Next = 0; Next < Names.size() && !Users.empty(); ++Next)
    for (const Token *Word : Sources.occurrences(Names[Next])) {
      StringRef Path = Word->File->path();
      if (Next == 0 && ((ObjectsNeedHome && hasObject(Word, Class)) ||
                        isOfOtherClass(Word, Class, Sources)))
        continue;
      if (isMainFileName(Path)) {
        Spellers.insert(Path);
      } else if (Path == Header || Sources.includes(Path, Header) ||
                 Sources.isGiven(Path, Header)) {
        if (isDeclared(Word) || Word == Word->macro())
          continue;
        // A range-based loop calls these, and GCC emits an unused static one.
        const Token *Body = functionBody(Word);
        if (llvm::is_contained({"", "begin", "end", "get"}, ownerOf(Word)) ||
            (*Body && !scopeOf(Body).InClass &&
             statementHas(Body, {"static"}) &&
             !statementHas(Body, {"inline"})) ||
            Names.size() > MaxNames)
          return Users;
        Names.insert(ownerOf(Word));
        // A library's template may call the method for the client.
        if (*Body)
          if (Scope Around = scopeOf(Body); Around.InClass &&
                                            !Around.Path.empty() &&
                                            !statementHas(Body, {"static"}))
            Names.insert(Around.Path.back());
      }
    }
  llvm::erase_if(Users, [&](StringRef Path) { return !Spellers.count(Path); });
  return Users;
}

bool isOwnSource(const Summary &Home, StringRef Header, SourceSet &Sources) {
  if (llvm::sys::path::stem(Home.source()) != llvm::sys::path::stem(Header))
    return false;
  // In a header-only mode, the header includes what the source does.
  if (llvm::any_of(Home.Functions, [&](const Function *Own) {
        return !Own->Inline && Own->Where.File &&
               !Home.symbol(Own->Name).Internal &&
               Sources.includes(Header, Home.path(Own->Where));
      }))
    return false;
  bool IsDeclared = false;
  for (const Function *Own : Home.Functions)
    if (!Own->Inline && Home.isInSource(Own->Where))
      for (const Token &Word : Sources.file(Header)->tokens())
        if (Word.Text == unqualified(Home.symbol(Own->Name).Name) &&
            Word.Next->is("(")) {
          if (!Word.File->isConditional(Word.Branch))
            return true;
          IsDeclared = true;
        }
  return !IsDeclared;
}

/// Whether a macro could define its argument as a member of \p Scope.
static bool mayOpenScope(const Token *Argument, llvm::ArrayRef<StringRef> Scope,
                         SourceSet &Sources) {
  const Token *Open = Argument->Parent;
  return Scope.empty() ||
         llvm::is_contained(scopeOf(Argument).Path, Scope.back()) ||
         expansionOf(Open->Prev->Text, Sources).count(Scope.back()) ||
         llvm::any_of(
             Span{Open, *Open->Partner ? Open->Partner : Open}.tokens(),
             [&](const Token &Next) { return Next.Text == Scope.back(); });
}

bool areLinkedWith(llvm::ArrayRef<StringRef> Users, const Summary &Home,
                   SourceSet &Sources) {
  std::set<StringRef> Callers;
  for (const Function *Own : Home.Functions) {
    const Symbol &Named = Home.symbol(Own->Name);
    if (Own->Inline || Named.Internal || Named.Key == "main" ||
        !Home.isInSource(Own->Where))
      continue;
    llvm::SmallVector<StringRef> Scope;
    StringRef(Named.Name).split(Scope, "::");
    for (const Token *Word : Sources.occurrences(Scope.pop_back_val())) {
      StringRef Path = Word->File->path();
      if ((Sources.role(Path) != FileRole::Unbuilt &&
           !Word->File->isConditional(Word->Branch)) ||
          llvm::is_contained(Home.paths(), Path))
        continue;
      accessor::Scope Around = scopeOf(Word);
      if (!Word->Next->is("(")) {
        // A macro may define a stand-in for it.
        if (!Around.InFunction && !Around.InClass && Word->Parent->is("(") &&
            statementStart(Word) == Word->Parent->Prev &&
            mayOpenScope(Word, Scope, Sources))
          return false;
        continue;
      }
      // A using-directive may stand for the outer scopes.
      llvm::SmallVector<StringRef> Spelled =
          Around.InFunction ? qualifiersOf(Word) : fullScopeOf(Word);
      bool HasScope =
          Spelled.empty()
              ? Scope.empty() || (Around.InFunction && Around.Path == Scope)
              : llvm::ArrayRef(Scope).take_back(Spelled.size()) ==
                    llvm::ArrayRef(Spelled);
      // We can't tell whose method a call is of.
      if (Around.InFunction && HasScope && !Word->Prev->is(".", "->") &&
          !Word->File->isConditional(Word->Branch) && !isUnevaluated(Word) &&
          llvm::none_of(Sources.occurrences(Word->Text), [&](const Token *Own) {
            // It may call its own function, or an overload in a header.
            return Own->File == Word->File
                       ? isDeclared(Own)
                       : !isMainFileName(Own->File->path()) &&
                             definesFunction(Own);
          }))
        Callers.insert(Path);
      else if (!Around.InFunction && HasScope && !Word->Next->skip()->is(";") &&
               !Around.InUnnamedNamespace && !statementHas(Word, {"static"}))
        return false;
    }
  }
  return llvm::all_of(Users,
                      [&](StringRef Path) { return Callers.count(Path); });
}

} // namespace firstuse::exporter
