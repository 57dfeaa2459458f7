//===- SurveyJobs.cpp - Which files a survey parses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/SurveyJobs.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace firstuse::accessor;

namespace firstuse {

/// So many parses cost little, and may explain a branch that one would not.
constexpr size_t FewJobs = 8;

SurveyJobs::SurveyJobs(Workspace &Space) : Space(Space) {
  for (FileIndex Job = 0; Job < Space.Build.Jobs.size(); ++Job) {
    const Summary &Facts = Space.Found.summaryOf(Job);
    for (const Static &Next : make_pointee_range(Facts.Statics)) {
      if (Next.isLibrary())
        continue;
      Definition &Known = Definitions[{
          {Facts.path(Next.Where), Next.Where.Offset}, Next.Spelling}];
      if (Known.Jobs.empty() || Known.Jobs.back() != Job)
        Known.Jobs.push_back(Job);
      Known.IsExternal |= Next.Scope != StaticScope::Function &&
                          !Facts.symbol(Next.Name).Internal;
    }
  }
}

static void addSample(ArrayRef<FileIndex> All, std::set<FileIndex> &Jobs) {
  if (All.size() <= FewJobs)
    Jobs.insert(All.begin(), All.end());
  else if (none_of(All, [&](FileIndex Job) { return Jobs.count(Job); }))
    Jobs.insert(All.front());
}

std::set<StringRef> SurveyJobs::wordsFor(StringRef Name) const {
  std::set<StringRef> Words = Space.Sources.pastedParts(Name);
  Words.insert(Name);
  return Words;
}

/// A file that uses a variable has read a declaration. So once those are found,
/// their readers show every use.
void SurveyJobs::addDeclarers(StringRef Name, std::set<FileIndex> &Jobs) const {
  std::set<const SourceFile *> Seen, WithMacro;
  for (StringRef Word : wordsFor(Name))
    for (const Token *Next : Space.Sources.occurrences(Word)) {
      const SourceFile *File = Next->File;
      // Any reader may be the one that expands a macro.
      if (*Next->macro() && WithMacro.insert(File).second) {
        ArrayRef<FileIndex> Readers = Space.readersOf(File->path());
        Jobs.insert(Readers.begin(), Readers.end());
      } else if (Seen.insert(File).second) {
        addSample(Space.readersOf(File->path()), Jobs);
      }
    }
}

void SurveyJobs::addNeeded(const SurveyRequest &Request,
                           std::set<FileIndex> &Jobs) const {
  auto AddReaders = [&](const std::string &Path) {
    ArrayRef<FileIndex> Readers = Space.readersOf(Path);
    Jobs.insert(Readers.begin(), Readers.end());
  };
  for_each(Request.Files, AddReaders);
  for (const Location &Slot : Request.Slots)
    AddReaders(Slot.File);
  for (const VariableKey &Key : Request.Variables) {
    auto Found = Definitions.find(Key);
    if (Found != Definitions.end())
      addSample(Found->second.Jobs, Jobs);
    addSample(Space.readersOf(Key.Definition.File), Jobs);
    if (Found == Definitions.end() || Found->second.IsExternal)
      addDeclarers(Key.Name, Jobs);
  }
  for (const std::string &Path : Request.Samples)
    addSample(Space.readersOf(Path), Jobs);
}

std::vector<unsigned> SurveyJobs::concerns(const SurveyRequest &Request) const {
  std::vector<unsigned> Counts(Space.Build.Jobs.size());
  for (const std::string &Name : Request.Names) {
    BitVector Readers(Counts.size());
    for (StringRef Word : wordsFor(Name))
      for (StringRef Path : Space.Sources.filesSpelling(Word))
        for (FileIndex Job : Space.readersOf(Path.str()))
          Readers.set(Job);
    for (FileIndex Job : Readers.set_bits())
      ++Counts[Job];
  }
  for (const Location &Slot : Request.Slots)
    for (FileIndex Job : Space.readersOf(Slot.File))
      ++Counts[Job];
  return Counts;
}

} // namespace firstuse
