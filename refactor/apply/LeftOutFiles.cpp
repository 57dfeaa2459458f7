//===- LeftOutFiles.cpp - What unparsed jobs may read ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/LeftOutFiles.h"
#include "refactor/project/Files.h"
#include "refactor/project/LinkStep.h"
#include "refactor/project/flags/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

std::vector<StringRef> forcedIncludesOf(const CompileJob &Job) {
  std::vector<StringRef> Names;
  for (auto [Position, Flag] : enumerate(Job.Arguments)) {
    if (Flag == "-include" && Position + 2 < Job.Arguments.size())
      Names.emplace_back(Job.Arguments[Position + 2]);
    else if (StringRef Name = Flag; Name.consume_front("/FI"))
      Names.push_back(Name);
  }
  return Names;
}

std::vector<StringRef> namesInDirectives(StringRef Text) {
  std::vector<StringRef> Names;
  for (StringRef Line : split(Text, '\n'))
    if (Line.ltrim().starts_with("#"))
      Names.push_back(
          getToken(Line.substr(Line.find_first_of("\"<")), "\"<>").first);
  return Names;
}

/// The folders that the jobs search, and that hold the project's headers.
static std::set<StringRef> ownFolders(const Project &Build) {
  std::set<StringRef> Folders;
  for (const CompileJob &Job : Build.LeftOut)
    for (StringRef Flag : Job.Arguments)
      if ((Flag.consume_front("-I") || Flag.consume_front("-iquote") ||
           Flag.consume_front("-isystem") ||
           Flag.consume_front("-idirafter")) &&
          (isWithin(Flag, Build.Root) || Build.isGenerated(Flag) ||
           Flag.contains("/bazel-out/")))
        Folders.insert(Flag);
  return Folders;
}

std::set<std::string> findLeftOutFiles(const Project &Build) {
  std::set<std::string> Files;
  std::vector<StringRef> Pending;
  auto Add = [&](StringRef Name, StringRef Folder) {
    std::string Path =
        sys::path::is_absolute(Name) ? Name.str() : (Folder + "/" + Name).str();
    if (sys::fs::is_regular_file(Path) && !isObjectName(Path))
      if (auto [Known, IsNew] = Files.insert(realPath(Path)); IsNew)
        Pending.emplace_back(*Known);
  };
  // All jobs share one search, which finds too much at worst.
  std::set<StringRef> Folders = ownFolders(Build);
  StringSet<> Searched;
  auto Search = [&](StringRef Name, StringRef From) {
    Add(Name, From);
    if (Searched.insert(Name).second)
      for (StringRef Folder : Folders)
        Add(Name, Folder);
  };
  for (const CompileJob &Job : Build.LeftOut) {
    Add(Job.File, "");
    for (StringRef Name : forcedIncludesOf(Job))
      if (!isWithin(Name, shimPath("")))
        Search(Name, Job.Directory);
  }
  while (!Pending.empty()) {
    StringRef Path = Pending.back();
    Pending.pop_back();
    std::string Text = readTextOrEmpty(Path);
    for (StringRef Name : namesInDirectives(Text))
      Search(Name, sys::path::parent_path(Path));
  }
  return Files;
}

} // namespace firstuse
