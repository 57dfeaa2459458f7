//===- OwnCompiler.cpp - Ask the build's own compiler ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/OwnCompiler.h"
#include "refactor/parse/Workers.h"
#include "refactor/project/CommandLine.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <cstdlib>

using namespace llvm;

namespace firstuse {

std::vector<FileIndex> OwnCompiler::jobsReading(ArrayRef<Edit> Edits) const {
  std::set<FileIndex> Jobs;
  for (const auto &[Path, Own] : editsByFile(Edits))
    for (FileIndex Job : Space.readersOf(Path))
      if (!job(Job).OwnCommand.empty())
        Jobs.insert(Job);
  const Project &Build = Space.Build;
  if (!Build.LeftOut.empty()) {
    std::vector<StringRef> Unbuilt = Space.unbuiltSourcesOf(Edits);
    for (auto [Index, Job] : enumerate(Build.LeftOut))
      if (!Job.OwnCommand.empty() && is_contained(Unbuilt, Job.File))
        Jobs.insert(Build.Jobs.size() + Index);
  }
  return {Jobs.begin(), Jobs.end()};
}

const CompileJob &OwnCompiler::job(FileIndex Index) const {
  const Project &Build = Space.Build;
  return Index < Build.Jobs.size() ? Build.Jobs[Index]
                                   : Build.LeftOut[Index - Build.Jobs.size()];
}

/// \p Output starts with a digit, which is 0 if the compiler succeeded.
OwnCompiler::Messages OwnCompiler::read(StringRef Output) {
  Regex Message("^[^ ].*: (fatal error|error|warning)( #[0-9]+(-D)?)?: (.*)$");
  bool Failed = !Output.starts_with("0");
  Messages Found;
  for (StringRef Line : split(Output.drop_front(), '\n')) {
    SmallVector<StringRef> Parts;
    if (!Message.match(Line, &Parts))
      continue;
    StringRef Text = Parts[4];
    if (Parts[1] == "warning")
      Found
          .Warnings[(Text.ends_with("]") ? Text.rsplit('[').second : Parts[2])
                        .str()]
          .emplace_back(Text);
    else if (Failed && Found.Error.empty())
      Found.Error = Text;
  }
  if (Failed && Found.Error.empty())
    Found.Error = "it failed: " + Output.drop_front().split('\n').first.str();
  return Found;
}

Expected<std::map<FileIndex, OwnCompiler::Messages>>
OwnCompiler::compile(ArrayRef<FileIndex> Jobs, ArrayRef<Edit> Edits) {
  if (!Tree) {
    if (Error Failure = Mirror::create(Space.Build).moveInto(Tree))
      return Failure;
    for (StringRef Path : Space.Sources.filesSpelling("include"))
      if (StringRef Text = Space.Sources.text(Path);
          Text.contains("include \"/"))
        Absolute[Path.str()] = Text;
  }
  Overlay Texts = Space.overlayWith(Edits);
  Texts.insert(Absolute.begin(), Absolute.end());
  if (Error Failure = Tree->show(Texts))
    return Failure;
  std::map<FileIndex, Messages> All;
  runWorkers(
      "compiling the edits", Jobs, Space.Options.Parallel,
      [&](FileIndex Job) -> Expected<std::string> {
        Words Command = job(Job).OwnCommand;
        for (std::string &Word : drop_begin(Command))
          Word = Tree->map(Word);
        Command.push_back(Tree->folder() + "/" + utostr(Job) + ".out");
        FileRemover Output(Command.back());
        // We read its messages.
        setenv("LC_ALL", "C", /*replace=*/1);
        setenv("TMPDIR", Tree->folder().c_str(), /*replace=*/1);
        if (std::error_code Code = sys::fs::set_current_path(Tree->folder()))
          return errorCodeToError(Code);
        Expected<ProgramOutput> Printed = runToEnd(Command, job(Job).TimeLimit);
        if (!Printed)
          return Printed.takeError();
        return (Printed->Status ? "1" : "0") + Printed->Errors;
      },
      [&](FileIndex Job, Expected<std::string> Output) {
        All[Job] =
            Output ? read(*Output) : Messages{toString(Output.takeError())};
      });
  return All;
}

Expected<std::map<FileIndex, std::string>>
OwnCompiler::complaints(ArrayRef<FileIndex> Jobs, ArrayRef<Edit> Edits) {
  std::map<FileIndex, std::string> Found;
  if (Jobs.empty())
    return Found;
  Expected<std::map<FileIndex, Messages>> After = compile(Jobs, Edits);
  if (!After)
    return After.takeError();
  // A file that is clean with the edits needs no second run.
  std::vector<FileIndex> Unclean;
  for (const auto &[Job, Now] : *After)
    if ((!Now.Error.empty() || !Now.Warnings.empty()) && !Before.count(Job))
      Unclean.push_back(Job);
  Expected<std::map<FileIndex, Messages>> Unedited = compile(Unclean, {});
  if (!Unedited)
    return Unedited.takeError();
  Before.merge(*Unedited);

  for (const auto &[Job, Now] : *After) {
    if (!Before.count(Job))
      continue;
    Messages &Old = Before[Job];
    const CompileJob &Own = job(Job);
    if (!Old.Error.empty()) {
      Warnings.try_emplace(
          Own.OwnCommand.front(),
          "'" + Own.OwnCommand.front() + "' does not compile '" +
              shortPath(Own.File, Space.Build.Root).str() +
              "' here, so only Clang has checked the fixes in it: " +
              Old.Error);
      continue;
    }
    if (!Now.Error.empty())
      Found[Job] = Now.Error;
    for (const auto &[Kind, Texts] : Now.Warnings)
      if (const std::vector<std::string> &Known = Old.Warnings[Kind];
          Texts.size() > Known.size()) {
        auto New = find_if(
            Texts, [&](StringRef Text) { return !is_contained(Known, Text); });
        Found.try_emplace(Job, New == Texts.end() ? Texts.front() : *New);
      }
  }
  return Found;
}

} // namespace firstuse
