//===- OwnCommand.cpp - A command for the build's compiler ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/OwnCommand.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace firstuse {

/// Those that choose the language, the code and the warnings.
static Words behaviourFlags(const SortedFlags &Flags) {
  Regex Harmless("^(-[fmO][^/]*|--?std=.*|-ansi|-pthread)$");
  Regex Reports(
      "^-f(dump|opt-info|stack-usage|callgraph|record|crash|proc-stat|"
      "(no-)?syntax-only|compare-debug|use-ld|max-errors|message-length)");
  Words Kept;
  for (const Words &Flag : Flags.Dialect)
    if (Flag.size() == 1 && Harmless.match(Flag[0]) && !Reports.match(Flag[0]))
      Kept.push_back(Flag[0]);
  // The warnings are compared, so none may end the compilation.
  for (StringRef Flag : Flags.Warnings)
    if (Flag.consume_front("-Werror="))
      Kept.push_back("-W" + Flag.str());
    else if (!Flag.starts_with("-Werror") && !Flag.starts_with("-Wno-error"))
      Kept.emplace_back(Flag);
  return Kept;
}

static Words preprocessorFlags(const SortedFlags &Flags) {
  Words Kept;
  for (ArrayRef Rest = Flags.Preprocessor; !Rest.empty();
       Rest = Rest.drop_front()) {
    StringRef Flag = Rest.front();
    if (Flag == "-Xpreprocessor" || Flag == "-ivfsoverlay")
      Rest = Rest.drop_front(Rest.size() > 1);
    else if (Flag.consume_front("-isystem") && !Flag.empty())
      Kept.insert(Kept.end(), {"-isystem", Flag.str()});
    else
      Kept.push_back(Rest.front());
  }
  for (const std::string &Header : Flags.Includes)
    Kept.insert(Kept.end(), {"-include", Header});
  return Kept;
}

Words ownCommand(StringRef Compiler, bool IsGcc, const SortedFlags &Flags,
                 StringRef Source) {
  // GCC finds unused functions and much else only as it generates code.
  Words Command{Compiler.str(), IsGcc ? "-S" : "-fsyntax-only"};
  if (Flags.Language == "cuda" || Flags.Language == "hip") {
    Command.insert(Command.end(), {"--cuda-host-only", "-nogpulib"});
    if (!Flags.ToolkitFolder.empty())
      Command.push_back(
          (Flags.Language == "hip" ? "--rocm-path=" : "--cuda-path=") +
          Flags.ToolkitFolder);
  }
  append_range(Command, Flags.Platform);
  append_range(Command, behaviourFlags(Flags));
  append_range(Command, preprocessorFlags(Flags));
  Command.insert(Command.end(), {"-x", Flags.Language, Source.str(), "-o"});
  return Command;
}

Words ownNvccCommand(StringRef Nvcc, StringRef HostCompiler,
                     const SortedFlags &Flags, ArrayRef<std::string> Given,
                     StringRef Source) {
  Words Command{Nvcc.str(), "-c", "-ccbin", HostCompiler.str()};
  Regex Feature("^--?(expt-[a-z-]*|extended-lambda|(rdc|relocatable-device-"
                "code|diag-suppress)=.*)$");
  Regex Target("^--?(arch|gpu-architecture|gencode|generate-code)=");
  copy_if(Given, std::back_inserter(Command),
          [&](StringRef Flag) { return Feature.match(Flag); });
  // One architecture is enough.
  if (const auto *First =
          find_if(Given, [&](StringRef Flag) { return Target.match(Flag); });
      First != Given.end())
    Command.push_back(*First);
  for (StringRef Flag : behaviourFlags(Flags))
    if (Flag.consume_front("-std=gnu") || Flag.consume_front("-std=c"))
      Command.push_back("-std=c" + Flag.str());
    else if (!Flag.contains(','))
      Command.push_back("-Xcompiler=" + Flag.str());
  append_range(Command, preprocessorFlags(Flags));
  Command.insert(Command.end(),
                 {"-x", Flags.Language == "cuda" ? "cu" : Flags.Language,
                  Source.str(), "-o"});
  return Command;
}

} // namespace firstuse
