//===- BazelLinks.cpp - Link commands from Bazel's params files -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bazel writes the arguments of each link that it runs to a file beside the
// output.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildRecords.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace firstuse {

static Words paramsBelow(StringRef Folder) {
  Words Files;
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Code, /*follow_symlinks=*/false),
       End;
       Entry != End; Entry.increment(Code)) {
    StringRef Path = Entry->path();
    if (Path.ends_with("/_objs") || Path.ends_with(".runfiles"))
      Entry.no_push();
    else if (Path.ends_with(".params"))
      Files.emplace_back(Path);
  }
  return Files;
}

std::vector<LinkStep> readBazelLinks(const StringSet<> &Objects) {
  // An object is at EXECROOT/bazel-out/CONFIGURATION/bin/...
  std::set<std::pair<StringRef, StringRef>> Trees;
  for (StringRef Object : Objects.keys())
    if (auto [Top, Rest] = Object.rsplit("/bazel-out/"); !Rest.empty())
      Trees.emplace(Top, Rest.split('/').first);

  std::vector<LinkStep> Steps;
  auto IsKnown = [&](StringRef Path) { return Objects.contains(Path); };
  for (auto [Top, Configuration] : Trees)
    for (const std::string &File :
         paramsBelow((Top + "/bazel-out/" + Configuration + "/bin").str())) {
      // The file does not name its program. Only an archiver's has no -o.
      std::optional<LinkStep> Step = readLinkCommand({"ar", "@" + File}, Top);
      if (!Step)
        continue;
      // Bazel keeps the files of targets that the database does not cover.
      if (any_of(Step->Inputs, IsKnown) ||
          none_of(Step->Inputs, isObjectName) ||
          any_of(make_second_range(Step->LazyGroups),
                 [&](const Words &Group) { return any_of(Group, IsKnown); })) {
        Step->Unit.Builder = BuildSystem::Bazel;
        Steps.push_back(std::move(*Step));
      }
    }
  return Steps;
}

} // namespace firstuse
