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
    : Comments(Text.contains("NOLINT") ? std::make_unique<Reader>(Text)
                                       : nullptr) {}

NoLintComments::~NoLintComments() = default;

bool NoLintComments::silence(StringRef Check, unsigned Offset) {
  return Comments && Comments->silences(Check, Offset);
}

} // namespace firstuse
