//===- NoLint.cpp - NOLINT comments ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/config/NoLint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace firstuse {

/// clang-tidy judges only a diagnostic in flight, so this sends itself one.
class NoLintComments::Reader : public DiagnosticConsumer {
public:
  explicit Reader(StringRef Text) : File("source", Text) {
    File.get().getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
  }

  bool silences(StringRef Name, unsigned Offset) {
    SourceManager &Sources = File.get();
    DiagnosticsEngine &Engine = Sources.getDiagnostics();
    Check = Name;
    Engine.Report(Sources.getComposedLoc(Sources.getMainFileID(), Offset),
                  Engine.getCustomDiagID(DiagnosticsEngine::Warning, "probe"));
    return Silenced;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    SmallVector<tooling::Diagnostic, 0> Unmatched;
    Silenced = Handler.shouldSuppress(Level, Info, Check, Unmatched,
                                      /*AllowIO=*/true,
                                      /*EnableNoLintBlocks=*/true);
  }

private:
  SourceManagerForFile File;
  tidy::NoLintDirectiveHandler Handler;
  StringRef Check;
  bool Silenced = false;
};

NoLintComments::NoLintComments(StringRef Text)
    : Comments(std::make_unique<Reader>(Text)) {}

NoLintComments::~NoLintComments() = default;

bool NoLintComments::silence(StringRef Check, unsigned Offset) {
  return Comments->silences(Check, Offset);
}

bool NoLintFiles::silence(const Finding &Found) {
  auto IsSilenced = [&](const Location &Where) {
    auto [Entry, IsNew] = Files.try_emplace(Where.File);
    auto &[Text, Comments] = Entry->second;
    if (IsNew)
      if (std::string Whole = Read(Where.File);
          StringRef(Whole).contains("NOLINT"))
        Comments.emplace(Text = std::move(Whole));
    return Comments && Where.Offset < Text.size() &&
           Comments->silence(Found.Check, Where.Offset);
  };
  return IsSilenced(Found.Where) || llvm::any_of(Found.MacroPlaces, IsSilenced);
}

} // namespace firstuse
