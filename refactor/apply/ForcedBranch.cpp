//===- ForcedBranch.cpp - A skipped branch, switched on -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/ForcedBranch.h"
#include "checks/fix/export/Macros.h"
#include "checks/fix/export/Surroundings.h"

using namespace llvm;
using namespace firstuse::accessor;
using namespace firstuse::exporter;

namespace firstuse {

Overlay ForcedBranch::applyTo(Overlay Texts, const Workspace &Space) const {
  std::string &Text =
      Texts.try_emplace(Path, Space.Sources.text(Path)).first->second;
  SourceFile File(Path, Text);
  std::vector<Edit> Edits;
  std::vector<std::vector<std::string>> Open;
  for (const Token &Hash : File.tokens()) {
    if (Hash.Hash != &Hash)
      continue;
    if (Hash.Next->is("endif") && !Open.empty())
      Open.pop_back();
    if (Hash.Next->is("if", "ifdef", "ifndef"))
      Open.emplace_back();
    else if (Open.empty() ||
             !Hash.Next->is("else", "elif", "elifdef", "elifndef"))
      continue;
    std::vector<std::string> &SoFar = Open.back();
    SoFar.emplace_back(directiveText(Hash));
    auto Wanted = find_if(Conditions, [&](ArrayRef<std::string> Directives) {
      return Directives.take_front(SoFar.size()) == ArrayRef(SoFar);
    });
    if (Wanted != Conditions.end())
      Edits.push_back({Path, Hash.Offset, unsigned(SoFar.back().size()),
                       std::string(SoFar.size() == 1 ? "#if " : "#elif ") +
                           (*Wanted == SoFar ? "1" : "0")});
  }
  Text = applyEdits(Text, Edits);
  return Texts;
}

std::set<ForcedBranch> branchesOf(ArrayRef<Edit> Edits, Workspace &Space) {
  std::set<ForcedBranch> All;
  std::set<std::pair<const SourceFile *, unsigned>> Seen;
  for (const Edit &Change : Edits) {
    if (Space.readersOf(Change.File).empty())
      continue;
    const SourceFile *File = Space.Sources.file(Change.File);
    ArrayRef<Token> Before = File->tokensIn(0, Change.end());
    if (Before.empty() || !File->isConditional(Before.back().Branch) ||
        !Seen.emplace(File, Before.back().Branch).second)
      continue;
    ForcedBranch Made{Change.File, {}};
    for (ArrayRef<const Token *> Directives : conditionsOf(&Before.back())) {
      Made.Conditions.emplace_back();
      for (const Token *Hash : Directives)
        Made.Conditions.back().emplace_back(directiveText(*Hash));
    }
    if (!Made.Conditions.empty())
      All.insert(std::move(Made));
  }
  return All;
}

} // namespace firstuse
