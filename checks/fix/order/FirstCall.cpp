//===- FirstCall.cpp - The call that builds a dependency ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/order/FirstCall.h"
#include "checks/fix/export/Surroundings.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace firstuse::accessor;
using namespace firstuse::exporter;
using llvm::StringRef;

namespace firstuse {
namespace {

/// The conditionals that a new line must be inside.
class Guards {
public:
  explicit Guards(const Token *Place) : Given(conditionsOf(Place)) {}

  /// Adds those of a token, unless the place has them.
  void require(const Token *Needed) {
    for (const Conditional &Next : conditionsOf(Needed))
      if (llvm::none_of(llvm::concat<Conditional>(Given, Added),
                        [&](const Conditional &Known) {
                          return isSameCondition(Known, Next);
                        }))
        Added.push_back(Next);
  }
  bool empty() const { return Added.empty(); }
  std::string around(const std::string &Lines, StringRef Newline) const {
    std::string Text;
    for (const Conditional &Next : Added) {
      const Token *Keyword = Next.front()->Next;
      if (Next.size() == 2 && Keyword->is("ifdef", "ifndef") &&
          Next.back()->Next->is("else"))
        Text += ((Keyword->is("ifdef") ? "#ifndef " : "#ifdef ") +
                 Keyword->Next->Text + Newline)
                    .str();
      else
        for (const Token *Hash : Next)
          Text += (directiveText(*Hash) + Newline).str();
    }
    Text += Lines;
    for (size_t Count = Added.size(); Count > 0; --Count)
      Text += ("#endif" + Newline).str();
    return Text;
  }

private:
  std::vector<Conditional> Given, Added;
};

} // namespace

/// The first token of a statement before which another can go, or null.
static const Token *statementOf(const Token *Inside) {
  if (!Inside || *Inside->Hash ||
      !Inside->File->project()->definitionsOf(Inside->Text).empty())
    return nullptr;
  const Token *First = statementStart(Inside);
  // Past the body of a class that the statement defines.
  if (First->Prev->is("}") &&
      statementHas(First->Prev->Partner, {"struct", "class"}))
    First = statementStart(First->Prev->Partner);
  return (!*First->Prev || First->Prev->is(";", "{", "}")) &&
                 First->Branch == Inside->Branch &&
                 !First->is("else", "case", "default", "template", "extern") &&
                 !scopeOf(First).InClass
             ? First
             : nullptr;
}

/// The directive of \p File that names a header, or null. The folder may be one
/// of links, and a wrong guess does not compile.
static const Token *directiveFor(const SourceFile &File, StringRef Header) {
  for (const Token &Next : File.tokens())
    if (llvm::sys::path::filename(includedBy(Next)) ==
        llvm::sys::path::filename(Header))
      return &Next;
  return nullptr;
}

/// The end of the line of the last unconditional #include above all code.
static std::optional<unsigned> endOfIncludes(const Token *User) {
  std::optional<unsigned> End;
  const SourceFile &File = *User->File;
  for (const Token &Next : File.tokens().take_while(
           [](const Token &Each) { return bool(*Each.Hash); }))
    if (!includedBy(Next).empty() &&
        File.branchHolds(Next.Branch, User->Branch))
      End = File.text().find('\n', Next.Offset) + 1;
  return End;
}

/// Without the scopes that the place is in.
static std::string nameFrom(const Token *Place, StringRef Name) {
  for (StringRef Scope : scopeOf(Place).Path)
    if (!Name.consume_front((Scope + "::").str()))
      break;
  return Name.str();
}

bool writeFirstCall(const EarlierBuild &Plan, const EarlierBuild::Place &At,
                    SourceSet &Sources, std::vector<Edit> &Edits) {
  const Token *User = Sources.tokenAt(At.Where), *First = statementOf(User);
  const Token *Definition = Sources.tokenAt(Plan.Definition),
              *Example = Sources.tokenAt(At.Example);
  if (!First || !Definition || !Example || *Definition->Hash)
    return false;
  const SourceFile &File = *First->File;
  const Token *Visible = nullptr, *Included = nullptr, *Directive = nullptr;
  bool MustBeUsed = false;
  for (const Token *Name : Sources.occurrences(Definition->Text)) {
    if (*Name->Hash || !Name->Next->is("(") || !isDeclared(Name) ||
        scopeOf(Name).InFunction ||
        fullScopeOf(Name) != fullScopeOf(Definition) ||
        Sources.role(Name->File->path()) != FileRole::Built)
      continue;
    MustBeUsed |= llvm::any_of(
        Span{statementStart(Name), Name}.tokens(), [&](const Token &Next) {
          return Next.is("nodiscard", "warn_unused_result") ||
                 hasAny(expansionOf(Next.Text, Sources),
                        {"nodiscard", "warn_unused_result"});
        });
    if (!Visible && (Name->File == &File
                         ? Name < First || scopeOf(Name).InClass
                         : Sources.includes(File.path(), Name->File->path())))
      Visible = Name;
    else if (const Token *Theirs =
                 Directive ? nullptr
                           : directiveFor(*Example->File, Name->File->path()))
      std::tie(Included, Directive) = std::pair(Name, Theirs);
  }
  std::optional<unsigned> Top = endOfIncludes(First);
  if (!Visible && (!Directive || !Top || !isMainFileName(File.path())))
    return false;

  EditBuffer Out(File);
  const std::string &Newline = Out.Style.Newline;
  Guards Needed(First);
  Needed.require(Visible ? Visible : Included);
  // A configuration without the accessor may leave its source out.
  if (Example->File->isConditional(Example->Branch))
    Needed.require(Example);
  if (!Visible) {
    Needed.require(Directive);
    Guards Own(&File.tokensIn(0, *Top).back());
    Own.require(Directive);
    Out.replace(*Top, *Top,
                Own.around(directiveText(*Directive).str() + Newline, Newline));
  }
  std::string Call = nameFrom(First, Plan.Accessor) + "()";
  if (scopeOf(First).InFunction) {
    Call = (MustBeUsed ? "(void)" : "") + Call + ";";
  } else {
    // Many classes have an instance().
    llvm::SmallVector<StringRef> Scope = fullScopeOf(Definition);
    StringRef Stem = Scope.empty() || !(Definition->Prev->is("::") ||
                                        scopeOf(Definition).InClass)
                         ? Definition->Text
                         : Scope.back();
    std::string Name = (Stem.rtrim('_') + "_before_" + User->Text).str();
    if (!Sources.filesSpelling(Name).empty())
      return false;
    Call = std::string(At.HasCxx17 ? "[[maybe_unused]]"
                                   : "__attribute__((unused))") +
           " static const bool " + Name + " = ((void)" + Call + ", true);";
  }
  if (First->StartsLine) {
    unsigned Line = commentStart(First);
    std::string Margin = File.indentAt(First->Offset).str();
    std::string Comment = "// Built first, so that it is destroyed last.";
    Out.replace(
        Line, Line,
        Needed.around(Margin + Comment + Newline + Margin + Call + Newline,
                      Newline));
  } else if (Needed.empty()) {
    Out.replace(First->Offset, First->Offset, Call + " ");
  } else {
    return false;
  }
  llvm::append_range(Edits, Out.takeEdits());
  return true;
}

} // namespace firstuse
