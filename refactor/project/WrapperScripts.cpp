//===- WrapperScripts.cpp - Commands of FindCUDA and FindHIP --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These modules compile each GPU source by a CMake script of its own, so the
// database lacks it. The scripts are read, not run: each sets the same few
// variables at its top.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/BuildFolder.h"
#include "refactor/project/BuildRecords.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {
namespace {

/// The variables that a script sets outside any block.
class Script {
public:
  explicit Script(StringRef Text);

  ArrayRef<std::string> operator[](const Twine &Name) const {
    auto Found = Lists.find(Name.str());
    return Found == Lists.end() ? ArrayRef<std::string>()
                                : ArrayRef(Found->second);
  }
  std::string text(const Twine &Name) const { return join((*this)[Name], ";"); }

private:
  StringMap<Words> Lists;
};

} // namespace

/// Takes one argument of a CMake command off \p Text.
static std::string takeArgument(StringRef &Text) {
  StringRef Value;
  if (Text.consume_front("[==[")) {
    std::tie(Value, Text) = Text.split("]==]");
    return Value.str();
  }
  std::string Result;
  // Quotes inside an argument are a part of it.
  bool IsQuoted = Text.consume_front("\""), InQuotes = IsQuoted;
  for (; !Text.empty(); Text = Text.substr(1)) {
    char Next = Text.front();
    if (Next == '"' && IsQuoted) {
      Text = Text.drop_front();
      break;
    }
    if (!InQuotes && (isSpace(Next) || Next == ')'))
      break;
    InQuotes ^= Next == '"';
    if (Next == '\\' && Text.size() > 1)
      Next = (Text = Text.drop_front()).front();
    Result += Next;
  }
  return Result;
}

Script::Script(StringRef Text) {
  while (!(Text = Text.split("\nset(").second).empty()) {
    auto [Entry, IsNew] = Lists.try_emplace(takeArgument(Text));
    while (!(Text = Text.ltrim()).empty() && Text.front() != ')') {
      std::string List = takeArgument(Text);
      for (StringRef Item : split(List, ';'))
        if (IsNew && !Item.empty())
          Entry->second.emplace_back(Item);
    }
  }
}

/// A list of flags, and then its counterpart for the build type.
static Words flagsOf(const Script &Values, StringRef Name, StringRef Type) {
  Words Flags = Values[Name];
  append_range(Flags, Values[Name + "_" + Type]);
  return Flags;
}

static Words nvccCommand(const Script &Values, StringRef Type) {
  Words Command = Values["CUDA_NVCC_EXECUTABLE"];
  append_range(Command, Values["cuda_language_flag"]);
  append_range(Command, Values["format_flag"]);
  for (const std::string &Host : Values["CUDA_HOST_COMPILER"])
    Command.push_back("-ccbin=" + Host);
  append_range(Command, Values["nvcc_flags"]);
  for (const std::string &Macro : Values["CUDA_NVCC_COMPILE_DEFINITIONS"])
    Command.push_back("-D" + Macro);
  for (const std::string &Flag : flagsOf(Values, "CMAKE_HOST_FLAGS", Type))
    Command.push_back("-Xcompiler=\"" + Flag + "\"");
  append_range(Command, flagsOf(Values, "CUDA_NVCC_FLAGS", Type));
  Command.emplace_back("-DNVCC");
  for (const std::string &Folder : Values["CUDA_NVCC_INCLUDE_DIRS"])
    Command.push_back("-I" + Folder);
  return Command;
}

static Words hipccCommand(const Script &Values, StringRef Type) {
  bool IsHost = Values.text("host_flag") == "TRUE";
  Words Command = Values[IsHost ? "HIP_HOST_COMPILER" : "HIP_HIPCC_EXECUTABLE"];
  if (IsHost)
    append_range(Command, flagsOf(Values, "CMAKE_HOST_FLAGS", Type));
  else
    for (StringRef Name : {"HIP_HIPCC_FLAGS", "HIP_CLANG_FLAGS"})
      append_range(Command, flagsOf(Values, Name, Type));
  append_range(Command, Values["HIP_HIPCC_INCLUDE_ARGS"]);
  Command.emplace_back("-c");
  return Command;
}

std::vector<BuildCommand> readWrapperScripts(StringRef BuildFolder) {
  std::vector<BuildCommand> Commands;
  if (readCMakeCache(BuildFolder, "CUDA_NVCC_EXECUTABLE").empty() &&
      readCMakeCache(BuildFolder, "HIP_HIPCC_EXECUTABLE").empty())
    return Commands;
  std::string Type = readCMakeCache(BuildFolder, "CMAKE_BUILD_TYPE");
  for (const std::string &Path : filesBelow(BuildFolder)) {
    // An earlier build type leaves its scripts behind.
    StringRef Object = Path;
    if (!sys::path::filename(Path).contains("_generated_") ||
        !Object.consume_back(".cmake"))
      continue;
    Object.consume_back("." + Type);
    if (!isObjectName(Object))
      continue;
    Script Values(readTextOrEmpty(Path));
    bool IsCuda = !Values["CUDA_NVCC_EXECUTABLE"].empty();
    if (!IsCuda && Values["HIP_HIPCC_EXECUTABLE"].empty())
      continue;
    std::string Folder = sys::path::parent_path(Path).str();
    BuildCommand New{
        Folder, inRealFolder(Values.text("source_file"), Folder),
        realPath(IsCuda ? Values.text("generated_file_internal") : Object),
        (IsCuda ? nvccCommand : hipccCommand)(
            Values, Type.empty() ? "DEBUG" : StringRef(Type).upper())};
    New.Arguments.push_back(New.File);
    Commands.push_back(std::move(New));
  }
  return Commands;
}

} // namespace firstuse
