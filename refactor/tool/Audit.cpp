//===- Audit.cpp - firstuse audit -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Audit.h"
#include "refactor/audit/Inventory.h"
#include "refactor/audit/Runtimes.h"
#include "refactor/project/Files.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Inspection.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace firstuse::binary;

namespace firstuse {

static std::vector<std::string> libraryPath(const Options &Given) {
  std::vector<std::string> Folders = Given.LibraryPath;
  std::string Inherited = sys::Process::GetEnv("LD_LIBRARY_PATH").value_or("");
  if (!Inherited.empty())
    for (StringRef Folder : split(Inherited, ':'))
      Folders.emplace_back(Folder.empty() ? "." : Folder);
  return Folders;
}

static void warnOfBlindSpots(ArrayRef<Process> Processes, StringRef Root) {
  std::set<std::string> Stripped;
  std::map<std::string, std::set<std::string>> UsersOfMissing;
  for (const Process &Each : Processes) {
    for (const auto &[File, Loaded] : Each.Members)
      if (File->IsStripped && !Loaded.IsSystem)
        Stripped.emplace(shortPath(File->Path, Root));
    for (auto [Name, User] : Each.NotFound)
      UsersOfMissing[Name.str()].emplace(shortPath(User->Path, Root));
  }
  auto List = [](const std::set<std::string> &Names) {
    return printable(inProse(to_vector(Names)));
  };
  for (const auto &[Name, Users] : UsersOfMissing)
    say() << "warning: cannot find " << printable(Name) << " for "
          << List(Users)
          << ", so it was not read; --library-path adds a folder\n";
  if (!Stripped.empty())
    say() << "warning: " << List(Stripped)
          << (Stripped.size() == 1 ? " is" : " are")
          << " stripped: only exported variables can be seen, so a hidden or "
             "local copy goes unreported\n";
}

Expected<Status> runAudit(Inspection &This) {
  std::vector<std::string> Paths = This.Given.Request.Files;
  if (This.Given.Request.Flags)
    append_range(Paths, *This.Given.Request.Flags);
  if (Paths.empty())
    return createStringError("give the binaries to read, or a folder of them");
  Inventory Files;
  if (Error Failure = Files.addGiven(Paths, This.Given.Parallel))
    return Failure;
  std::vector<Process> Processes =
      loadProcesses(Files, libraryPath(This.Given));

  StringRef Root = This.root();
  Report What{Root.str(), Files.Given.size(),
              findDuplicatedState(Processes, Root)};
  if (!This.Given.EveryVariable)
    foldFindings(What.Findings);
  append_range(What.Findings,
               findDoubledRuntimes(Processes, Runtimes(This.settings()), Root));
  for (const auto &[Path, Message] : Files.Failures) {
    What.Failures.push_back({shortPath(Path, Root).str(), Message});
    say() << "error: cannot read '" << printable(What.Failures.back().Path)
          << "': " << printable(Message) << '\n';
  }
  if (Error Failure = This.deliver(What, outs()))
    return Failure;
  warnOfBlindSpots(Processes, Root);
  if (!Files.Given.empty() && This.Given.WriteBaseline.empty())
    say() << countOf(What.Findings.size(), "hazard") << " in "
          << countOf(What.Files, "file") << " and what "
          << (What.Files == 1 ? "it needs" : "they need")
          << describeBelowLevel(What.BelowLevel) << '\n';
  if (!What.Failures.empty())
    return Failed;
  return What.Findings.empty() ? Clean : HasFindings;
}

} // namespace firstuse
