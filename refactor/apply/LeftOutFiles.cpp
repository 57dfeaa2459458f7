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
#include "llvm/ADT/StringMap.h"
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

static std::set<StringRef> searchedFolders(const Project &Build) {
  std::set<StringRef> Folders;
  for (const CompileJob &Job : Build.LeftOut)
    for (StringRef Flag : Job.Arguments)
      if (Flag.consume_front("-I") || Flag.consume_front("-iquote") ||
          Flag.consume_front("-isystem") || Flag.consume_front("-idirafter"))
        Folders.insert(Flag);
  return Folders;
}

static bool isOwn(StringRef Path, const Project &Build) {
  return isWithin(Path, Build.Root) || Build.isGenerated(Path) ||
         Path.contains("/bazel-out/");
}

/// The real path of the text file that \p Name means in \p Folder, or "".
static std::string findText(StringRef Name, StringRef Folder) {
  std::string Path =
      sys::path::is_absolute(Name) ? Name.str() : (Folder + "/" + Name).str();
  return sys::fs::is_regular_file(Path) && !isObjectName(Path) ? realPath(Path)
                                                               : "";
}

IncludeGraph findLeftOutFiles(const Project &Build) {
  IncludeGraph Files;
  std::vector<std::string> Pending;
  auto Add = [&](const std::string &Path, const std::string &Includer) {
    if (Path.empty())
      return;
    auto [Known, IsNew] = Files.try_emplace(Path);
    Known->second.insert(Includer);
    if (IsNew)
      Pending.push_back(Path);
  };
  // All jobs share one search, which finds too much at worst.
  std::set<StringRef> Folders = searchedFolders(Build);
  StringMap<Words> Searched;
  auto Search = [&](StringRef Name, StringRef From,
                    const std::string &Includer) {
    auto [Found, IsNew] = Searched.try_emplace(Name);
    if (IsNew)
      for (StringRef Folder : Folders)
        // A library's folder may hold a link to a header of the project.
        if (std::string Path = findText(Name, Folder);
            !Path.empty() && (isOwn(Folder, Build) || isOwn(Path, Build)))
          Found->second.push_back(Path);
    Add(findText(Name, From), Includer);
    for (const std::string &Path : Found->second)
      Add(Path, Includer);
  };
  for (const CompileJob &Job : Build.LeftOut) {
    Add(findText(Job.File, ""), Job.File);
    for (StringRef Name : forcedIncludesOf(Job))
      if (!isWithin(Name, shimPath("")))
        Search(Name, Job.Directory, Job.File);
  }
  while (!Pending.empty()) {
    std::string Path = std::move(Pending.back());
    Pending.pop_back();
    std::string Text = readTextOrEmpty(Path);
    for (StringRef Name : namesInDirectives(Text))
      Search(Name, sys::path::parent_path(Path), Path);
  }
  return Files;
}

} // namespace firstuse
