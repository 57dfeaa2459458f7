//===- NinjaLinks.cpp - Link commands from build.ninja --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ninja's tools `compdb` and `targets` only load the build file. They neither
// regenerate it nor write anything.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/project/LinkStep.h"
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

static Error readBuildFile(StringRef File, std::vector<LinkStep> &Steps) {
  std::string Targets, Database;
  if (Error Failure = runNinjaTool(File, {"targets", "all"}).moveInto(Targets))
    return Failure;
  // -x expands response files, which exist only while their command runs.
  if (Error Failure = runNinjaTool(File, {"compdb", "-x"}).moveInto(Database))
    return Failure;
  std::vector<std::map<std::string, std::string>> Edges;
  if (Error Failure = json::parse<decltype(Edges)>(Database).moveInto(Edges))
    return Failure;

  StringMap<StringRef> CommandOf;
  for (auto &Edge : Edges)
    CommandOf[Edge["output"]] = Edge["command"];
  for (StringRef Line : split(Targets, '\n')) {
    auto [Output, Rule] = Line.rsplit(": ");
    if (isObjectName(Output))
      continue;
    std::optional<LinkStep> Step =
        readLinkCommand(CommandOf.lookup(Output), sys::path::parent_path(File));
    if (!Step || none_of(Step->Inputs, isObjectName))
      continue;
    // CMake names each rule after the kind of its target.
    if (Rule.contains("_MODULE_LIBRARY_LINKER_"))
      Step->Unit.Kind = UnitKind::Module;
    else if (Rule.contains("_SHARED_LIBRARY_LINKER_"))
      Step->Unit.Kind = UnitKind::SharedLibrary;
    Steps.push_back(std::move(*Step));
  }
  return Error::success();
}

std::vector<LinkStep> readNinjaLinks(StringRef BuildFolder,
                                     std::string *Problem) {
  Regex IsBuildFile("/build(-[^/]*)?\\.ninja$");
  Words Files = filesIn(BuildFolder);
  erase_if(Files, [&](StringRef Path) { return !IsBuildFile.match(Path); });
  // CMake's multi-config generator writes build-CONFIG.ninja for each
  // configuration, and repeats one of them in build.ninja.
  if (Files.size() > 1)
    erase(Files, (BuildFolder + "/build.ninja").str());

  std::vector<LinkStep> Steps;
  for (StringRef File : Files)
    if (Error Failure = readBuildFile(File, Steps)) {
      std::string Reason = toString(std::move(Failure));
      if (Problem)
        *Problem = ("cannot read the link commands in '" + BuildFolder + "' (" +
                    Reason + ")")
                       .str();
      return {};
    }
  return Steps;
}

} // namespace firstuse
