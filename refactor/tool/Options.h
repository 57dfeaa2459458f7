//===- Options.h - The command line -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_OPTIONS_H
#define FIRSTUSE_REFACTOR_TOOL_OPTIONS_H

#include "refactor/project/Project.h"
#include "llvm/ADT/ArrayRef.h"

namespace firstuse {

/// The commands that take our options. They are bits, to form sets.
enum Subcommand : std::uint8_t {
  Check = 1,
  Fix = 2,
  Index = 4,
  Audit = 8,
  Trace = 16,
};

enum class OutputFormat : std::uint8_t { Text, Json, Sarif, GitHub, GitLab };

struct Options {
  /// For `audit` its Files are the binaries, and for `trace` its Flags are the
  /// command.
  ProjectRequest Request;
  std::string Checks, Level, Platforms;
  unsigned Parallel = 1;
  /// Unset: if the output is a terminal.
  std::optional<bool> Color;
  bool Help = false;

  OutputFormat Format = OutputFormat::Text;
  std::string Html, Output;
  std::string Baseline, WriteBaseline;
  bool ListStale = false;
  bool KeepGoing = false;
  bool DumpSummaries = false;
  bool ShowUnknown = false;
  std::vector<std::string> Models;
  std::string WriteModel;

  std::vector<std::string> Binaries;
  std::string Cache;
  bool NoCache = false;
  bool Exact = false;
  std::vector<std::string> Index;
  std::string ExportCommands;
  unsigned ShardNumber = 1, ShardCount = 1;

  bool AllowApiChange = false;
  bool UnsafeFixes = false;
  bool Diff = false;
  std::string ExportFixes;

  std::vector<std::string> LibraryPath;
  bool EveryVariable = false;

  bool carriesFixes() const {
    return Format == OutputFormat::Json || Format == OutputFormat::Sarif ||
           !Html.empty();
  }
  bool isDryRun() const { return Diff || !ExportFixes.empty(); }
};

/// \p Arguments are those after the command's name.
llvm::Expected<Options> parseOptions(Subcommand Command,
                                     llvm::ArrayRef<llvm::StringRef> Arguments);

inline bool isHelp(llvm::StringRef Word) {
  return Word == "--help" || Word == "-h";
}

void printOptions(Subcommand Command, llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_OPTIONS_H
