//===- Compilation.cpp - Any compiler's command, in common terms ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Compilation.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/Files.h"
#include "refactor/project/flags/Nvcc.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace firstuse {

/// The language that the compiler infers from the name, or "" if it is no
/// kind of C++ or C.
static StringRef inferLanguage(const Compilation &Unit) {
  StringRef Extension = sys::path::extension(Unit.Source.File);
  if (Extension == ".mm" || Extension == ".M")
    return "objective-c++";
  if (Extension == ".ii")
    return "c++-cpp-output";
  if (!hasSourceSuffix(Unit.Source.File))
    return "";
  StringRef Program = sys::path::filename(Unit.Compiler);
  if (Extension == ".c")
    return Program.contains("++") || Program.contains("cxx") ? "c++" : "c";
  if (Extension == ".hip" || Unit.Kind == CompilerKind::Hipcc)
    return "hip";
  if (Extension == ".cu" || Unit.Kind == CompilerKind::NvccWrapper)
    return "cuda";
  return "c++";
}

static std::string hostCompilerOf(const Compilation &Unit,
                                  const NvccCommand &Nvcc) {
  const std::string &Given = Nvcc.HostCompiler;
  if (!Given.empty())
    return sys::fs::is_directory(realPath(Given, Unit.Source.Directory))
               ? Given + "/g++"
               : Given;
  return sys::path::filename(Unit.Compiler).starts_with("nvcc") ? "g++"
                                                                : Unit.Compiler;
}

static SortedFlags sortFlagsOf(const Compilation &Unit,
                               ArrayRef<std::string> Arguments) {
  const BuildCommand &Command = Unit.Source;
  SortedFlags Flags =
      sortFlags(Arguments, Command.Directory, Unit.Kind == CompilerKind::Msvc);
  if (Flags.Language.empty())
    Flags.Language = inferLanguage(Unit);
  else if (Flags.Language == "c++-module")
    Flags.Language = "c++";
  if (Flags.Output.empty())
    Flags.Output = Command.Output;
  if (Flags.Output.empty() && Flags.Last == DriverPhase::Compile)
    Flags.Output =
        realPath(sys::path::stem(Command.File) + ".o", Command.Directory);
  return Flags;
}

Expected<Compilation> readCompilation(const BuildCommand &Command,
                                      const ExtraArguments &Extra) {
  ArrayRef<std::string> Line = skipLaunchers(Command.Arguments);
  Compilation Unit{Command, classifyCompiler(Line), Line[0], Line[0]};
  Expected<Words> Arguments =
      expandResponseFiles(Line.drop_front(), Command.Directory);
  if (!Arguments)
    return Arguments.takeError();

  if (Unit.Kind == CompilerKind::NvccWrapper &&
      is_contained(*Arguments, "--host-only")) {
    erase(*Arguments, "--host-only");
    Arguments->emplace_back("-xc++");
  }
  if (Unit.isNvcc()) {
    NvccCommand Nvcc =
        readNvccCommand(*Arguments, Unit.Kind == CompilerKind::NvccWrapper);
    Unit.HostCompiler = hostCompilerOf(Unit, Nvcc);
    *Arguments = std::move(Nvcc.Flags);
    Unit.Dropped = std::move(Nvcc.Dropped);
  }

  Unit.Flags = Unit.OwnFlags = sortFlagsOf(Unit, *Arguments);
  if (Extra.Before.empty() && Extra.After.empty())
    return Unit;
  Arguments->insert(find(*Arguments, "--"), Extra.After.begin(),
                    Extra.After.end());
  Arguments->insert(Arguments->begin(), Extra.Before.begin(),
                    Extra.Before.end());
  Unit.Flags = sortFlagsOf(Unit, *Arguments);
  return Unit;
}

} // namespace firstuse
