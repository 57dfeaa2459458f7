//===- JobBuilder.cpp - Which commands become jobs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/JobBuilder.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/Exclusions.h"
#include "refactor/project/Files.h"
#include "refactor/project/LinkStep.h"
#include "refactor/project/flags/Translate.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace firstuse {

bool JobBuilder::isExcluded(StringRef File) {
  // An object with no command, such as a.cpp.o, goes by its source's name too.
  return !Excluded.empty() &&
         (Excluded.matches(File, Build.Root) ||
          Excluded.matches(isObjectName(File) ? File.rsplit('.').first.str()
                                              : realPath(File),
                           Build.Root));
}

void JobBuilder::countLeftOut(StringRef File, StringRef Why) {
  if (isExcluded(File))
    ++Build.Excluded;
  else
    Build.Failures.push_back({realPath(File), Why.str()});
}

void JobBuilder::fail(StringRef File, StringRef Object, StringRef Why) {
  Outputs.insert(Object);
  Sources.insert(realPath(File));
  CompileJob Job{realPath(File), "", Object.str()};
  Job.IsLeftOut = true;
  Job.HasCommand = false;
  Build.Jobs.push_back(std::move(Job));
  countLeftOut(File, Why);
}

static bool isInput(const Compilation &Unit) {
  return any_of(Unit.Flags.Inputs, [&](StringRef Input) {
    return sys::path::filename(Input, sys::path::Style::windows) ==
               sys::path::filename(Unit.Source.File) ||
           realPath(Input, Unit.Source.Directory) == realPath(Unit.Source.File);
  });
}

/// Ninja lists every edge, whether it compiles, copies or generates.
static bool compilesItsFile(const Compilation &Unit, bool MayBeOther) {
  const SortedFlags &Flags = Unit.OwnFlags;
  if (Flags.Last == DriverPhase::Preprocess)
    return false;
  if (MayBeOther && Unit.Kind == CompilerKind::Gcc &&
      !isCompilerName(Unit.Compiler))
    return Flags.Last == DriverPhase::Compile && isInput(Unit);
  // Bazel's extractors list each header, with the command of some source.
  return none_of(Flags.Inputs, hasSourceSuffix) || isInput(Unit);
}

void JobBuilder::add(const BuildCommand &Entry) {
  std::vector<SimpleCommand> Parts =
      splitSequence(Entry.Arguments, Entry.Directory);
  for (SimpleCommand &Part : Parts)
    addCommand(
        {Part.Directory, Entry.File, Entry.Output, std::move(Part.Arguments)},
        /*MayBeOther=*/Parts.size() > 1 || !Entry.Output.empty());
}

void JobBuilder::addCommand(const BuildCommand &Command, bool MayBeOther) {
  // Bear may also record the front end that Clang's driver starts.
  if (is_contained(Command.Arguments, "-cc1")) {
    if (hasSourceSuffix(Command.File))
      Passed[realPath(Command.File)] = true;
    return;
  }
  Expected<Compilation> Unit = readCompilation(Command, Extra);
  if (!Unit) {
    std::string Why = toString(Unit.takeError());
    if (hasSourceSuffix(Command.File))
      fail(Command.File, Command.Output, Why);
    return;
  }
  const SortedFlags &Flags = Unit->OwnFlags;
  if (!compilesItsFile(*Unit, MayBeOther)) {
    // A generator or a copy makes a file of some other kind.
    if (hasSourceSuffix(Command.File) &&
        (isObjectName(Command.Output) ||
         !sys::path::has_extension(Command.Output)))
      Passed.try_emplace(realPath(Command.File), false);
    return;
  }
  for (StringRef Input : make_filter_range(Flags.Inputs, hasSourceSuffix))
    if (std::string File = inRealFolder(Input, Command.Directory);
        File != Command.File && sys::fs::exists(File))
      Implied.emplace_back(Command).File = File;
  addUnit(std::move(*Unit));
}

void JobBuilder::addUnit(Compilation Unit) {
  StringRef File = Unit.Source.File, Output = Unit.Flags.Output;
  StringRef Language = Unit.Flags.Language;
  Outputs.insert(Output);
  Sources.insert(realPath(File));
  if (Output.consume_back(".gch") || Output.consume_back(".pch")) {
    if (isHeaderName(File))
      Precompiled[Output] = File;
  } else if (is_contained<StringRef>({"c", "c++", "cuda", "hip"}, Language)) {
    bool IsExcluded = isExcluded(File);
    Build.Excluded += IsExcluded;
    (IsExcluded ? Unwanted : Wanted).push_back(std::move(Unit));
  } else if (Language.contains("c++") && !Language.ends_with("header")) {
    countLeftOut(File, "firstuse does not read the language '" +
                           Language.str() + "'");
    Unwanted.push_back(std::move(Unit));
  }
}

void JobBuilder::translate() {
  StringSet<> Listed = Sources;
  for (const BuildCommand &Command : std::exchange(Implied, {}))
    if (!Listed.contains(realPath(Command.File)))
      addCommand(Command, /*MayBeOther=*/false);
  for (const auto &[File, IsForFrontend] : Passed) {
    if (Sources.contains(File))
      continue;
    if (IsForFrontend)
      fail(File, "", "its only command is for Clang's front end (-cc1)");
    else if (!isExcluded(File))
      Build.Warnings.push_back("skipping the entry for '" +
                               shortPath(File, Build.Root).str() +
                               "', whose command does not seem to compile it");
  }
  addJobs(Wanted, Precompiled, Build);
  // A fix is checked with their commands, but their faults are of no concern.
  Project Aside{Build.Root, Build.BuildFolders};
  addJobs(Unwanted, Precompiled, Aside);
  for (CompileJob &Job : Aside.Jobs) {
    Job.IsLeftOut = true;
    Build.Jobs.push_back(std::move(Job));
  }
}

} // namespace firstuse
