//===- UnitAnalysis.cpp - One translation unit, judged --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/plugin/UnitAnalysis.h"
#include "checks/config/NoLint.h"
#include "checks/extract/Extract.h"
#include "checks/extract/SourceFiles.h"
#include "checks/fix/safety/Advisor.h"
#include "checks/link/Program.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace firstuse {

UnitAnalysis::UnitAnalysis(tidy::ClangTidyContext &Tidy, Preprocessor &PP)
    : Tidy(Tidy), PP(PP), Fixer(PP) {}

void UnitAnalysis::run(ASTContext &Context) {
  if (std::exchange(Finished, true))
    return;
  // clang-tidy reports the errors. What is left of the AST would hide uses.
  if (Context.getDiagnostics().hasUncompilableErrorOccurred())
    return;
  if (Context.getLangOpts().CUDAIsDevice)
    return reportDevicePass();

  const SourceManager &Sources = Context.getSourceManager();
  MainFile = realPathOf(Sources, Sources.getMainFileID());
  if (MainFile.empty())
    return;
  TidyPreferences User(Tidy, MainFile);
  Summary Facts =
      extractSummary(Context, Catalogue(User.settingsFor(MainFile)), "");
  LinkUnit Unit;
  Unit.Name = llvm::sys::path::filename(MainFile);
  Unit.Files = {0};
  std::vector<LinkUnit> Units = {Unit};
  Program Whole({&Facts}, Units, /*Partial=*/true, {},
                [&](FileIndex) -> const Settings & {
                  return User.settingsFor(MainFile);
                });
  Checker Rules(Whole, User);

  std::vector<Finding> Findings = visibleOf(Rules.findings(), User);
  if (Findings.empty() || User.hasFault())
    return;
  std::vector<std::vector<Edit>> Edits =
      Fixer.plan(Context, Findings,
                 *makeAdvisor(Rules, Findings, /*UnsafeFixes=*/false), User);
  for (auto [Found, Own] : llvm::zip(Findings, Edits))
    report(Found, Own);
}

/// The first finding of a group carries all its edits, and clang-tidy drops
/// them with it. So this leaves out what NOLINT silences, and puts what a
/// header filter may hide last.
std::vector<Finding> UnitAnalysis::visibleOf(std::vector<Finding> Findings,
                                             TidyPreferences &User) const {
  const SourceManager &Sources = PP.getSourceManager();
  NoLintFiles Comments([&](const std::string &Path) {
    FileID File = Sources.getFileID(locate({Path, 0}));
    return File.isValid() ? Sources.getBufferData(File).str() : "";
  });
  llvm::erase_if(Findings, [&](const Finding &Found) {
    return locate(Found.Where).isInvalid() || !User.isAtLevel(Found) ||
           !User.isEnabled(Found.Check, Found.Where.File) ||
           Comments.silence(Found);
  });
  auto IsOwn = [&](const Finding &Found) {
    return Found.Where.File == MainFile;
  };
  std::rotate(Findings.begin(), llvm::find_if(Findings, IsOwn), Findings.end());
  return Findings;
}

void UnitAnalysis::report(const Finding &Found, ArrayRef<Edit> Edits) {
  std::string Message = withLevel(Found);
  // clang-tidy merges a header's equal diagnostics from several files, and
  // keeps the fix of only the first.
  if (Found.Where.File != MainFile &&
      llvm::any_of(Edits, [&](const Edit &E) { return E.File == MainFile; }))
    Message +=
        (" (fixable from '" + llvm::sys::path::filename(MainFile) + "')").str();
  {
    DiagnosticBuilder Warning =
        Tidy.diag(Found.Check, locate(Found.Where), "%0");
    Warning << Message;
    for (const Edit &Change : Edits) {
      SourceLocation Begin = locate({Change.File, Change.Offset});
      Warning << FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin,
                                        Begin.getLocWithOffset(Change.Length)),
          Change.Text);
    }
  }
  for (const Note &Step : notesOf(Found))
    Tidy.diag(Found.Check, locate(Step.Where), "%0", DiagnosticIDs::Note)
        << Step.Message;
}

void UnitAnalysis::reportDevicePass() {
  const SourceManager &Sources = PP.getSourceManager();
  const CheckInfo *First = llvm::find_if(allChecks(), [&](const CheckInfo &C) {
    return Tidy.isCheckEnabled(C.Name);
  });
  Tidy.diag(First->Name, Sources.getLocForStartOfFile(Sources.getMainFileID()),
            "firstuse did not check this file, since clang-tidy parsed its "
            "device side; add --extra-arg=--cuda-host-only, or use 'firstuse "
            "tidy'");
}

SourceLocation UnitAnalysis::locate(const Location &Where) const {
  const SourceManager &Sources = PP.getSourceManager();
  OptionalFileEntryRef Entry =
      PP.getFileManager().getOptionalFileRef(Where.File);
  FileID File = Entry ? Sources.translateFile(*Entry) : FileID();
  return File.isValid() ? Sources.getComposedLoc(File, Where.Offset)
                        : SourceLocation();
}

} // namespace firstuse
