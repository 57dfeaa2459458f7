//===- VariantFlags.cpp - The switches of a project -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/VariantFlags.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace firstuse::accessor;

namespace firstuse {

/// Above any level of logging or checking.
constexpr llvm::StringLiteral HighLevel = "100";

/// The value of a tested macro that makes its comparison true.
static std::string valueFor(const Token &Macro) {
  const Token *Test = Macro.Next, *Other = Test->Next;
  if (Test->is(">") && Other->is("="))
    Other = Other->Next;
  unsigned Number = 0;
  if (Test->is("==", ">", ">=") && !Other->Text.getAsInteger(0, Number))
    return utostr(Number + (Test->is(">") && Other == Test->Next));
  if (Test->is("==", ">=") && Other->isName())
    return Other->Text.str();
  return Test->is(">", ">=") || Macro.Prev->is("<=") ? HighLevel.str() : "1";
}

/// What the command line defines the macro as.
static std::optional<StringRef> valueIn(const CompileJob &Job,
                                        StringRef Macro) {
  std::optional<StringRef> Value;
  for (StringRef Flag : Job.Arguments)
    if (Flag.consume_front("-D") && Flag.split('=').first == Macro)
      Value = Flag == Macro ? "1" : Flag.split('=').second;
  return Value;
}

/// Whether its value may decide which code runs, as in `if (LEVEL > 1)`.
static bool decides(const Token &Macro) {
  for (const Token *Open = Macro.Parent; Open->is("("); Open = Open->Parent)
    if (Open->Prev->is("if", "constexpr", "switch"))
      return true;
  return Macro.Next->is("?", "&&", "||") ||
         (Macro.Prev->is("=") && Macro.Next->is(";"));
}

namespace {
/// What the sources do with macros.
struct MacroUses {
  void read(const SourceFile &File, ArrayRef<FileIndex> Readers);

  /// The jobs that read a test, by "MACRO=VALUE".
  using Tests = MapVector<std::string, std::set<FileIndex>,
                          std::map<std::string, unsigned>>;
  Tests InDirectives, InCode;
  std::set<FileIndex> Asserting;
  /// Those that the project always defines, and those that have a default.
  StringSet<> Fixed, Defaulted;
};
} // namespace

void MacroUses::read(const SourceFile &File, ArrayRef<FileIndex> Readers) {
  for (const Token &Word : File.tokens()) {
    if (Word.is("assert"))
      Asserting.insert(Readers.begin(), Readers.end());
    // Reserved names belong to the platform, which we can't change. Those for
    // debugging are the user's to set.
    if (!Word.isName() ||
        (Word.Text.starts_with("_") && !Word.Text.contains("DEBUG")) ||
        Word.is("defined") || (*Word.Hash && Word.Prev == Word.Hash) ||
        Word.Next->is("("))
      continue;
    Tests *List = nullptr;
    if (Word.macro() == &Word)
      (File.isConditional(Word.Branch) ? Defaulted : Fixed).insert(Word.Text);
    else if (*Word.Hash && Word.Hash->Next->is("if", "ifdef", "ifndef", "elif",
                                               "elifdef", "elifndef"))
      List = &InDirectives;
    else if (none_of(Word.Text, isLower) && decides(Word))
      List = &InCode;
    if (List)
      (*List)[(Word.Text + "=" + valueFor(Word)).str()].insert(Readers.begin(),
                                                               Readers.end());
  }
}

std::vector<VariantFlag> findVariantFlags(Workspace &Space) {
  SetVector<StringRef> Files;
  for (const Finding &Each : Space.Found.findings())
    Files.insert(Each.Where.File);
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job)
    for (const std::string &Path : Space.Found.sourcesOf(Job))
      Files.insert(Path);
  MacroUses Uses;
  for (StringRef Path : Files)
    // Tokens take much memory, so they are not kept.
    if (Space.Sources.contains(Path))
      Uses.read(SourceFile(Path.str(), Space.Sources.text(Path)),
                Space.readersOf(Path.str()));

  std::vector<VariantFlag> All;
  // The library's header tests this one.
  VariantFlag Debug{"NDEBUG", "-UNDEBUG", {}};
  copy_if(Uses.Asserting, std::back_inserter(Debug.Jobs), [&](FileIndex Job) {
    return valueIn(Space.Build.Jobs[Job], Debug.Macro).has_value();
  });
  if (!Debug.Jobs.empty())
    All.push_back(Debug);
  for (const MacroUses::Tests *List : {&Uses.InDirectives, &Uses.InCode})
    for (const auto &[Test, Jobs] : *List) {
      auto [Macro, Value] = StringRef(Test).split('=');
      if (Jobs.empty() || Uses.Fixed.contains(Macro))
        continue;
      std::optional<StringRef> Given =
          valueIn(Space.Build.Jobs[*Jobs.begin()], Macro);
      bool IsCode = List == &Uses.InCode;
      if (IsCode &&
          (Given ? !all_of(*Given, isDigit) : !Uses.Defaulted.contains(Macro)))
        continue;
      std::string Flag = Given != Value ? "-D" + Test
                         : IsCode       ? "-D" + Macro.str() + "=0"
                                        : "-U" + Macro.str();
      if (none_of(All,
                  [&](const VariantFlag &Old) { return Old.Flag == Flag; }))
        All.push_back({Macro.str(), Flag, {Jobs.begin(), Jobs.end()}});
    }
  return All;
}

} // namespace firstuse
