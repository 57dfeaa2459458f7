//===- ForcedBranch.cpp - A skipped branch, switched on -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/ForcedBranch.h"
#include "checks/fix/export/Macros.h"
#include "checks/fix/export/Surroundings.h"
#include "llvm/Support/Path.h"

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

/// The tokens that a fix changes, or may have passed over.
static std::vector<const Token *>
placesOf(ArrayRef<Edit> Edits, ArrayRef<StringRef> Names, Workspace &Space) {
  std::vector<const Token *> Places;
  for (const Edit &Change : Edits)
    if (ArrayRef<Token> Before =
            Space.Sources.file(Change.File)->tokensIn(0, Change.end());
        !Before.empty())
      Places.push_back(&Before.back());
  // We may have taken a use for something else.
  std::set<const SourceFile *> Edited;
  for (const Token *Place : Places)
    Edited.insert(Place->File);
  for (StringRef Name : Names)
    for (const Token *Word : Space.Sources.occurrences(Name))
      if ((Word->File->isConditional(Word->Branch) ||
           Space.readersOf(Word->File->path()).empty()) &&
          any_of(Edited, [&](const SourceFile *File) {
            return File == Word->File ||
                   Space.Sources.includes(File->path(), Word->File->path()) ||
                   Space.Sources.includes(Word->File->path(), File->path());
          }))
        Places.push_back(Word);
  return Places;
}

/// Only a branch that includes it leads to a header that no command reads.
static void addIncludes(std::vector<const Token *> &Places, Workspace &Space) {
  std::set<const SourceFile *> Unread;
  for (size_t Next = 0; Next < Places.size(); ++Next) {
    const SourceFile *Header = Places[Next]->File;
    if (!Space.readersOf(Header->path()).empty() ||
        !Unread.insert(Header).second)
      continue;
    for (StringRef Path :
         Space.Sources.filesSpelling(sys::path::stem(Header->path())))
      for (const Token &Hash : Space.Sources.file(Path)->tokens())
        if (sys::path::filename(includedBy(Hash)) ==
            sys::path::filename(Header->path()))
          Places.push_back(Hash.Next);
  }
}

std::vector<ForcedBranch>
branchesOf(ArrayRef<Edit> Edits, ArrayRef<StringRef> Names, Workspace &Space) {
  std::vector<const Token *> Places = placesOf(Edits, Names, Space);
  addIncludes(Places, Space);
  std::vector<ForcedBranch> All;
  std::set<ForcedBranch> Seen;
  std::set<std::pair<const SourceFile *, unsigned>> Branches;
  for (const Token *Place : Places) {
    const SourceFile &File = *Place->File;
    if (Space.readersOf(File.path()).empty() ||
        !File.isConditional(Place->Branch) ||
        !Branches.emplace(&File, Place->Branch).second)
      continue;
    ForcedBranch Made{File.path(), {}};
    for (ArrayRef<const Token *> Directives : conditionsOf(Place)) {
      Made.Conditions.emplace_back();
      for (const Token *Hash : Directives)
        Made.Conditions.back().emplace_back(directiveText(*Hash));
    }
    if (!Made.Conditions.empty() && Seen.insert(Made).second)
      All.push_back(std::move(Made));
  }
  return All;
}

} // namespace firstuse
