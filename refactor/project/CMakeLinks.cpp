//===- CMakeLinks.cpp - Link commands from CMake's own records ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/project/LinkStep.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

using Kind = LinkUnit::Kind;

std::vector<LinkStep> readMakefileLinks(StringRef BuildFolder) {
  std::vector<LinkStep> Steps;
  std::string Targets =
      readTextOrEmpty(BuildFolder + "/CMakeFiles/TargetDirectories.txt");
  for (StringRef Target : split(Targets, '\n')) {
    StringRef Directory = Target.rsplit("/CMakeFiles/").first;
    std::string Script = readTextOrEmpty(Target.rtrim('\r') + "/link.txt");
    std::optional<LinkStep> Last;
    for (StringRef Line : split(Script, '\n')) {
      std::optional<LinkStep> Step = readLinkCommand(Line, Directory);
      if (!Step)
        continue;
      // Only the last run makes the target. Those before it fill a long
      // archive or, for MinGW, a temporary one that stands for the objects.
      if (Last)
        append_range(Step->Inputs, Last->Inputs);
      Last = std::move(Step);
    }
    if (Last)
      Steps.push_back(std::move(*Last));
  }
  return Steps;
}

static const json::Value *member(const json::Value *Value, StringRef Key) {
  const json::Object *Object = Value ? Value->getAsObject() : nullptr;
  return Object ? Object->get(Key) : nullptr;
}

static StringRef text(const json::Value *Value) {
  return Value ? Value->getAsString().value_or("") : "";
}

static ArrayRef<json::Value> elements(const json::Value *Value) {
  const json::Array *Array = Value ? Value->getAsArray() : nullptr;
  return Array ? ArrayRef(Array->data(), Array->size())
               : ArrayRef<json::Value>();
}

static json::Value readReply(const Twine &Path) {
  return expectedToOptional(readJson(Path)).value_or(nullptr);
}

static std::optional<LinkStep> readTarget(const json::Value &Target,
                                          StringRef SourceFolder,
                                          StringRef BuildFolder,
                                          ArrayRef<CompileJob> Jobs) {
  Kind Is = StringSwitch<Kind>(text(member(&Target, "type")))
                .Case("EXECUTABLE", Kind::Program)
                .Case("SHARED_LIBRARY", Kind::SharedLibrary)
                .Case("MODULE_LIBRARY", Kind::Module)
                .Case("STATIC_LIBRARY", Kind::Archive)
                .Default(Kind::Unknown);
  ArrayRef<json::Value> Artifacts = elements(member(&Target, "artifacts"));
  if (Is == Kind::Unknown || Artifacts.empty())
    return std::nullopt;

  // Ninja runs every command at the top, and Make in the target's folder.
  std::string Folder =
      realPath(text(member(member(&Target, "paths"), "build")), BuildFolder);
  bool IsNinja = sys::fs::exists(BuildFolder + "/build.ninja");
  Words Flags;
  for (const json::Value &Fragment :
       elements(member(member(&Target, "link"), "commandFragments")))
    append_range(Flags, splitCommand(text(member(&Fragment, "fragment"))));
  LinkStep Step = readLinkFlags(Flags, IsNinja ? BuildFolder : Folder);
  Step.Unit.Is = Is;
  Step.Output = realPath(text(member(&Artifacts[0], "path")), BuildFolder);
  if (Artifacts.size() > 1)
    Step.ImportLibrary =
        realPath(text(member(&Artifacts[1], "path")), BuildFolder);

  std::string ObjectFolder =
      (Folder + "/CMakeFiles/" + text(member(&Target, "name")) + ".dir").str();
  for (const CompileJob &Job : Jobs)
    if (isWithin(Job.Output, ObjectFolder))
      Step.Inputs.push_back(Job.Output);
  // The objects of object libraries count as sources.
  for (const json::Value &Source : elements(member(&Target, "sources")))
    if (StringRef Path = text(member(&Source, "path")); isObjectName(Path))
      Step.Inputs.push_back(realPath(Path, SourceFolder));
  return Step;
}

std::vector<LinkStep> readFileApiLinks(StringRef BuildFolder,
                                       ArrayRef<CompileJob> Jobs) {
  // The index with the last name is the current one.
  std::string Replies = (BuildFolder + "/.cmake/api/v1/reply/").str();
  json::Value Index = nullptr, Model = nullptr;
  for (const std::string &Path : filesIn(Replies))
    if (sys::path::filename(Path).starts_with("index-"))
      Index = readReply(Path);
  for (const json::Value &Object : elements(member(&Index, "objects")))
    if (text(member(&Object, "kind")) == "codemodel")
      Model = readReply(Replies + text(member(&Object, "jsonFile")));

  // With several configurations, only Ninja's files tell the objects apart.
  ArrayRef<json::Value> Configurations =
      elements(member(&Model, "configurations"));
  if (Configurations.size() != 1)
    return {};
  StringRef SourceFolder = text(member(member(&Model, "paths"), "source"));
  std::vector<LinkStep> Steps;
  for (const json::Value &Entry :
       elements(member(&Configurations[0], "targets")))
    if (std::optional<LinkStep> Step =
            readTarget(readReply(Replies + text(member(&Entry, "jsonFile"))),
                       SourceFolder, BuildFolder, Jobs))
      Steps.push_back(std::move(*Step));
  return Steps;
}

} // namespace firstuse
