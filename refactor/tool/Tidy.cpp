//===- Tidy.cpp - firstuse tidy -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang-tidy cannot read what nvcc or hipcc is given, and parses the device
// side of CUDA. So it gets a temporary database with our own commands.
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/index/Configuration.h"
#include "refactor/project/Database.h"
#include "refactor/project/Files.h"
#include "refactor/project/TemporaryFolder.h"
#include "refactor/tool/Commands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace firstuse {
namespace {

/// clang-tidy's arguments, as far as we need to understand them.
struct TidyCommand {
  ProjectRequest Request;
  /// All but -p and the flags after "--".
  std::vector<std::string> Kept;
  bool ChoosesChecks = false;
};

} // namespace

Expected<std::string> findPlugin() {
  std::string Path =
      installationPrefix() + "/" FIRSTUSE_PLUGIN_DIR "/firstuse-plugin.so";
  // clang-tidy would go on without it, and find nothing.
  if (!sys::fs::exists(Path))
    return createStringError("the plugin is missing: '" + Path +
                             "' does not exist");
  return Path;
}

static Expected<std::string> findClangTidy() {
  std::string Own = llvmPrefix() + "/bin/clang-tidy";
  if (sys::fs::can_execute(Own))
    return Own;
  std::string Name = "clang-tidy-" + utostr(LLVM_VERSION_MAJOR);
  if (ErrorOr<std::string> Found = sys::findProgramByName(Name))
    return *Found;
  return createStringError("cannot find " + Name + "; install it");
}

static TidyCommand readArguments(ArrayRef<StringRef> Arguments) {
  TidyCommand Command;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Word = Arguments[I];
    if (Word == "--") {
      Command.Request.Flags.emplace(Arguments.begin() + I + 1, Arguments.end());
      // As in clang-tidy, the flags win.
      Command.Request.Databases.clear();
      break;
    }
    auto [Name, Value] = Word.split('=');
    if (Name == "-p" || Name == "--p") {
      bool Follows = Name == Word && I + 1 < Arguments.size();
      Command.Request.Databases = {(Follows ? Arguments[++I] : Value).str()};
      continue;
    }
    Command.Kept.emplace_back(Word);
    if (Word.starts_with("-"))
      Command.ChoosesChecks |= is_contained<StringRef>(
          {"checks", "config", "config-file"}, Name.ltrim('-'));
    else if ((hasSourceSuffix(Word) || isHeaderName(Word)) &&
             sys::fs::exists(Word))
      Command.Request.Files.emplace_back(Word);
  }
  return Command;
}

/// Finds the database from the current folder, or else as clang-tidy does, from
/// the source's. Returns false if there is none.
static bool findCommands(ProjectRequest &Request) {
  if (Request.Flags || !Request.Databases.empty() ||
      !errorToBool(findDatabase("").takeError()))
    return true;
  Request.Databases = {
      findUpwards(sys::path::parent_path(realPath(Request.Files.front())),
                  "compile_commands.json")};
  return !Request.Databases.front().empty();
}

static Expected<Status> execute(ArrayRef<StringRef> Arguments) {
  Expected<std::string> Program = findClangTidy();
  if (!Program)
    return Program.takeError();
  Expected<std::string> Plugin = findPlugin();
  if (!Plugin)
    return Plugin.takeError();
  std::string Load = "--load=" + *Plugin, Problem;
  std::vector<StringRef> Words = {*Program, Load};
  append_range(Words, Arguments);
  int Result =
      sys::ExecuteAndWait(*Program, Words, std::nullopt, {}, 0, 0, &Problem);
  if (Result < 0)
    return createStringError(*Program + ": " + Problem);
  return static_cast<Status>(Result);
}

static Expected<Status> executeOn(ArrayRef<CompileJob> Jobs,
                                  ArrayRef<std::string> Arguments) {
  TemporaryFolder Folder;
  if (Error Failure = Folder.create())
    return Failure;
  if (Error Failure = writeDatabase(Jobs, Folder.path()))
    return Failure;
  std::vector<StringRef> Words = {"-p", Folder.path()};
  append_range(Words, Arguments);
  return execute(Words);
}

Expected<Status> runTidy(ArrayRef<StringRef> Arguments) {
  TidyCommand Command = readArguments(Arguments);
  ProjectRequest &Request = Command.Request;
  if (Request.Files.empty() || !findCommands(Request))
    return execute(Arguments);

  std::vector<std::string> Named;
  Named.reserve(Request.Files.size());
  for (const std::string &File : Request.Files)
    Named.push_back(realPath(File));
  // clang-tidy guesses a command for a file that the database lacks.
  if (!Request.Flags)
    Request.Files.clear();
  Expected<Project> Build = loadProject(Request);
  if (!Build)
    return Build.takeError();
  for (const auto &[Path, Message] : Build->Failures)
    if (is_contained(Named, Path))
      return createStringError("cannot use the command for '" + Path +
                               "': " + Message);
  if (!Command.ChoosesChecks) {
    // The plugin reports a fault in the configuration itself.
    auto Config = expectedToOptional(Configuration::load(*Build));
    if (Config && !(*Config)->listsOurChecks(Named.front()))
      Command.Kept.emplace_back("--checks=firstuse-*");
  }
  return executeOn(Build->Jobs, Command.Kept);
}

} // namespace firstuse
