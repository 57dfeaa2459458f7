//===- FastParser.cpp - Summaries at less cost ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/fast/FastParser.h"
#include "checks/extract/Extract.h"
#include "checks/model/Archive.h"
#include "refactor/fast/QuickAction.h"
#include "refactor/project/Files.h"
#include "refactor/project/Parse.h"
#include "refactor/project/Workers.h"
#include "clang/Frontend/FrontendAction.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace firstuse {

using Words = std::vector<std::string>;

/// Precompiling a header costs about as much as parsing it twice.
constexpr size_t FewestUsers = 4;
/// This many jobs earn a header that is built with all their macros.
constexpr size_t FewestForOwnMacros = 8;
constexpr size_t MostSamples = 6;

static bool setsMacro(StringRef Flag) {
  return Flag.starts_with("-D") || Flag.starts_with("-U");
}

/// A job's arguments, less its source and what is the project's own.
static Words libraryArguments(const CompileJob &Job, const Project &Build,
                              bool KeepMacros) {
  Words Kept;
  for (ArrayRef Rest = ArrayRef(Job.Arguments).drop_back(); !Rest.empty();
       Rest = Rest.drop_front()) {
    StringRef Flag = Rest.front();
    if (Rest.size() >= 4 && Flag == "-Xclang" && Rest[1] == "-include" &&
        (isWithin(Rest[3], Build.Root) ||
         isWithin(Rest[3], Build.BuildFolder))) {
      Rest = Rest.drop_front(3);
      continue;
    }
    StringRef Macro = Flag.substr(2).split('=').first;
    bool IsReserved = Macro.starts_with("_") || Macro == "NDEBUG";
    if (setsMacro(Flag)
            ? IsReserved || (KeepMacros && !Macro.ends_with("_EXPORTS"))
            : !Flag.starts_with("-I") && !Flag.starts_with("-iquote"))
      Kept.push_back(Flag.str());
  }
  return Kept;
}

FastParser::FastParser(const Project &Build, ArrayRef<FileIndex> Jobs,
                       unsigned Parallel)
    : Build(Build) {
  std::vector<Group> Groups = formGroups(Jobs);
  if (Groups.empty() || sys::fs::createUniqueDirectory("firstuse", Folder)) {
    Folder.clear();
    return;
  }
  chooseIncludes(Groups, Parallel);
  precompileAll(Groups, Parallel);
}

FastParser::~FastParser() {
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
}

std::vector<FastParser::Group>
FastParser::formGroups(ArrayRef<FileIndex> Jobs) const {
  std::vector<Group> Groups;
  std::vector<FileIndex> Left(Jobs);
  erase_if(Left, [&](FileIndex File) {
    return is_contained(Build.Jobs[File].Arguments, "--driver-mode=cl");
  });
  for (bool KeepMacros : {true, false}) {
    std::map<Words, std::vector<FileIndex>> ByArguments;
    for (FileIndex File : std::exchange(Left, {}))
      ByArguments[libraryArguments(Build.Jobs[File], Build, KeepMacros)]
          .push_back(File);
    for (auto &[Arguments, Members] : ByArguments) {
      if (Members.size() >= (KeepMacros ? FewestForOwnMacros : FewestUsers))
        Groups.push_back({Arguments, Members, {}});
      else
        append_range(Left, Members);
    }
  }
  return Groups;
}

void FastParser::chooseIncludes(MutableArrayRef<Group> Groups,
                                unsigned Parallel) const {
  auto SamplesOf = [](const Group &Each) {
    size_t Count = std::min(MostSamples, Each.Jobs.size() / FewestUsers);
    SmallVector<FileIndex> Samples;
    for (size_t Part = 0; Part < Count; ++Part)
      Samples.push_back(
          Each.Jobs[(2 * Part + 1) * Each.Jobs.size() / (2 * Count)]);
    return Samples;
  };
  std::vector<FileIndex> Samples;
  for (const Group &Each : Groups)
    append_range(Samples, SamplesOf(Each));

  std::map<FileIndex, Words> Found;
  runWorkers(
      Samples, Parallel,
      [&](FileIndex File) -> Expected<std::string> {
        Expected<Words> Names = libraryIncludes(Build.Jobs[File], Build.Root);
        if (!Names)
          return Names.takeError();
        return toBytes(*Names);
      },
      [&](FileIndex File, Expected<std::string> Bytes) {
        Found[File] = expectedToOptional(Bytes ? fromBytes<Words>(*Bytes)
                                               : Bytes.takeError())
                          .value_or(Words());
      });
  // Each sample stands for enough jobs to make its headers worth sharing.
  for (Group &Each : Groups)
    for (FileIndex File : SamplesOf(Each))
      for (const std::string &Name : Found[File])
        if (!is_contained(Each.Includes, Name))
          Each.Includes.push_back(Name);
}

void FastParser::precompileAll(ArrayRef<Group> Groups, unsigned Parallel) {
  auto StemOf = [&](unsigned Index) {
    return (Folder + "/" + Twine(Index)).str();
  };
  std::vector<unsigned> Wanted;
  for (auto [Index, Each] : enumerate(Groups))
    if (!Each.Includes.empty()) {
      Wanted.push_back(Index);
      for (const char *Suffix : {".h", ".pch"})
        sys::RemoveFileOnSignal(StemOf(Index) + Suffix);
    }
  runWorkers(
      Wanted, Parallel,
      [&](unsigned Index) -> Expected<std::string> {
        CompileJob Job = Build.Jobs[Groups[Index].Jobs.front()];
        Job.Arguments = Groups[Index].Arguments;
        Job.Arguments.emplace_back();
        Expected<SharedHeader> Made =
            precompile(std::move(Job), Groups[Index].Includes, StemOf(Index));
        if (!Made)
          return Made.takeError();
        return toBytes(*Made);
      },
      [&](unsigned Index, Expected<std::string> Bytes) {
        Expected<SharedHeader> Made =
            Bytes ? fromBytes<SharedHeader>(*Bytes) : Bytes.takeError();
        if (!Made)
          return consumeError(Made.takeError());
        copy_if(Groups[Index].Arguments, std::back_inserter(Made->MacroFlags),
                setsMacro);
        Made->Root = Build.Root;
        Headers.push_back(std::move(*Made));
        for (FileIndex File : Groups[Index].Jobs)
          HeaderOf[File] = &Headers.back();
      });
}

Expected<Summary> FastParser::summarize(FileIndex File, const Catalogue &Known,
                                        std::vector<Input> &Inputs) const {
  CompileJob Job = Build.Jobs[File];
  const SharedHeader *Shared = HeaderOf.lookup(File);
  // We have just built it with these flags, and Watch sees to the macros.
  if (Shared) {
    // Setting them again would undo what a library made of them.
    erase_if(Job.Arguments, [&](const std::string &Flag) {
      return is_contained(Shared->MacroFlags, Flag);
    });
    Job.Arguments.insert(Job.Arguments.begin() + 1,
                         {"-Xclang", "-include-pch", "-Xclang", Shared->Path,
                          "-Xclang", "-fno-validate-pch"});
  }
  Summary Facts;
  auto Extract = [&](clang::ASTContext &Context) {
    Facts = extractSummary(Context, Known, Build.Root, Precompiled::Libraries);
  };
  if (Error Failure =
          parse(Job, {}, makeQuickAction(Shared, Known, Extract), &Inputs))
    return Failure;
  if (Shared) {
    append_range(Inputs, Shared->Inputs);
    erase_if(Inputs,
             [&](const Input &Each) { return isWithin(Each.Path, Folder); });
  }
  return Facts;
}

} // namespace firstuse
