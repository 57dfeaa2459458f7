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

/// The value of a tested macro that makes its comparison true.
static std::string valueFor(const Token &Macro) {
  const Token *Test = Macro.Next, *Other = Test->Next;
  if (Test->is(">") && Other->is("="))
    Other = Other->Next;
  unsigned Number = 0;
  if (!Test->is("==", ">", ">=") || Other->Text.getAsInteger(0, Number))
    return "1";
  return utostr(Number + (Test->is(">") && Other == Test->Next));
}

static bool defines(const CompileJob &Job, StringRef Macro, StringRef Value) {
  return any_of(Job.Arguments, [&](StringRef Flag) {
    return Flag.consume_front("-D") && Flag.consume_front(Macro) &&
           (Flag.empty() ? Value == "1"
                         : Flag.consume_front("=") && Flag == Value);
  });
}

std::vector<VariantFlag> findVariantFlags(Workspace &Space) {
  SetVector<StringRef> Files;
  for (const Finding &Each : Space.Found.findings())
    Files.insert(Each.Where.File);
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job)
    for (const std::string &Path : Space.Found.sourcesOf(Job))
      Files.insert(Path);

  MapVector<std::string, std::set<FileIndex>, std::map<std::string, unsigned>>
      Tests;
  StringSet<> Fixed;
  for (StringRef Path : Files) {
    if (!Space.Sources.contains(Path))
      continue;
    // Tokens take much memory, so they are not kept.
    SourceFile File(Path.str(), Space.Sources.text(Path));
    for (const Token &Word : File.tokens()) {
      // Reserved names belong to the platform, which we can't change.
      if (!Word.isName() || !*Word.Hash || Word.Text.starts_with("_") ||
          Word.is("defined") || Word.Prev == Word.Hash || Word.Next->is("("))
        continue;
      if (Word.macro() == &Word && !File.isConditional(Word.Branch))
        Fixed.insert(Word.Text);
      else if (Word.Hash->Next->is("if", "ifdef", "ifndef", "elif", "elifdef",
                                   "elifndef"))
        for (FileIndex Job : Space.readersOf(Path.str()))
          Tests[(Word.Text + "=" + valueFor(Word)).str()].insert(Job);
    }
  }

  std::vector<VariantFlag> All;
  for (const auto &[Test, Jobs] : Tests) {
    auto [Macro, Value] = StringRef(Test).split('=');
    if (!Fixed.contains(Macro))
      All.push_back({Macro.str(),
                     defines(Space.Build.Jobs[*Jobs.begin()], Macro, Value)
                         ? "-U" + Macro.str()
                         : "-D" + Test,
                     {Jobs.begin(), Jobs.end()}});
  }
  return All;
}

} // namespace firstuse
