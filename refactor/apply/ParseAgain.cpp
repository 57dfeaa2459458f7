//===- ParseAgain.cpp - Exact parses, in workers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/ParseAgain.h"
#include "checks/fix/accessor/MacroLog.h"
#include "refactor/parse/Explain.h"
#include "refactor/parse/Workers.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::Error;

namespace firstuse {
namespace {

class InspectAction : public SyntaxOnlyAction {
public:
  InspectAction(FileIndex Job, Inspection Inspect, std::string &Result)
      : Job(Job), Inspect(Inspect), Result(Result) {}

private:
  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    auto Macros = accessor::MacroLog::watch(Compiler.getPreprocessor());
    SyntaxOnlyAction::ExecuteAction();
    if (!Compiler.getDiagnostics().hasErrorOccurred())
      Result = Inspect(Job, Compiler.getASTContext(), *Macros);
  }

  FileIndex Job;
  Inspection Inspect;
  std::string &Result;
};

/// Goes on past any number of errors.
class TolerantAction : public SyntaxOnlyAction {
public:
  TolerantAction(TextDiagnosticBuffer &Errors, MissingHeaders Missing)
      : Errors(Errors), Missing(Missing) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().SpellChecking = false;
    return true;
  }
  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Compiler.getPreprocessor().SetSuppressIncludeNotFoundError(
        Missing == MissingHeaders::PassOver);
    Compiler.getDiagnostics().setErrorLimit(0);
    Compiler.getDiagnostics().setClient(&Errors, /*ShouldOwnClient=*/false);
    SyntaxOnlyAction::ExecuteAction();
  }

  TextDiagnosticBuffer &Errors;
  MissingHeaders Missing;
};

} // namespace

Expected<std::map<FileIndex, std::string>>
parseAgain(const Project &Build, const Overlay &Edited,
           const std::set<FileIndex> &Jobs, unsigned Parallel,
           Inspection Inspect) {
  if (!Jobs.empty())
    explainSpeed("files parsed for the fixes: " + Twine(Jobs.size()));
  std::map<FileIndex, std::string> Results, Failures;
  runWorkers(
      "parsing for the fixes", std::vector<FileIndex>(Jobs.begin(), Jobs.end()),
      Parallel,
      [&](FileIndex Job) -> Expected<std::string> {
        std::string Result;
        if (Error Failure =
                parse(Build.Jobs[Job], Edited,
                      std::make_unique<InspectAction>(Job, Inspect, Result)))
          return Failure;
        return Result;
      },
      [&](FileIndex Job, Expected<std::string> Result) {
        if (Result)
          Results[Job] = std::move(*Result);
        else
          Failures[Job] = toString(Result.takeError());
      });
  if (Failures.empty())
    return Results;
  const auto &[Job, Message] = *Failures.begin();
  return llvm::createStringError("cannot parse '" + Build.Jobs[Job].File +
                                 "' for its fixes: " + Message);
}

std::vector<std::vector<std::string>> findErrors(ArrayRef<CompileJob> Jobs,
                                                 const Overlay &Edited,
                                                 unsigned Parallel,
                                                 MissingHeaders Missing) {
  std::vector<std::vector<std::string>> Errors(Jobs.size());
  runWorkers(
      "parsing the edits", llvm::to_vector(llvm::seq<FileIndex>(Jobs.size())),
      Parallel,
      [&](FileIndex Job) -> Expected<std::string> {
        TextDiagnosticBuffer Own;
        Error Failure = parse(Jobs[Job], Edited,
                              std::make_unique<TolerantAction>(Own, Missing));
        if (Own.err_begin() == Own.err_end() && Failure)
          return Failure;
        consumeError(std::move(Failure));
        return llvm::join(llvm::make_second_range(
                              llvm::make_range(Own.err_begin(), Own.err_end())),
                          "\n");
      },
      [&](FileIndex Job, Expected<std::string> Result) {
        if (!Result)
          Errors[Job].push_back(toString(Result.takeError()));
        else if (!Result->empty())
          for (StringRef Line : llvm::split(*Result, '\n'))
            Errors[Job].emplace_back(Line);
      });
  return Errors;
}

} // namespace firstuse
