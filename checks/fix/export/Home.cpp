//===- Home.cpp - The source that takes definitions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Home.h"
#include "checks/fix/text/Conditionals.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace firstuse::accessor;
using llvm::ArrayRef;
using llvm::StringRef;

namespace firstuse::exporter {

/// The branch that holds the source's code: 0, unless all of it is conditional.
static unsigned mainBranch(const SourceFile &Source) {
  std::optional<unsigned> Branch;
  for (const Token &Next : Source.tokens())
    if (!*Next.Hash && (!Branch || Source.branchHolds(Next.Branch, *Branch)))
      Branch = Next.Branch;
  return Branch.value_or(0);
}

static bool alwaysIncludes(const SourceFile &Source,
                           ArrayRef<std::string> Headers,
                           const std::string &Wanted, SourceSet &Sources) {
  unsigned Branch = mainBranch(Source);
  llvm::SetVector<const SourceFile *> Files;
  Files.insert(&Source);
  for (size_t Index = 0; Index < Files.size(); ++Index)
    for (const Token &Next : Files[Index]->tokens()) {
      StringRef Spelled = includedBy(Next);
      if (Spelled.empty() ||
          (Index == 0 ? !Source.branchHolds(Next.Branch, Branch)
                      : Next.File->isConditional(Next.Branch)))
        continue;
      for (const std::string &Header : Headers)
        if (StringRef(Header).ends_with(("/" + Spelled).str())) {
          if (Header == Wanted)
            return true;
          if (Sources.includes(Header, Wanted))
            Files.insert(Sources.file(Header));
        }
    }
  return false;
}

/// Whether a pragma has set warnings or code generation for a region that holds
/// the token. The visibility belongs to the declaration, which stays.
static bool isInPragmaRegion(const Token &Inside) {
  int Depth = 0;
  for (const Token &Next : Inside.File->tokensIn(0, Inside.Offset))
    if (*Next.Hash && Next.Hash->Next->is("pragma") &&
        !Next.Prev->is("visibility"))
      Depth += Next.is("push", "push_options") - Next.is("pop", "pop_options");
  return Depth > 0;
}

/// Whether the source gives this name a meaning that its headers can't see.
static bool isOwnName(const Token &Name) {
  if (*Name.Hash)
    return Name.macro() == &Name || Name.Prev->is("undef");
  if (Name.Parent->is("(") || !isDeclared(&Name))
    return false;
  Scope Around = scopeOf(&Name);
  return !Around.InFunction && !Around.InClass &&
         (Around.InUnnamedNamespace || statementHas(&Name, {"static"}));
}

/// The scope of a declared name, and the types of its parameters.
static llvm::SmallVector<StringRef> signatureOf(const Token *Name) {
  llvm::SmallVector<StringRef> Words = fullScopeOf(Name);
  if (!Name->Next->is("("))
    return Words;
  bool InDefault = false;
  for (const Token *At = Name->Next; *At && At < Name->Next->Partner;
       At = At->Next) {
    if (At->Parent == Name->Next && At->is("=", ","))
      InDefault = At->is("=");
    if (!InDefault && !isDeclared(At))
      Words.push_back(At->Text);
  }
  return Words;
}

/// Whether the files in \p Read declare something with this name, such as a
/// better overload, that the function does not see where it is.
static bool hasLaterNamesake(StringRef Word, Span Function,
                             ArrayRef<std::string> Read, SourceSet &Sources) {
  // Earlier edits have made this copy of the header.
  const SourceFile &Header = *Function.First->File;
  std::vector<const Token *> Names = Sources.occurrences(Word);
  llvm::erase_if(Names, [&](const Token *Name) {
    return Name->File->path() == Header.path();
  });
  for (const Token &Name : Header.tokens())
    if (Name.Text == Word)
      Names.push_back(&Name);
  std::set<llvm::SmallVector<StringRef>> Seen, Later;
  for (const Token *Name : Names) {
    bool IsImport =
        Name->Next->is(";") && qualifierStart(Name)->Prev->is("using");
    if (*Name->Hash || Name->Parent->is("(") ||
        (!IsImport && (Name->Prev->is("::") || !isDeclared(Name))))
      continue;
    Scope Around = scopeOf(Name);
    // A member hides whatever the namespaces declare.
    if (Around.InClass && Name->Parent == Function.First->Parent)
      return false;
    if (Around.InFunction || Around.InClass)
      continue;
    if (Name->File == &Header
            ? Name <= Function.Last
            : Sources.includes(Header.path(), Name->File->path()))
      Seen.insert(signatureOf(Name));
    else if (llvm::is_contained(Read, Name->File->path()))
      Later.insert(signatureOf(Name));
  }
  // A using-directive may join two sets of overloads, a library's too.
  bool IsLibraryCall =
      Seen.empty() && llvm::any_of(Function.tokens(), [&](const Token &Next) {
        return Next.Text == Word && Next.Next->is("(") && !Next.Prev->is("::");
      });
  if (Seen.size() > 1 || IsLibraryCall)
    for (const Token &Next : Sources.file(Read.front())->tokens())
      if (Next.Next->is(";") && qualifierStart(&Next)->Prev->is("namespace") &&
          !llvm::is_contained(scopeOf(Function.First).Path, Next.Text) &&
          (IsLibraryCall ||
           llvm::any_of(Seen, [&](ArrayRef<StringRef> Signature) {
             return llvm::is_contained(Signature.take_until([](StringRef Part) {
               return Part == "(";
             }),
                                       Next.Text);
           })))
        return true;
  return !std::includes(Seen.begin(), Seen.end(), Later.begin(), Later.end());
}

static bool isUnder(const Token *Inside, const Conditional &Needed) {
  return llvm::any_of(conditionsOf(Inside), [&](const Conditional &Given) {
    return isSameCondition(Needed, Given);
  });
}

/// Whether the project includes the header, and always under the condition.
static bool isOnlyReadUnder(StringRef Header, const Conditional &Needed,
                            SourceSet &Sources) {
  llvm::SetVector<StringRef> Headers;
  Headers.insert(Header);
  for (size_t Next = 0; Next < Headers.size(); ++Next) {
    StringRef Path = Headers[Next];
    bool IsIncluded = false;
    for (StringRef User : Sources.filesSpelling(llvm::sys::path::stem(Path)))
      for (const Token &Hash : Sources.file(User)->tokens()) {
        if (StringRef Name = includedBy(Hash);
            Name.empty() || !Path.ends_with(("/" + Name).str()))
          continue;
        IsIncluded = true;
        if (isUnder(&Hash, Needed))
          continue;
        if (isMainFileName(User))
          return false;
        Headers.insert(User);
      }
    if (!IsIncluded)
      return false;
  }
  return true;
}

/// Whether the source's code is compiled wherever the declaration is.
static bool hasSameConditions(const SourceFile &Source, const Token *Declared,
                              SourceSet &Sources) {
  unsigned Branch = mainBranch(Source);
  const Token *Code = llvm::find_if(Source.tokens(), [&](const Token &Next) {
    return Next.Branch == Branch && !*Next.Hash;
  });
  return Branch == 0 ||
         llvm::all_of(conditionsOf(Code), [&](const Conditional &Needed) {
           return isUnder(Declared, Needed) ||
                  isOnlyReadUnder(Declared->File->path(), Needed, Sources);
         });
}

/// Whether a macro that its user defines can change what the function does.
static bool isConfigurable(Span Function, SourceSet &Sources) {
  return llvm::any_of(Function.tokens(), [&](const Token &Next) {
    return *Next.Hash ||
           (Next.isName() && Next.Parent != Function.First->Parent &&
            !isInAssertion(&Next) && !isAssertionName(Next.Text) &&
            isConditionalMacro(Next.Text, Sources));
  });
}

/// Whether a header declares it as a constant under a condition, or as a static
/// function, of which the compiler warns once it is unused.
static bool tiesToHeader(const Token *Name) {
  if (isMainFileName(Name->File->path()) || !isDeclared(Name) ||
      localScopeEnd(Name))
    return false;
  if (Name->Next->is("("))
    return statementHas(Name, {"static"}) && !scopeOf(Name).InClass &&
           !statementHas(Name, {"inline", "constexpr", "template"});
  return Name->File->isConditional(Name->Branch) &&
         statementHas(Name, {"const", "constexpr"});
}

bool onlyKeepsState(Span Body, SourceSet &Sources) {
  const Token *Open = Body.Last->Partner;
  for (const Token &Next : Span{Open, Body.Last}.tokens()) {
    if (Next.isName() &&
        llvm::any_of(Sources.occurrences(Next.Text), tiesToHeader))
      return false;
    bool Calls = Next.is("<<") || (Next.isName() && !Next.Prev->is(".", "->") &&
                                   (Next.Next->is("(", "<", "::") ||
                                    !Sources.definitionsOf(Next.Text).empty()));
    if (!Calls)
      continue;
    const Token *Outer = &Next;
    while (*Outer && Outer->Parent != Open)
      Outer = Outer->Parent;
    if (!statementHas(Outer->Next,
                      {"static", "thread_local", "using", "struct"}))
      return false;
  }
  return true;
}

bool canTake(const SourceFile &Source, const Summary &Facts, Span Function,
             SourceSet &Sources) {
  if (!hasSameConditions(Source, Function.First, Sources) ||
      isConfigurable(Function, Sources) || isInPragmaRegion(*Function.First) ||
      Sources.includes(Function.First->File->path(), Source.path()))
    return false;
  // A source that another includes may be compiled twice into one binary.
  for (StringRef Path :
       Sources.filesSpelling(llvm::sys::path::stem(Source.path())))
    if (Sources.role(Path) == FileRole::Built &&
        Sources.includes(Path, Source.path()))
      return false;
  auto Headers = llvm::to_vector_of<std::string>(Facts.paths());
  Words Used, Declared;
  for (const Token &Next : Function.tokens())
    if (Next.isName() && !Next.Prev->is(".", "->"))
      (isDeclared(&Next) ? Declared : Used).insert(Next.Text);
  for (const Token &Next : Function.tokens())
    if (Next.isName() && !Next.Prev->is(".", "->") && !Next.Next->is("::") &&
        !Declared.count(Next.Text) &&
        !llvm::is_contained(qualifiersOf(&Next), "std") &&
        hasLaterNamesake(Next.Text, Function, Headers, Sources))
      return false;
  return alwaysIncludes(Source, Headers, Function.First->File->path(),
                        Sources) &&
         llvm::none_of(Source.tokens(), [&](const Token &Next) {
           return Used.count(Next.Text) && !Declared.count(Next.Text) &&
                  isOwnName(Next);
         });
}

/// Leaves alone text in which a literal or a macro spans lines.
static std::string indented(StringRef Text, StringRef Margin) {
  if (Text.contains("R\"") || Text.contains("\\\n") || Text.contains("\\\r"))
    return (Margin + Text).str();
  std::string Result;
  llvm::ListSeparator Break("\n");
  for (StringRef Line : llvm::split(Text, '\n'))
    Result +=
        (StringRef(Break) + (Line.trim().empty() ? "" : Margin) + Line).str();
  return Result;
}

static std::string write(ArrayRef<Definition> Run,
                         ArrayRef<std::string> Namespaces, StringRef Margin,
                         const std::string &Newline) {
  std::string Text;
  for (StringRef Directive : Run.front().Directives)
    Text += Directive.str() + Newline;
  for (const std::string &Name : Namespaces)
    Text += "namespace " + Name + " {" + Newline;
  std::string Gap = Namespaces.empty() ? "" : Newline;
  Text += Gap;
  for (const Definition &Next : Run) {
    if (&Next != Run.begin() && !Next.IsVariable)
      Text += Newline;
    Text += indented(Next.Text, Margin) + Newline;
  }
  Text += Gap;
  for (const std::string &Name : llvm::reverse(Namespaces))
    Text += "} // namespace " + Name + Newline;
  for (unsigned Count = Run.front().Conditionals; Count > 0; --Count)
    Text += "#endif" + Newline;
  return Text;
}

/// Adds definitions that have the same surroundings.
static void addRun(ArrayRef<Definition> Run, EditBuffer &Out) {
  const SourceFile &File = Out.File;
  StringRef Text = File.text();
  unsigned Branch = mainBranch(File);
  const Token *Last = nullptr;
  for (const Token &Next : File.tokens())
    if (Next.Branch == Branch && !*Next.Hash)
      Last = &Next;

  unsigned At = Text.size();
  if (Branch != 0)
    At = std::min(Text.find('\n', Last->End), Text.size() - 1) + 1;
  ArrayRef<std::string> Missing = Run.front().Namespaces;
  bool IsInside = false;
  StringRef Margin;
  for (; Last && Last->is("}") && Last->StartsLine && Last->Branch == Branch;
       Last = Last->Prev) {
    std::optional<std::vector<std::string>> Names = namespaceAt(Last->Partner);
    if (!Names || Names->empty() ||
        Missing.take_front(Names->size()) != ArrayRef(*Names))
      break;
    Missing = Missing.drop_front(Names->size());
    At = File.lineStart(Last->Offset);
    IsInside = true;
    if (const Token *First = Last->Partner->Next;
        First->StartsLine && First != Last)
      Margin = File.indentAt(First->Offset);
  }

  const std::string &Newline = Out.Style.Newline;
  StringRef Before = Text.take_front(At);
  std::string Added =
      write(Run, Missing, Missing.empty() ? Margin : "", Newline);
  if (Before.ends_with(Newline + Newline))
    Added += IsInside ? Newline : "";
  else
    Added.insert(0, Before.ends_with("\n") ? Newline : Newline + Newline);
  Out.replace(At, At, Added);
}

void addDefinitions(ArrayRef<Definition> All, EditBuffer &Out) {
  while (!All.empty()) {
    ArrayRef<Definition> Run = All.take_while([&](const Definition &Next) {
      return Next.Namespaces == All.front().Namespaces &&
             Next.Directives == All.front().Directives;
    });
    addRun(Run, Out);
    All = All.drop_front(Run.size());
  }
}

} // namespace firstuse::exporter
