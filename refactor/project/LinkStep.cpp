//===- LinkStep.cpp - The link commands of a build ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/LinkStep.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/Files.h"
#include "refactor/project/flags/Compiler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

bool isObjectName(StringRef Path) {
  return Path.ends_with(".o") || Path.ends_with(".obj");
}

static bool isArchiveName(StringRef Path) {
  return Path.ends_with(".a") || Path.ends_with(".lib") ||
         Path.ends_with(".lo"); // Bazel's, with alwayslink.
}

/// Opens -Wl and -Xlinker, so that the linker's own flags stand alone.
static std::vector<StringRef> unwrap(ArrayRef<std::string> Flags) {
  std::vector<StringRef> Result;
  for (StringRef Flag : Flags) {
    Flag.consume_front("-Xcompiler=");
    if (Flag.consume_front("-Wl,") || Flag.consume_front("-Xlinker="))
      append_range(Result, split(Flag, ','));
    else if (Flag != "-Xlinker")
      Result.push_back(Flag);
  }
  return Result;
}

/// Where the linker looks for -lNAME, in order.
static Words filesTried(StringRef Name, bool IsStatic,
                        ArrayRef<StringRef> Folders, StringRef Directory) {
  Words Tried;
  for (StringRef Folder : Folders) {
    if (Name.starts_with(":"))
      Tried.push_back(realPath(Folder + "/" + Name.drop_front(), Directory));
    for (StringRef Suffix : {".so", ".dll.a", ".a"})
      if (!IsStatic || Suffix == ".a")
        Tried.push_back(realPath(Folder + "/lib" + Name + Suffix, Directory));
  }
  return Tried;
}

static bool reordersSections(StringRef Flag) {
  return any_of(ArrayRef<StringRef>{"-flto", "-sort-section",
                                    "-shuffle-sections", "-reverse-sections"},
                [&](StringRef Name) { return Flag.starts_with(Name); });
}

static Words splitNames(StringRef List) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, ",:");
  return Words(Names.begin(), Names.end());
}

/// Turns the inputs from \p Start on into an archive, named for their folder.
static void endLazyGroup(LinkStep &Step, size_t Start, bool IsWhole) {
  if (IsWhole || Start == Step.Inputs.size())
    return;
  Words Members(Step.Inputs.begin() + Start, Step.Inputs.end());
  StringRef Folder = sys::path::filename(sys::path::parent_path(Members[0]));
  Step.Inputs.resize(Start);
  Step.Inputs.push_back(Members[0] + "/lib" + Folder.str() + ".a");
  Step.LazyGroups[Step.Inputs.back()] = std::move(Members);
}

/// Reads the flags and files of one run of a linker, or of a compiler as one.
static LinkStep readLinkFlags(ArrayRef<std::string> Flags,
                              StringRef Directory) {
  LinkStep Step;
  bool IsShared = false, HasSoname = false, WantsStatic = false,
       WantsWhole = false;
  std::vector<std::tuple<StringRef, size_t, bool, bool>> Libraries;
  SmallVector<std::pair<bool, bool>> States;
  std::optional<size_t> LazyStart;
  std::vector<StringRef> Folders, All = unwrap(Flags);
  for (size_t I = 0; I < All.size(); ++I) {
    StringRef Flag = All[I], Value;
    if (Flag.starts_with("--"))
      Flag = Flag.drop_front();
    auto Takes = [&](StringRef Name, StringRef Separator = "=") {
      Value = Flag;
      if (Flag == Name && I + 1 < All.size()) {
        Value = All[++I];
        return true;
      }
      return Value.consume_front(Name) && Value.consume_front(Separator);
    };
    auto TakesAsMsvc = [&](StringRef Name) {
      Value = Flag;
      return (Value.consume_front("/") || Value.consume_front("-")) &&
             Value.consume_front_insensitive(Name);
    };

    if (Takes("-o") || TakesAsMsvc("out:"))
      Step.Output = realPath(Value, Directory);
    else if (Takes("-out-implib") || TakesAsMsvc("implib:"))
      Step.ImportLibrary = realPath(Value, Directory);
    else if (Takes("-version-script"))
      Step.Unit.VersionScript += readTextOrEmpty(realPath(Value, Directory));
    else if (Takes("-dynamic-list") || Takes("-export-dynamic-symbol-list"))
      Step.Unit.NamedSymbols += readTextOrEmpty(realPath(Value, Directory));
    else if (Takes("-export-dynamic-symbol") || Takes("-undefined") ||
             Takes("-require-defined") || Takes("-defsym") || Takes("-wrap") ||
             Takes("-u", ""))
      Step.Unit.NamedSymbols += Value.str() + "\n";
    else if (Flag == "-dynamic-list-data")
      Step.Unit.ExportsData = true;
    else if (Takes("-soname") || Takes("-h") || Takes("-install_name"))
      HasSoname = true;
    else if (Takes("-library-path") || Takes("-L", ""))
      Folders.push_back(Value);
    else if (Takes("-library") || (Flag != "-lib" && Takes("-l", "")))
      Libraries.emplace_back(Value, Step.Inputs.size(), WantsStatic,
                             WantsWhole);
    else if (Flag == "-whole-archive" || Flag == "-no-whole-archive" ||
             Flag == "-all_load")
      WantsWhole = Flag != "-no-whole-archive";
    else if (Takes("-force_load") || TakesAsMsvc("wholearchive:"))
      Step.WholeArchives.push_back(
          Step.Inputs.emplace_back(realPath(Value, Directory)));
    else if (Flag == "-push-state")
      States.emplace_back(WantsStatic, WantsWhole);
    else if (Flag == "-pop-state" && !States.empty())
      std::tie(WantsStatic, WantsWhole) = States.pop_back_val();
    else if (Flag == "-start-lib")
      LazyStart = Step.Inputs.size();
    else if (Flag == "-end-lib" && LazyStart)
      endLazyGroup(Step, *std::exchange(LazyStart, std::nullopt), WantsWhole);
    else if (is_contained(
                 {"-static", "-static-pie", "-Bstatic", "-dn", "-non_shared"},
                 Flag))
      WantsStatic = true;
    else if (is_contained({"-Bdynamic", "-dy", "-call_shared"}, Flag))
      WantsStatic = false;
    else if (Flag == "-r" || Flag == "-relocatable")
      Step.IsRelocatable = true;
    else if (Flag == "-Bsymbolic" || Flag == "-Bno-symbolic")
      Step.Unit.BindsLocally = Flag == "-Bsymbolic";
    else if (Flag == "-Bsymbolic-functions" ||
             Flag == "-Bsymbolic-non-weak-functions")
      Step.Unit.BindsFunctionsLocally = true;
    else if (is_contained(
                 {"-rdynamic", "-export-dynamic", "-E", "-no-export-dynamic"},
                 Flag))
      Step.Unit.ExportsAll = Flag != "-no-export-dynamic";
    else if (Takes("-fuse-ld") || Takes("-ld-path"))
      Step.Unit.ScansArchives = Value.ends_with("bfd");
    else if (Takes("-T", "") || Takes("-script") || reordersSections(Flag))
      Step.Reorders = true;
    else if (Takes("-z", ""))
      Step.Unit.StaysLoaded |= Value == "nodelete";
    else if (Takes("-exclude-libs"))
      append_range(Step.ExcludedLibraries, splitNames(Value));
    else if (Flag == "-shared" || Flag == "-dynamiclib" ||
             Flag.equals_insensitive("/dll"))
      IsShared = true;
    else if (!Flag.starts_with("-") && sys::path::has_extension(Flag))
      Step.Inputs.push_back(realPath(Flag, Directory));

    if (WantsWhole && !Flag.starts_with("-") && isArchiveName(Flag))
      Step.WholeArchives.push_back(realPath(Flag, Directory));
  }

  for (auto [Name, Position, IsStatic, IsWhole] : Libraries) {
    Step.Searches.emplace_back(Position,
                               filesTried(Name, IsStatic, Folders, Directory));
    if (IsWhole)
      copy_if(Step.Searches.back().second,
              std::back_inserter(Step.WholeArchives), isArchiveName);
  }

  // MinGW runs initializers from the last object to the first.
  Step.Reorders |=
      is_contained({".exe", ".dll", ".pyd"}, sys::path::extension(Step.Output));

  // Build systems give no SONAME to what is not meant to be linked.
  if (IsShared)
    Step.Unit.Kind = HasSoname || !Step.ImportLibrary.empty()
                         ? UnitKind::SharedLibrary
                         : UnitKind::Module;
  else if (isArchiveName(Step.Output))
    Step.Unit.Kind = UnitKind::Archive;
  else
    Step.Unit.Kind = UnitKind::Program;
  return Step;
}

static std::optional<LinkStep> readOneCommand(ArrayRef<std::string> Command,
                                              StringRef Directory) {
  std::optional<Words> Flags =
      expectedToOptional(expandResponseFiles(Command.drop_front(), Directory));
  if (!Flags)
    return std::nullopt;

  // An archiver's output is its first file: [LAUNCHER...] ar qc libx.a x.o
  auto IsArchiver = [](StringRef Word) {
    return is_contained(split(sys::path::filename(Word), '-'), "ar");
  };
  if (!is_contained(*Flags, "-o") &&
      any_of(Command.take_until(isArchiveName), IsArchiver)) {
    Flags->insert(find_if(*Flags, isArchiveName), "-o");
  }
  LinkStep Step = readLinkFlags(*Flags, Directory);
  // nvcc's device link makes one more object, from code that we do not read.
  if (Step.Output.empty() || isObjectName(Step.Output) != Step.IsRelocatable)
    return std::nullopt;
  return Step;
}

static bool compilesAndLinks(ArrayRef<std::string> Command) {
  return isCompilerName(skipLaunchers(Command).front()) &&
         none_of(Command, [](StringRef Flag) {
           return is_contained({"-c", "-dc", "-E", "-M", "-MM", "-S", "-ptx",
                                "-cubin", "-fatbin"},
                               Flag);
         });
}

std::optional<LinkStep> readLinkCommand(ArrayRef<std::string> Line,
                                        StringRef Directory) {
  // A step before or after the link may also have an -o.
  for (const auto &[Folder, Command] : splitSequence(Line, Directory))
    if (std::optional<LinkStep> Step = readOneCommand(Command, Folder))
      if (any_of(Step->Inputs, isObjectName) ||
          any_of(Step->Inputs, isArchiveName) || !Step->WholeArchives.empty() ||
          (any_of(Step->Inputs, hasSourceSuffix) && compilesAndLinks(Command)))
        return Step;
  return std::nullopt;
}

} // namespace firstuse
