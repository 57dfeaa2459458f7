//===- Options.cpp - The command line -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvm::cl is not used: its options are global, libLLVM adds hundreds of its
// own, and it exits with status 1, which to us means findings.
//
//===----------------------------------------------------------------------===//

#include "refactor/tool/Options.h"
#include "checks/config/TidyOptions.h"
#include "checks/model/Level.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace firstuse {
namespace {

struct Option {
  StringLiteral Name;
  /// What the help calls its value; empty for a switch.
  StringLiteral Value;
  unsigned Commands;
  StringLiteral Help;
  /// Returns false if the option can't have this value.
  bool (*Take)(Options &, StringRef);
};

template <bool Options::*Field> bool turnOn(Options &Into, StringRef) {
  return Into.*Field = true;
}

template <std::string Options::*Field>
bool store(Options &Into, StringRef Value) {
  Into.*Field = Value;
  return !Value.empty();
}

bool setRoot(Options &Into, StringRef Value) {
  Into.Request.Root = Value;
  return !Value.empty();
}

template <std::vector<std::string> ProjectRequest::*Field>
bool request(Options &Into, StringRef Value) {
  (Into.Request.*Field).emplace_back(Value);
  return !Value.empty();
}

template <std::vector<std::string> ExtraArguments::*Field>
bool addExtra(Options &Into, StringRef Value) {
  (Into.Request.Extra.*Field).emplace_back(Value);
  return !Value.empty();
}

bool readCount(StringRef Value, unsigned &Count) {
  return !Value.getAsInteger(10, Count) && Count > 0;
}

bool setParallel(Options &Into, StringRef Value) {
  return readCount(Value, Into.Parallel);
}

bool setTimeLimit(Options &Into, StringRef Value) {
  return readCount(Value, Into.Request.TimeLimit);
}

bool setShard(Options &Into, StringRef Value) {
  constexpr unsigned MostShards = 100000;
  auto [Number, Count] = Value.split('/');
  return readCount(Number, Into.ShardNumber) &&
         readCount(Count, Into.ShardCount) &&
         Into.ShardNumber <= Into.ShardCount && Into.ShardCount <= MostShards;
}

template <std::vector<std::string> Options::*Field>
bool append(Options &Into, StringRef Value) {
  (Into.*Field).emplace_back(Value);
  return !Value.empty();
}

bool setFormat(Options &Into, StringRef Value) {
  auto Format = StringSwitch<std::optional<OutputFormat>>(Value)
                    .Case("text", OutputFormat::Text)
                    .Case("json", OutputFormat::Json)
                    .Case("sarif", OutputFormat::Sarif)
                    .Case("github", OutputFormat::GitHub)
                    .Case("gitlab", OutputFormat::GitLab)
                    .Default(std::nullopt);
  Into.Format = Format.value_or(Into.Format);
  return Format.has_value();
}

bool addChecks(Options &Into, StringRef Value) {
  Into.Checks += "," + Value.str();
  return true;
}

bool setLevel(Options &Into, StringRef Value) {
  Into.Level = Value;
  return parseLevel(Value).has_value();
}

bool addPlatform(Options &Into, StringRef Value) {
  Into.Platforms += Value.str() + ";";
  return Value == "native" || Value == "windows";
}

bool setColor(Options &Into, StringRef Value) {
  Into.Color.reset();
  if (Value == "always" || Value == "never")
    Into.Color = Value == "always";
  return Into.Color || Value == "auto";
}

constexpr unsigned Parsing = Check | Fix | Index;
constexpr unsigned Reporting = Check | Fix | Audit | Trace;
constexpr unsigned All = Parsing | Reporting;

constexpr Option Table[] = {
    {"-p", "DIR", Parsing,
     "The folder with compile_commands.json; may be repeated",
     request<&ProjectRequest::Databases>},
    {"--root", "DIR", Parsing, "The project; nothing outside it is edited",
     setRoot},
    {"--root", "DIR", Audit | Trace,
     "Paths start here (default: the current folder)", setRoot},
    {"--exclude", "GLOB", Parsing,
     "Leave out the commands for these files; may be repeated",
     request<&ProjectRequest::Excludes>},
    {"--keep-going", "", Check | Fix,
     "Write the baseline or the fixes although a file fails",
     turnOn<&Options::KeepGoing>},
    {"--extra-arg", "FLAG", Parsing, "Give Clang FLAG after each command's own",
     addExtra<&ExtraArguments::After>},
    {"--extra-arg-before", "FLAG", Parsing,
     "Give Clang FLAG before each command's own",
     addExtra<&ExtraArguments::Before>},
    {"--binaries", "PATH", Parsing,
     "Take link units from what is built; may be repeated",
     append<&Options::Binaries>},
    {"--checks", "GLOBS", Reporting, "Turn checks on and off, as in clang-tidy",
     addChecks},
    {"--level", "certain|possible|remote|client", Reporting,
     "The least sure hazards to take in (default: possible)", setLevel},
    {"--platform", "native|windows", Check | Fix,
     "Also judge by the rules of the MSVC ABI and of DLLs", addPlatform},
    {"--model", "FILE", Parsing,
     "What a library without sources does; may be repeated",
     append<&Options::Models>},
    {"--write-model", "FILE", Index,
     "Write what the build's libraries do, for --model",
     store<&Options::WriteModel>},
    {"--show-unknown", "", Check,
     "List what runs at load or exit, and cannot be seen into",
     turnOn<&Options::ShowUnknown>},
    {"-j", "N", Parsing | Audit, "Read N files at a time (default: all cores)",
     setParallel},
    {"--library-path", "DIR", Audit,
     "Look for dependencies here too; may be repeated",
     append<&Options::LibraryPath>},
    {"--every-variable", "", Audit,
     "Don't fold a crowd of shared variables into one finding",
     turnOn<&Options::EveryVariable>},
    {"--output", "FILE", Trace,
     "Print the findings here, not on standard error", store<&Options::Output>},
    {"--html", "FILE", Check | Audit | Trace,
     "Also write the findings as one web page", store<&Options::Html>},
    {"--format", "text|json|sarif|github|gitlab", Reporting,
     "How to print findings (default: text)", setFormat},
    {"--color", "auto|always|never", Reporting,
     "Colour and source lines (default: on a terminal)", setColor},
    {"--baseline", "FILE", Reporting, "Leave out the findings that FILE lists",
     store<&Options::Baseline>},
    {"--write-baseline", "FILE", Check | Audit | Trace,
     "List every finding in FILE, and report none",
     store<&Options::WriteBaseline>},
    {"--list-stale", "", Check,
     "List unused baseline entries and NOLINT comments",
     turnOn<&Options::ListStale>},
    {"--allow-api-change", "", Check | Fix,
     "Also rewrite variables that other projects can name",
     turnOn<&Options::AllowApiChange>},
    {"--unsafe-fixes", "", Check | Fix,
     "Also apply fixes that change behaviour in a stated way",
     turnOn<&Options::UnsafeFixes>},
    {"--diff", "", Fix, "Print a patch for git apply; change nothing",
     turnOn<&Options::Diff>},
    {"--export-fixes", "FILE", Fix,
     "Write YAML for clang-apply-replacements; change nothing",
     store<&Options::ExportFixes>},
    {"--cache", "DIR", Parsing,
     "Keep summaries here (default: in the build folder)",
     store<&Options::Cache>},
    {"--no-cache", "", Parsing, "Neither read nor write the cache",
     turnOn<&Options::NoCache>},
    {"--exact", "", Parsing, "Parse every file afresh, with no shortcut",
     turnOn<&Options::Exact>},
    {"--index", "DIR", Check | Fix,
     "Take summaries from the shards in DIR; may be repeated",
     append<&Options::Index>},
    {"--index", "DIR", Index, "Write a shard into DIR",
     append<&Options::Index>},
    {"--shard", "I/N", Index, "Summarise only share I of N, from 1", setShard},
    {"--export-commands", "DIR", Index,
     "Only write the database as Clang is given it",
     store<&Options::ExportCommands>},
    {"--timeout", "SECONDS", Parsing,
     "Give up on a file after this long (default: 600)", setTimeLimit},
    {"--dump-summaries", "", Check,
     "Print the facts taken from each file, and no findings",
     turnOn<&Options::DumpSummaries>},
    {"--help", "", All, "Print this", turnOn<&Options::Help>},
};

} // namespace

static Expected<const Option *> findOption(Subcommand Command, StringRef Name) {
  if (isHelp(Name))
    Name = "--help";
  std::vector<std::string> Known;
  unsigned Owners = 0;
  for (const Option &Each : Table) {
    // clang-tidy takes one dash or two, so people type either.
    bool Named = Each.Name.ltrim('-') == Name.ltrim('-');
    if (Named && (Each.Commands & Command))
      return &Each;
    if (Named)
      Owners = Each.Commands;
    else if (Each.Commands & Command)
      Known.emplace_back(Each.Name);
  }
  if (Owners)
    return createStringError("'" + Name + "' is an option of 'firstuse " +
                             (Owners & Check   ? "check'"
                              : Owners & Fix   ? "fix'"
                              : Owners & Index ? "index'"
                              : Owners & Audit ? "audit'"
                                               : "trace'"));
  return createStringError("unknown option '" + Name + "'" +
                           didYouMean(Name, Known));
}

/// Takes one option, with its value, off the front of \p Arguments.
static Error takeOption(Subcommand Command, ArrayRef<StringRef> &Arguments,
                        Options &Into) {
  StringRef Word = Arguments.front();
  Arguments = Arguments.drop_front();
  auto [Name, Value] = Word.split('=');
  bool HasValue = Name.size() != Word.size();
  if (!HasValue && Word.starts_with("-j") && Word.size() > 2) {
    Name = "-j";
    Value = Word.drop_front(2);
    HasValue = true;
  }
  Expected<const Option *> Found = findOption(Command, Name);
  if (!Found)
    return Found.takeError();
  const Option &Spec = **Found;
  if (Spec.Value.empty() && HasValue)
    return createStringError("'" + Name + "' takes no value");
  if (!Spec.Value.empty() && !HasValue) {
    if (Arguments.empty())
      return createStringError("'" + Name + "' needs a value: " + Spec.Value);
    Value = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  if (!Spec.Take(Into, Value))
    return createStringError("'" + Value + "' is not a value for " + Spec.Name +
                             "=" + Spec.Value);
  return Error::success();
}

static Error findConflict(Subcommand Command, const Options &Given) {
  auto Both = [](StringRef First, StringRef Second) {
    return createStringError("give either " + First + " or " + Second +
                             ", not both");
  };
  if (!Given.Baseline.empty() && !Given.WriteBaseline.empty())
    return Both("--baseline", "--write-baseline");
  if (!Given.Cache.empty() && Given.NoCache)
    return Both("--cache", "--no-cache");
  if (Given.Diff && Given.ExportFixes == "-")
    return Both("--diff", "--export-fixes=-");
  if (!Given.Html.empty() && !Given.WriteBaseline.empty())
    return Both("--html", "--write-baseline");
  if (Given.ShowUnknown && !Given.WriteBaseline.empty())
    return Both("--show-unknown", "--write-baseline");
  if (!Given.WriteModel.empty() && !Given.ExportCommands.empty())
    return Both("--write-model", "--export-commands");
  if (!Given.WriteModel.empty() &&
      (Given.ShardCount > 1 || !Given.Index.empty()))
    return Both("--write-model", "a shard");
  if (Command == Index && Given.Index.size() > 1)
    return createStringError("'firstuse index' writes to one --index");
  return Error::success();
}

Expected<Options> parseOptions(Subcommand Command,
                               ArrayRef<StringRef> Arguments) {
  Options Parsed;
  Parsed.Parallel = hardware_concurrency().compute_thread_count();
  while (!Arguments.empty()) {
    StringRef Word = Arguments.front();
    if (Word == "--" || (Command == Trace && !Word.starts_with("-"))) {
      Arguments = Arguments.drop_front(Word == "--");
      Parsed.Request.Flags.emplace(Arguments.begin(), Arguments.end());
      break;
    }
    if (!Word.starts_with("-")) {
      Parsed.Request.Files.emplace_back(Word);
      Arguments = Arguments.drop_front();
    } else if (Error Failure = takeOption(Command, Arguments, Parsed)) {
      return Failure;
    }
  }
  if (Error Failure = findConflict(Command, Parsed))
    return Failure;
  return Parsed;
}

void printOptions(Subcommand Command, raw_ostream &OS) {
  constexpr unsigned Width = 22;
  for (const Option &Each : Table) {
    if (!(Each.Commands & Command))
      continue;
    std::string Usage = Each.Name.str();
    if (!Each.Value.empty())
      Usage += (Each.Name.size() == 2 ? " " : "=") + Each.Value.str();
    OS << "  " << left_justify(Usage, Width);
    if (Usage.size() >= Width)
      (OS << '\n').indent(Width + 2);
    OS << Each.Help << '\n';
  }
}

} // namespace firstuse
