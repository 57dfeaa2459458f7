//===- Summarize.cpp - From jobs to summaries -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/index/Summarize.h"
#include "checks/extract/Extract.h"
#include "checks/model/Serialize.h"
#include "refactor/index/Configuration.h"
#include "refactor/parse/Explain.h"
#include "refactor/parse/FastParser.h"
#include "refactor/parse/Inputs.h"
#include "refactor/parse/Workers.h"
#include "refactor/project/Files.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

/// What a worker sends back.
struct Result {
  Manifest Facts;
  /// The definitions that the parent lacked when the worker began.
  Pack New;
  std::vector<Input> Inputs;

  auto fields() { return std::tie(Facts, New, Inputs); }
};

using UnitHandler = function_ref<void(ASTContext &)>;

/// Hands over the AST, if it has no errors.
class WholeUnitAction : public ASTFrontendAction {
public:
  explicit WholeUnitAction(UnitHandler Handle) : Handle(Handle) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Handle);
  }

private:
  struct Consumer : ASTConsumer {
    explicit Consumer(UnitHandler Handle) : Handle(Handle) {}
    void HandleTranslationUnit(ASTContext &Context) override {
      if (!Context.getDiagnostics().hasErrorOccurred())
        Handle(Context);
    }
    UnitHandler Handle;
  };

  UnitHandler Handle;
};

} // namespace

std::vector<FileIndex> Summaries::missing() const {
  std::vector<bool> Failed(ByJob.size());
  for (const ParseFailure &Failure : Failures)
    Failed[Failure.File] = true;
  std::vector<FileIndex> Jobs;
  for (FileIndex Job = 0; Job < ByJob.size(); ++Job)
    if (!ByJob[Job] && !Failed[Job])
      Jobs.push_back(Job);
  return Jobs;
}

std::vector<std::pair<FileIndex, std::uint64_t>>
dearestFirst(const Project &Build, ArrayRef<FileIndex> Jobs) {
  // Most of a parse is spent in headers.
  constexpr std::uint64_t BytesPerInclude = 4000;
  std::vector<std::pair<FileIndex, std::uint64_t>> Costs;
  for (FileIndex File : Jobs) {
    std::string Text = readTextOrEmpty(Build.Jobs[File].File);
    Costs.emplace_back(File, Text.size() +
                                 BytesPerInclude *
                                     (1 + StringRef(Text).count("#include")));
  }
  sort(Costs, [](const auto &A, const auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  return Costs;
}

void summarize(const Project &Build, Configuration &Config,
               ArrayRef<FileIndex> Jobs, unsigned Parallel,
               const Overlay &Edited, Summaries &Known,
               function_ref<void(FileIndex, ArrayRef<Input>)> Done,
               ParseMode Mode) {
  std::optional<FastParser> Fast;
  auto Work = [&](FileIndex File) -> Expected<std::string> {
    const CompileJob &Job = Build.Jobs[File];
    Catalogue Names(Config.settingsFor(Job.File));
    Result Made;
    Summary Facts;
    auto Extract = [&](ASTContext &Context) {
      Facts = extractSummary(Context, Names, Build.Root);
    };
    if (Error Failure =
            Fast
                ? Fast->summarize(File, Names, Made.Inputs).moveInto(Facts)
                : parse(Job, Edited, std::make_unique<WholeUnitAction>(Extract),
                        Done ? &Made.Inputs : nullptr))
      return Failure;
    Made.Facts = manifestOf(Facts);
    std::vector<Digest> New = Made.Facts.Entries;
    erase_if(New, [&](Digest Id) { return bool(Known.Definitions->find(Id)); });
    if (!New.empty())
      Made.New = Facts.Storage->pack(New);
    return toBytes(Made);
  };
  // A long file that started last would leave the other cores idle.
  auto Costs = dearestFirst(Build, Jobs);
  auto Exact = to_vector(make_first_range(Costs));
  decltype(Exact) Quick;
  auto Receive = [&](FileIndex File, Expected<std::string> Bytes) {
    Expected<Result> Made =
        Bytes ? fromBytes<Result>(*Bytes) : Bytes.takeError();
    if (!Made && Fast) {
      bool Again = Fast->dropProjectHeader(File);
      explainSpeed(Build.Jobs[File].File +
                   (Again ? " parses the project's headers itself: "
                          : " needs an exact parse: ") +
                   toString(Made.takeError()));
      return (Again ? Quick : Exact).push_back(File);
    }
    if (Made) {
      Known.Definitions->add(std::move(Made->New));
      Known.ByJob[File] = std::make_shared<Summary>(
          cantFail(Known.Definitions->resolve(std::move(Made->Facts))));
    } else {
      Known.Failures.push_back({File, toString(Made.takeError())});
    }
    if (Done)
      Done(File, Made ? ArrayRef(Made->Inputs) : ArrayRef<Input>());
  };
  if (Mode == ParseMode::Fast && Edited.empty()) {
    Fast.emplace(
        Build, Jobs,
        [&](FileIndex File) -> const Settings & {
          return Config.settingsFor(Build.Jobs[File].File);
        },
        Parallel);
    for (FileIndex File : std::exchange(Exact, {}))
      if (std::string Cause = Fast->missingHeaderOf(File); !Cause.empty())
        Known.Failures.push_back({File, std::move(Cause)});
      else
        Quick.push_back(File);
    while (!Quick.empty())
      runWorkers("parsing", std::exchange(Quick, {}), Parallel, Work, Receive);
    Fast.reset();
  }
  runWorkers("parsing exactly", Exact, Parallel, Work, Receive);
  sort(Known.Failures, [](const ParseFailure &A, const ParseFailure &B) {
    return A.File < B.File;
  });
}

} // namespace firstuse
