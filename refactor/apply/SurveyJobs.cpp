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

/// Whether a macro that the command defines has the name in its value.
static bool spells(const CompileJob &Job, StringRef Name) {
  return any_of(Job.Arguments, [&](StringRef Flag) {
    if (!Flag.starts_with("-D") || !Flag.contains(Name))
      return false;
    std::string Value = Flag.split('=').second.str();
    return any_of(SourceFile("", Value).tokens(),
                  [&](const Token &Next) { return Next.Text == Name; });
  });
}

void SurveyJobs::addDeclarers(StringRef Name, std::set<FileIndex> &Jobs) const {
  for (auto [Job, Command] : enumerate(Space.Build.Jobs))
    if (spells(Command, Name))
      Jobs.insert(Job);
  for (StringRef Word : Space.Sources.wordsFor(Name))
    for (StringRef Path : Space.Sources.filesSpelling(Word))
      addSample(Space.readersOf(Path.str()), Jobs);
}

void SurveyJobs::addNeeded(const SurveyRequest &Request,
                           std::set<FileIndex> &Jobs) const {
  auto AddReaders = [&](const std::string &Path) {
    ArrayRef<FileIndex> Readers = Space.readersOf(Path);
    if (Space.Options.Estimates)
      addSample(Readers, Jobs);
    else
      Jobs.insert(Readers.begin(), Readers.end());
  };
  for_each(Request.Files, AddReaders);
  for (const Location &Slot : Request.Slots)
    addSample(Space.readersOf(Slot.File), Jobs);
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
    for (StringRef Word : Space.Sources.wordsFor(Name))
      for (StringRef Path : Space.Sources.filesSpelling(Word))
        for (FileIndex Job : Space.readersOf(Path.str()))
          Readers.set(Job);
    for (auto [Job, Command] : enumerate(Space.Build.Jobs))
      Counts[Job] += Readers[Job] || spells(Command, Name);
  }
  for (const Location &Slot : Request.Slots)
    for (FileIndex Job : Space.readersOf(Slot.File))
      ++Counts[Job];
  return Counts;
}

} // namespace firstuse
