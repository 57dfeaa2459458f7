//===- Translate.cpp - From any compiler's command to Clang's -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang itself says which of a command's flags it takes, and the build's
// compiler what it would have added unasked.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Translate.h"
#include "refactor/project/Files.h"
#include "refactor/project/flags/OwnCommand.h"
#include "refactor/project/flags/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {
namespace {

class Translator {
public:
  Translator(const StringMap<std::string> &Precompiled, Project &Build)
      : Build(Build), Queries({Build.Root, Build.firstBuildFolder()}),
        Precompiled(Precompiled) {}

  void addJobs(ArrayRef<Compilation> Units);

private:
  Expected<Words> gccStyleArguments(const Compilation &Unit);
  Words msvcStyleArguments(const Compilation &Unit);
  Expected<Words> toolkitFlags(const Compilation &Unit);
  const CompilerDefaults &hostDefaults(const Compilation &Unit);
  Words ownCommandOf(const Compilation &Unit);
  const Words &acceptedFlags(const Words &Base, const Compilation &Unit);
  std::string forcedInclude(StringRef Name, const Compilation &Unit) const;
  void warnOfDropped(StringRef Flag, StringRef File);

  Project &Build;
  CompilerQueries Queries;
  std::map<Words, Toolkit> Toolkits;
  std::map<std::pair<Words, std::vector<Words>>, Words> Accepted;
  const StringMap<std::string> &Precompiled;
  /// From a dropped flag to the first file that has it.
  std::map<std::string, std::string> Dropped;
};

} // namespace

static std::string clangProgram(StringRef Name) {
  return llvmPrefix() + "/bin/" + Name.str();
}

static Words commonFlags() {
  return {"-fsyntax-only", "-Wno-everything",
          "-resource-dir=" + llvmPrefix() + "/lib/clang/" +
              utostr(LLVM_VERSION_MAJOR)};
}

void Translator::warnOfDropped(StringRef Flag, StringRef File) {
  if (!isHarmlessToDrop(Flag))
    Dropped.try_emplace(Flag.str(), File);
}

const Words &Translator::acceptedFlags(const Words &Base,
                                       const Compilation &Unit) {
  auto [Known, IsNew] = Accepted.try_emplace({Base, Unit.Flags.Dialect});
  Words &Kept = Known->second;
  if (!IsNew || Unit.Flags.Dialect.empty())
    return Kept;

  Words All;
  for (const Words &Flag : Unit.Flags.Dialect)
    append_range(All, Flag);
  auto Accepts = [&](const Words &More) {
    Words Command = Base;
    append_range(Command, Kept);
    append_range(Command, More);
    return clangAccepts(std::move(Command));
  };
  // If the base fails, as for an unknown target, let the parse say why.
  if (Accepts(All) || !Accepts({}))
    return Kept = All;
  for (const Words &Flag : Unit.Flags.Dialect) {
    if (Accepts(Flag))
      append_range(Kept, Flag);
    else
      warnOfDropped(join(Flag, " "), Unit.Source.File);
  }
  return Kept;
}

/// The toolkit that the command names, or whose headers it searches. Those must
/// not be mixed with the headers of whichever nvcc is on PATH now.
static std::string toolkitFolderOf(const Compilation &Unit) {
  if (!Unit.Flags.ToolkitFolder.empty() || Unit.Flags.Language == "hip")
    return Unit.Flags.ToolkitFolder;
  for (StringRef Flag : Unit.Flags.Preprocessor)
    if ((Flag.consume_front("-isystem") || Flag.consume_front("-I")) &&
        sys::fs::exists(Flag + "/crt/host_config.h"))
      return sys::path::parent_path(Flag).str();
  return "";
}

Expected<Words> Translator::toolkitFlags(const Compilation &Unit) {
  const SortedFlags &Flags = Unit.Flags;
  bool IsHip = Flags.Language == "hip", IsCuda = Flags.Language == "cuda";
  Words Result;
  if (IsHip || IsCuda)
    Result = {"--cuda-host-only", "-nogpulib"};
  if (!(IsHip || IsCuda || Unit.isNvcc()) || Flags.WithoutToolkit)
    return Result;

  std::string Folder = toolkitFolderOf(Unit);
  Words Key = {Flags.Language, Folder, Unit.Compiler};
  if (!Toolkits.count(Key)) {
    // The wrapper runs the nvcc on PATH, whatever CUDA_HOME says.
    std::string Program = findProgram(
        Unit.Kind == CompilerKind::NvccWrapper ? "nvcc" : Unit.Compiler,
        Unit.Source.Directory);
    Expected<Toolkit> Found =
        IsHip ? findHip(Folder, Program)
              : findCuda(Folder, Unit.isNvcc() ? Program : "", Queries);
    if (!Found)
      return Found.takeError();
    Toolkits[Key] = *Found;
    if (!Flags.ToolkitFolder.empty() &&
        !isWithin(Found->Folder, Flags.ToolkitFolder) &&
        !isWithin(Flags.ToolkitFolder, Found->Folder + "/targets"))
      Build.Warnings.push_back("there is no toolkit in '" +
                               Flags.ToolkitFolder + "'; using the one in '" +
                               Found->Folder + "'");
  }
  const Toolkit &Kit = Toolkits[Key];

  if (IsHip)
    append_range(Result, hipFlags(Kit));
  if (IsCuda)
    append_range(Result, cudaFlags(Kit));
  if (Unit.isNvcc())
    append_range(Result, nvccFlags(Kit, IsCuda));
  if (IsHip && Unit.Kind == CompilerKind::Hipcc && Kit.Major < 6 &&
      !Flags.HasStandard)
    Result.emplace_back("-std=c++11");
  return Result;
}

/// Meson forces a header that the search path holds only precompiled.
std::string Translator::forcedInclude(StringRef Name,
                                      const Compilation &Unit) const {
  for (StringRef Folder = sys::path::parent_path(Unit.Flags.Output);
       !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (auto Found = Precompiled.find(realPath(Name, Folder));
        Found != Precompiled.end())
      return Found->second;
  return Name.str();
}

const CompilerDefaults &Translator::hostDefaults(const Compilation &Unit) {
  Words Query = {findProgram(Unit.HostCompiler, Unit.Source.Directory),
                 Unit.hostLanguageFlag().str()};
  append_range(Query, Unit.Flags.Platform);
  return Queries.defaultsOf(Query);
}

Words Translator::ownCommandOf(const Compilation &Unit) {
  // Flags after "--" come with no compiler.
  bool IsOurs = Build.BuildFolders.empty();
  std::string Program =
      findProgram(IsOurs ? clangProgram(Unit.Compiler) : Unit.Compiler,
                  Unit.Source.Directory);
  std::string Host = findProgram(Unit.HostCompiler, Unit.Source.Directory);
  if (Unit.Kind == CompilerKind::Msvc ||
      Unit.Kind == CompilerKind::NvccWrapper || !Queries.mayRun(Program) ||
      (Unit.isNvcc() && !Queries.mayRun(Host)) ||
      (IsOurs && Unit.OwnFlags.Warnings.empty()))
    return {};
  SortedFlags Flags = Unit.OwnFlags;
  for (std::string &Name : Flags.Includes)
    if (std::string Path =
            realPath(forcedInclude(Name, Unit), Unit.Source.Directory);
        sys::fs::exists(Path))
      Name = Path;
  if (Unit.isNvcc())
    return ownNvccCommand(Program, Host, Flags, Unit.Source.Arguments,
                          Unit.Source.File);
  return ownCommand(Program,
                    !IsOurs && !hostDefaults(Unit).BuiltinFolder.empty(), Flags,
                    Unit.Source.File);
}

Expected<Words> Translator::gccStyleArguments(const Compilation &Unit) {
  const SortedFlags &Flags = Unit.Flags;
  const CompilerDefaults &Defaults = hostDefaults(Unit);
  Words Result = {clangProgram(Unit.isC() ? "clang" : "clang++")};
  append_range(Result, commonFlags());
  // A cross compiler that this machine lacks still has its target in its name.
  StringRef Program = sys::path::filename(Unit.HostCompiler);
  if (!Defaults.Target.empty())
    Result.push_back("--target=" + Defaults.Target);
  else if (Program.contains("-mingw32-"))
    Result.push_back(
        ("--target=" + Program.split("-mingw32-").first + "-mingw32").str());
  append_range(Result, Flags.Platform);

  // Tells extract/GccInitialization.cpp of GCC, whose headers are in
  // VERSION/include. Unlike -fgnuc-version, this flag has no effect on code.
  StringRef GccFolder = sys::path::parent_path(Defaults.BuiltinFolder);
  if (!GccFolder.empty())
    Result.push_back("-fcomment-block-commands=firstuse-gcc-" +
                     sys::path::filename(GccFolder).str());

  Words Probe = Result;
  Probe.emplace_back(Unit.hostLanguageFlag());
  if (!Defaults.Standard.empty() && !Flags.HasStandard)
    Result.push_back("-std=" + Defaults.Standard);
  append_range(Result, acceptedFlags(Probe, Unit));
  // Our Clang may have a sysroot of its own, as conda's does.
  if (!Defaults.SystemFolders.empty())
    Result.insert(Result.end(), {"--no-default-config", "-nostdlibinc"});
  for (const std::string &Folder : Defaults.SystemFolders)
    Result.push_back("-idirafter" + Folder);
  append_range(Result, Flags.Preprocessor);
  Expected<Words> ForToolkit = toolkitFlags(Unit);
  if (!ForToolkit)
    return ForToolkit.takeError();
  append_range(Result, *ForToolkit);

  for (const std::string &Folder : Defaults.LibraryFolders)
    Result.push_back("-stdlib++-isystem" + Folder);
  Result.push_back("-idirafter" + shimPath("fallback"));
  // In C, Clang's <stdatomic.h> would defer to GCC's, which it cannot read.
  if (!Defaults.BuiltinFolder.empty() &&
      (!Unit.isC() || is_contained(Result, "-fopenmp")))
    Result.push_back("-idirafter" + Defaults.BuiltinFolder);

  // Given a plain -include, the driver looks for the build's precompiled form.
  for (StringRef Name : Flags.Includes)
    Result.insert(Result.end(), {"-Xclang", "-include", "-Xclang",
                                 forcedInclude(Name, Unit)});
  Result.insert(Result.end(), {"-x", Flags.Language, Unit.Source.File});
  return Result;
}

Words Translator::msvcStyleArguments(const Compilation &Unit) {
  Words Result = {clangProgram("clang"), "--driver-mode=cl",
                  Unit.isC() ? "/TC" : "/TP"};
  append_range(Result, commonFlags());
  append_range(Result, Unit.Flags.Platform);
  Words Probe = Result;
  Probe.emplace_back("-Werror=unknown-argument");
  append_range(Result, acceptedFlags(Probe, Unit));
  append_range(Result, Unit.Flags.Preprocessor);
  for (const std::string &Name : Unit.Flags.Includes)
    Result.push_back("/FI" + Name);
  // A path such as /Users/... would be read as a flag.
  Result.insert(Result.end(), {"--", Unit.Source.File});
  return Result;
}

/// The job for a unit whose command cannot be used.
static CompileJob leftOutJob(const Compilation &Unit) {
  CompileJob Job{realPath(Unit.Source.File), Unit.Source.Directory,
                 Unit.OwnFlags.Output, Unit.OwnFlags.Preprocessor};
  for (const std::string &Name : Unit.OwnFlags.Includes)
    Job.Arguments.insert(Job.Arguments.end(),
                         {"-Xclang", "-include", "-Xclang", Name});
  Job.IsLeftOut = true;
  Job.HasCommand = false;
  return Job;
}

void Translator::addJobs(ArrayRef<Compilation> Units) {
  for (const Compilation &Unit : Units) {
    for (StringRef Flag : Unit.Dropped)
      warnOfDropped(Flag, Unit.Source.File);
    Expected<Words> Arguments = Unit.Kind == CompilerKind::Msvc
                                    ? msvcStyleArguments(Unit)
                                    : gccStyleArguments(Unit);
    std::string File = realPath(Unit.Source.File);
    if (!Arguments) {
      Build.Jobs.push_back(leftOutJob(Unit));
      Build.Failures.push_back({File, toString(Arguments.takeError())});
      continue;
    }
    Build.Jobs.push_back({File, Unit.Source.Directory, Unit.Flags.Output,
                          std::move(*Arguments), Build.firstBuildFolder()});
    Build.Jobs.back().OwnCommand = ownCommandOf(Unit);
  }
  for (const auto &[Flag, File] : Dropped)
    Build.Warnings.push_back("ignoring '" + Flag +
                             "', which Clang does not take and which may "
                             "change what the code means (first given for '" +
                             File + "')");
}

void addJobs(ArrayRef<Compilation> Units,
             const StringMap<std::string> &Precompiled, Project &Build) {
  Translator(Precompiled, Build).addJobs(Units);
}

} // namespace firstuse
