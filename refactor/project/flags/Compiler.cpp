//===- Compiler.cpp - What a build's compiler does unasked ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Compiler.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace firstuse {

static std::string programName(StringRef Path) {
  std::string Name =
      sys::path::filename(Path, sys::path::Style::windows).lower();
  if (StringRef(Name).ends_with(".exe"))
    Name.resize(Name.size() - 4);
  return Name;
}

ArrayRef<std::string> skipLaunchers(ArrayRef<std::string> Command) {
  while (Command.size() > 1) {
    std::string Name = programName(Command[0]);
    StringRef Variable = StringRef(Command[0]).split('=').first;
    bool Assigns = Variable != Command[0] && !Variable.contains('/');
    if (Name == "cmake" && Command.size() > 3 && Command[2] == "env")
      Command = Command.drop_front(3);
    else if (Assigns ||
             (is_contained<StringRef>(
                  {"ccache", "sccache", "buildcache", "distcc", "icecc", "env"},
                  Name) &&
              !StringRef(Command[1]).starts_with("-")))
      Command = Command.drop_front();
    else
      break;
  }
  return Command;
}

CompilerKind classifyCompiler(ArrayRef<std::string> Command) {
  std::string Storage = programName(Command.front());
  StringRef Name = Storage;
  if (Name.starts_with("nvcc_wrapper"))
    return CompilerKind::NvccWrapper;
  if (Name.starts_with("nvcc"))
    return CompilerKind::Nvcc;
  // Kokkos names the host compiler, and swaps in nvcc_wrapper when it builds.
  if (any_of(Command,
             [](StringRef Flag) { return Flag.starts_with("-arch=sm_"); }))
    return CompilerKind::NvccWrapper;
  if (Name.starts_with("hipcc"))
    return CompilerKind::Hipcc;
  if (Name == "cl" || Name.contains("clang-cl") ||
      is_contained(Command, "--driver-mode=cl"))
    return CompilerKind::Msvc;
  return CompilerKind::Gcc;
}

std::string findProgram(StringRef Name, StringRef Directory) {
  if (Name.empty())
    return "";
  if (Name.contains('/')) {
    std::string Path = inRealFolder(Name, Directory);
    return sys::fs::can_execute(Path) ? Path : "";
  }
  ErrorOr<std::string> Found = sys::findProgramByName(Name);
  return Found ? inRealFolder(*Found, "") : "";
}

bool isCompilerName(StringRef Path) {
  return Regex("^(.+-)?(gcc|g\\+\\+|cc|c\\+\\+|(amd)?clang(\\+\\+)?|nvcc|hipcc|"
               "icp?x|mpi(cc|cxx|c\\+\\+|icp?x))([-.].+)?$")
      .match(programName(Path));
}

bool CompilerQueries::mayRun(StringRef Program) const {
  auto Holds = [&](StringRef Folder) {
    return isWithin(Program, Folder) || isWithin(realPath(Program), Folder);
  };
  return isCompilerName(Program) &&
         (none_of(UntrustedFolders, Holds) ||
          findProgram(sys::path::filename(Program), "") == Program);
}

StringRef CompilerQueries::outputOf(const Words &Command) {
  auto [Known, IsNew] = Outputs.try_emplace(Command);
  // hipcc looks for a GPU each time that it starts.
  if (!IsNew || !mayRun(Command.front()) ||
      programName(Command.front()) == "hipcc")
    return Known->second;
  if (auto Printed = expectedToOptional(runProgram(Command)))
    Known->second = Printed->Output + Printed->Errors;
  return Known->second;
}

/// From the value of __cplusplus or __STDC_VERSION__, which starts with a year.
static std::string standardOf(StringRef Prefix, StringRef Value) {
  StringRef Year = Value.substr(2, 2);
  if (Year == "97")
    Year = "98";
  return (Prefix + Year).str();
}

/// Reads the output of "-E -dM -v". Its headings may be translated, but the
/// search list is the only thing in it that is one indented folder a line.
static CompilerDefaults readDefaults(StringRef Output) {
  CompilerDefaults Result;
  for (StringRef Line : split(Output, '\n')) {
    if (Line.consume_front("Target: ")) {
      Result.Target = Line;
    } else if (Line.consume_front("#define __cplusplus ")) {
      Result.Standard = standardOf("gnu++", Line);
    } else if (Line.consume_front("#define __STDC_VERSION__ ")) {
      Result.Standard = standardOf("gnu", Line);
    } else if (Line.starts_with(" /") && sys::fs::is_directory(Line.ltrim())) {
      std::string Folder = realPath(Line.ltrim());
      auto Has = [&](StringRef Name) {
        return sys::fs::exists(Folder + "/" + Name);
      };
      if (StringRef(Folder + "/").contains("/c++/"))
        Result.LibraryFolders.push_back(Folder);
      else if (Has("stdint-gcc.h"))
        Result.BuiltinFolder = Folder;
      else if (!Has("__stddef_max_align_t.h") &&
               sys::path::filename(Folder) != "include-fixed")
        Result.SystemFolders.push_back(Folder);
    }
  }
  return Result;
}

const CompilerDefaults &CompilerQueries::defaultsOf(const Words &Command) {
  auto [Known, IsNew] = Defaults.try_emplace(Command);
  if (IsNew) {
    Words Query = Command;
    Query.insert(Query.end(), {"-E", "-dM", "-v", "/dev/null"});
    Known->second = readDefaults(outputOf(Query));
  }
  return Known->second;
}

} // namespace firstuse
