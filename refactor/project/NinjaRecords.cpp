//===- NinjaRecords.cpp - The commands in build.ninja ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ninja's tools `compdb` and `targets` only load the build file. They neither
// regenerate it nor write anything.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildRecords.h"
#include "refactor/project/Files.h"
#include "refactor/project/flags/Compiler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace firstuse {

static Expected<std::string> runNinjaTool(StringRef File, const Words &Tool) {
  std::string Ninja = findProgram("ninja", "");
  if (Ninja.empty())
    return createStringError("that needs the program ninja on PATH");
  Words Command = {Ninja,
                   "-C",
                   sys::path::parent_path(File).str(),
                   "-f",
                   sys::path::filename(File).str(),
                   "-t"};
  append_range(Command, Tool);
  Expected<ProgramOutput> Printed = runProgram(Command);
  if (!Printed)
    return Printed.takeError();
  return std::move(Printed->Output);
}

static Error readBuildFile(StringRef File, BuildRecords &Into) {
  std::string Targets, Database;
  if (Error Failure = runNinjaTool(File, {"targets", "all"}).moveInto(Targets))
    return Failure;
  // -x expands response files, which exist only while their command runs.
  if (Error Failure = runNinjaTool(File, {"compdb", "-x"}).moveInto(Database))
    return Failure;
  Expected<json::Value> Json = json::parse(Database);
  if (!Json)
    return Json.takeError();
  Expected<std::vector<BuildCommand>> Edges = parseDatabase(*Json, File);
  if (!Edges)
    return Edges.takeError();

  StringMap<StringRef> RuleOf;
  for (StringRef Line : split(Targets, '\n'))
    if (auto [Output, Rule] = Line.rsplit(": "); Rule.contains("_LINKER"))
      RuleOf[realPath(Output, sys::path::parent_path(File))] = Rule;
  for (BuildCommand &Edge : *Edges) {
    if (std::optional<LinkStep> Step = readLinkEntry(Edge)) {
      // CMake names each rule after the kind of its target.
      StringRef Rule = RuleOf.lookup(Edge.Output);
      if (Rule.contains("_MODULE_LIBRARY_LINKER_"))
        Step->Unit.Kind = UnitKind::Module;
      else if (Rule.contains("_SHARED_LIBRARY_LINKER_"))
        Step->Unit.Kind = UnitKind::SharedLibrary;
      Into.Links.push_back(std::move(*Step));
    }
    Into.Commands.push_back(std::move(Edge));
  }
  return Error::success();
}

std::optional<LinkStep> readLinkEntry(const BuildCommand &Entry) {
  // To read the flags of each compile command would be slow.
  if (isObjectName(Entry.Output) ? !is_contained(Entry.Arguments, "-r")
                                 : Entry.Output.empty())
    return std::nullopt;
  return readLinkCommand(Entry.Arguments, Entry.Directory);
}

Expected<BuildRecords> readNinjaRecords(StringRef BuildFolder) {
  Regex IsBuildFile("/build(-[^/]*)?\\.ninja$");
  Words Files = filesIn(BuildFolder);
  erase_if(Files, [&](StringRef Path) { return !IsBuildFile.match(Path); });
  // CMake's multi-config generator writes build-CONFIG.ninja for each
  // configuration, and repeats one of them in build.ninja.
  if (Files.size() > 1)
    erase(Files, (BuildFolder + "/build.ninja").str());

  BuildRecords Records;
  for (StringRef File : Files)
    if (Error Failure = readBuildFile(File, Records))
      return Failure;
  return Records;
}

} // namespace firstuse
