//===- Main.cpp - The firstuse program ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "checks/config/TidyOptions.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Inspection.h"
#include "refactor/tool/Run.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace firstuse;

namespace {

using Words = ArrayRef<StringRef>;

struct Command {
  StringLiteral Name, Arguments, Help;
  Expected<Status> (*Start)(const Command &, Words);
  /// What its own help adds.
  StringLiteral Detail = "";
};

template <Subcommand Kind, typename Context,
          Expected<Status> (*Body)(Context &)>
Expected<Status> withOptions(const Command &Self, Words Arguments) {
  Expected<Options> Given = parseOptions(Kind, Arguments);
  if (!Given)
    return Given.takeError();
  if (!Given->Help) {
    Expected<std::unique_ptr<Context>> Started = Context::start(*Given);
    return Started ? Body(**Started) : Started.takeError();
  }
  outs() << "usage: firstuse " << Self.Name << ' ' << Self.Arguments << "\n\n"
         << Self.Help << ".\n\n"
         << Self.Detail << "\n\n";
  printOptions(Kind, outs());
  return Clean;
}

template <Expected<Status> (*Body)(Words)>
Expected<Status> withWords(const Command &, Words Arguments) {
  return Body(Arguments);
}

Expected<Status> printPluginPath(Words) {
  Expected<std::string> Path = findPlugin();
  if (!Path)
    return Path.takeError();
  outs() << *Path << '\n';
  return Clean;
}

Expected<Status> printVersion(Words) {
  outs() << formatv("firstuse {0} (LLVM {1}.{2}.{3})\n", FIRSTUSE_VERSION,
                    LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, LLVM_VERSION_PATCH);
  return Clean;
}

constexpr StringLiteral ProjectArguments = "[options] [FILE...] [-- FLAGS]";
constexpr StringLiteral ProjectDetail =
    "FILE... are the files or folders to report on; the whole database is "
    "still read.\nWith FLAGS there is no database, and the files are taken to "
    "be linked together.";

constexpr Command Commands[] = {
    {"check", ProjectArguments, "Report hazards and global containers",
     withOptions<Check, Run, runCheck>, ProjectDetail},
    {"fix", ProjectArguments, "Rewrite, then list what was left and why",
     withOptions<Fix, Run, runFix>, ProjectDetail},
    {"index", ProjectArguments, "Write summaries only, to the cache or a shard",
     withOptions<Index, Run, runIndex>, ProjectDetail},
    {"audit", "[options] BINARY...", "Read built libraries and programs",
     withOptions<Audit, Inspection, runAudit>,
     "BINARY... are ELF or PE files, or folders of them. They are taken to "
     "share a\nprocess with all that they need. Nothing is run."},
    {"trace", "[options] -- COMMAND...", "Watch a real run",
     withOptions<Trace, Inspection, runTrace>,
     "The findings go to standard error when COMMAND ends. With none, the exit "
     "status\nis that of COMMAND."},
    {"explain", "[CHECK]", "Print a check's page, or list the checks",
     withWords<runExplain>},
    {"tidy", "ARGS...", "Run the matching clang-tidy with the plugin loaded",
     withWords<runTidy>},
    {"--plugin-path", "", "Print the plugin's path, for clang-tidy --load=",
     withWords<printPluginPath>},
    {"--version", "", "Print the versions of firstuse and of its LLVM",
     withWords<printVersion>},
};

} // namespace

static void printUsage(raw_ostream &OS) {
  OS << "firstuse finds and fixes faults of static initialization and "
        "destruction in\nC++, CUDA and HIP.\n\nusage: firstuse COMMAND ...\n\n";
  for (const Command &Each : Commands)
    OS << "  " << left_justify(Each.Name, 16) << Each.Help << '\n';
  OS << "\nStart with 'firstuse check -p BUILD_FOLDER'. 'firstuse COMMAND "
        "--help' says more.\nThe exit status is 0 for no finding, 1 for "
        "findings, 2 for an incomplete run.\n";
}

static Expected<Status> dispatch(Words Arguments) {
  if (Arguments.empty()) {
    printUsage(errs());
    return Failed;
  }
  StringRef Name = Arguments.front();
  if (isHelp(Name) || Name == "help") {
    printUsage(outs());
    return Clean;
  }
  std::vector<std::string> Known;
  for (const Command &Each : Commands) {
    if (Each.Name != Name) {
      Known.emplace_back(Each.Name);
      continue;
    }
    if (Each.Arguments.empty() && Arguments.size() > 1)
      return createStringError("'" + Name + "' takes no arguments");
    return Each.Start(Each, Arguments.drop_front());
  }
  return createStringError("unknown command '" + Name + "'" +
                           didYouMean(Name, Known));
}

int main(int Count, char **Values) {
  std::vector<StringRef> Arguments(Values + 1, Values + Count);
  Expected<Status> Result = dispatch(Arguments);
  if (!Result)
    say() << "error: " << toString(Result.takeError()) << '\n';
  outs().flush();
  // LLVM would make this a fatal error with status 1, which means findings.
  if (std::error_code Code = outs().error()) {
    outs().clear_error();
    say() << "error: cannot write the output: " << Code.message() << '\n';
    return Failed;
  }
  return Result ? *Result : Failed;
}
