//===- Database.cpp - compile_commands.json -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's own reader is not used: it rejects unknown keys, prints its errors,
// and takes a relative "directory" to start at the current folder.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Database.h"
#include "refactor/project/CommandLine.h"
#include "refactor/project/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral DatabaseName = "compile_commands.json";
constexpr StringLiteral HowToWriteOne =
    "; write one with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', Meson or "
    "'bear -- make', and name its folder with -p";

Expected<std::string> findDatabase(StringRef Given) {
  if (!Given.empty()) {
    if (!sys::fs::exists(Given))
      return createStringError("cannot read a compile database: '" + Given +
                               "' does not exist");
    if (!sys::fs::is_directory(Given))
      return realPath(Given);
    for (StringRef Name : {DatabaseName, StringLiteral("build.ninja")})
      if (sys::fs::exists(Given + "/" + Name))
        return realPath(Given + "/" + Name);
    return createStringError("there is no " + DatabaseName + " in '" + Given +
                             "'" + HowToWriteOne);
  }
  std::string Current = realPath(".");
  for (StringRef Folder = Current; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (StringRef Below : {"/", "/build/"})
      if (sys::fs::exists(Folder + Below + DatabaseName))
        return realPath(Folder + Below + DatabaseName);
  return createStringError("there is no " + DatabaseName +
                           " here, in 'build' or in a parent folder" +
                           HowToWriteOne);
}

static Expected<BuildCommand> readEntry(const json::Value &Value,
                                        StringRef Folder) {
  const json::Object *Entry = Value.getAsObject();
  if (!Entry)
    return createStringError("is not an object");
  // Ninja lists its phony edges too.
  if (Entry->getString("command") == "" && !Entry->get("arguments") &&
      Entry->get("output"))
    return BuildCommand();
  StringRef File = Entry->getString("file").value_or("");
  if (File.empty())
    return createStringError("has no \"file\"");
  std::optional<StringRef> Directory = Entry->getString("directory");
  if (!Directory)
    return createStringError("has no \"directory\"");

  BuildCommand Command;
  Command.Directory = realPath(*Directory, Folder);
  Command.File = inRealFolder(File, Command.Directory);
  if (StringRef Output = Entry->getString("output").value_or("");
      !Output.empty())
    Command.Output = realPath(Output, Command.Directory);
  if (const json::Array *Arguments = Entry->getArray("arguments")) {
    for (const json::Value &Argument : *Arguments) {
      std::optional<StringRef> Text = Argument.getAsString();
      if (!Text)
        return createStringError("has an argument that is not a string");
      Command.Arguments.emplace_back(*Text);
    }
  } else {
    Command.Arguments = splitCommand(Entry->getString("command").value_or(""));
  }
  if (Command.Arguments.empty())
    return createStringError("has no \"command\" or \"arguments\"");
  return Command;
}

Expected<std::vector<BuildCommand>> parseDatabase(const json::Value &Json,
                                                  StringRef Path) {
  const json::Array *Entries = Json.getAsArray();
  if (!Entries)
    return createStringError("'" + Path +
                             "' is not a JSON array of compile commands");

  std::vector<BuildCommand> Commands;
  for (const json::Value &Entry : *Entries) {
    Expected<BuildCommand> Command =
        readEntry(Entry, sys::path::parent_path(Path));
    if (!Command)
      return createStringError("entry " + Twine(Commands.size() + 1) + " of '" +
                               Path + "' " + toString(Command.takeError()));
    Commands.push_back(std::move(*Command));
  }
  erase_if(Commands,
           [](const BuildCommand &Each) { return Each.Arguments.empty(); });
  return Commands;
}

Expected<std::vector<BuildCommand>> readDatabase(StringRef Path) {
  Expected<json::Value> Json = readJson(Path);
  if (!Json)
    return Json.takeError();
  Expected<std::vector<BuildCommand>> Commands = parseDatabase(*Json, Path);
  if (Commands && Commands->empty())
    return createStringError("'" + Path + "' is empty: it has no commands");
  return Commands;
}

Error writeDatabase(ArrayRef<CompileJob> Jobs, StringRef Folder) {
  json::Array Entries;
  for (const CompileJob &Job : Jobs)
    Entries.push_back(json::Object{{"directory", Job.Directory},
                                   {"file", Job.File},
                                   {"arguments", Job.Arguments}});
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createStringError("cannot make '" + Folder + "': " + Code.message());
  return writeWhole((Folder + "/" + DatabaseName).str(), [&](raw_ostream &Out) {
    json::OStream(Out, 2).value(std::move(Entries));
    return Error::success();
  });
}

} // namespace firstuse
