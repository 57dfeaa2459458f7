//===- BuildTree.cpp - One configuration of a build -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildTree.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/BuildFolder.h"
#include "refactor/project/Files.h"
#include "refactor/project/JobBuilder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

Expected<BuildTree> BuildTree::read(StringRef Database) {
  BuildTree Tree;
  Tree.Database = Database;
  Tree.Folder = sys::path::parent_path(Database);
  bool IsNinja = Database.ends_with("/build.ninja");
  if (!IsNinja) {
    if (Error Failure = readDatabase(Database).moveInto(Tree.Commands))
      return Failure;
    Tree.Folder = findBuildFolder(Database, Tree.Commands);
  }
  Tree.Problem = "there are no link commands in '" + Tree.Folder + "'";
  if (Error Failure = readNinjaRecords(Tree.Folder).moveInto(Tree.Records)) {
    std::string Reason = toString(std::move(Failure));
    if (IsNinja)
      return createStringError("cannot read '" + Database + "': " + Reason);
    Tree.Problem = "cannot read the link commands in '" + Tree.Folder + "' (" +
                   Reason + ")";
  }
  if (IsNinja)
    Tree.Commands = Tree.Records.Commands;
  return Tree;
}

void BuildTree::findLinks(const JobBuilder &Known) {
  std::vector<LinkStep> &Links = Records.Links;
  if (Links.empty())
    Links = readMakefileLinks(Folder);
  if (Links.empty())
    Links = readBazelLinks(Known.Outputs);
  if (Links.empty())
    for (const BuildCommand &Entry : Commands)
      if (std::optional<LinkStep> Step = readLinkEntry(Entry))
        Links.push_back(std::move(*Step));
}

std::vector<StringRef>
BuildTree::missingObjects(const JobBuilder &Known) const {
  SetVector<StringRef, std::vector<StringRef>> Objects;
  for (const LinkStep &Step : Records.Links) {
    Objects.insert(Step.Inputs.begin(), Step.Inputs.end());
    for (const Words &Group : make_second_range(Step.LazyGroups))
      Objects.insert(Group.begin(), Group.end());
  }
  for (const LinkStep &Step : Records.Links)
    if (Step.IsRelocatable)
      Objects.remove(Step.Output);
  Objects.remove_if([&](StringRef Path) {
    return !isObjectName(Path) || Known.Outputs.contains(Path);
  });
  return Objects.takeVector();
}

/// It has only the code that nvcc writes to register the kernels.
static bool isDeviceLink(StringRef Object) {
  StringRef Name = sys::path::stem(Object);
  return Name == "cmake_device_link" || Name.ends_with("_intermediate_link");
}

void BuildTree::addCommands(JobBuilder &Into, Project &Build) {
  for (const BuildCommand &Entry : Commands)
    Into.add(Entry);
  findLinks(Into);
  std::vector<StringRef> Missing = missingObjects(Into);
  if (!Records.Links.empty() && Missing.empty())
    return;

  std::vector<BuildCommand> Scripts = readWrapperScripts(Folder);
  if (Records.Links.empty())
    for (const BuildCommand &Script : Scripts)
      if (!Into.Outputs.contains(Script.Output))
        Into.add(Script);
  StringMap<const BuildCommand *> MakerOf;
  for (const BuildCommand &Each :
       concat<const BuildCommand>(Scripts, Records.Commands, Commands))
    MakerOf.try_emplace(Each.Output, &Each);

  Words Unknown;
  for (StringRef Object : Missing) {
    const BuildCommand *Maker = MakerOf.lookup(Object);
    if (Maker)
      Into.add(*Maker);
    if (Into.Outputs.contains(Object) || isDeviceLink(Object))
      continue;
    if (Maker && hasSourceSuffix(Maker->File))
      Into.fail(
          Maker->File, Object,
          "its object is linked, but is not made by a compiler's command");
    else if (!Maker && hasSourceSuffix(Object.rsplit('.').first))
      Into.fail(Object, Object,
                "it is linked, but has no compile command; write the database "
                "again");
    else
      Unknown.emplace_back(shortPath(Object, Build.Root));
  }
  if (!Unknown.empty())
    Build.Warnings.push_back(
        "there is no compile command for the linked object '" +
        Unknown.front() +
        (Unknown.size() > 1 ? "' and " + utostr(Unknown.size() - 1) + " more"
                            : "'") +
        ", so that code is unknown");
}

} // namespace firstuse
