//===- TidyPreferences.h - The options of clang-tidy ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_PLUGIN_TIDYPREFERENCES_H
#define FIRSTUSE_CHECKS_PLUGIN_TIDYPREFERENCES_H

#include "checks/config/ThirdParty.h"
#include "checks/rules/Checks.h"
#include "llvm/ADT/StringMap.h"

namespace clang::tidy {
class ClangTidyContext;
} // namespace clang::tidy

namespace firstuse {

/// As in the tool, a header follows the .clang-tidy of its own folder.
class TidyPreferences : public Preferences {
public:
  TidyPreferences(clang::tidy::ClangTidyContext &Tidy,
                  llvm::StringRef MainFile);

  bool isWanted(llvm::StringRef Check) override;
  const Settings &settingsFor(llvm::StringRef File) override;
  bool isPublicHeader(llvm::StringRef File) override;
  bool knowsPublicHeaders(llvm::StringRef File) override;
  bool namesCheck(llvm::StringRef Check, llvm::StringRef File) override;
  bool isThirdParty(llvm::StringRef File) override {
    return Others.contains(File, settingsFor(File));
  }

  bool isEnabled(llvm::StringRef Check, llvm::StringRef File);
  /// Whether a fault in the configuration has been reported.
  bool hasFault() const { return HasFault; }

private:
  struct Folder {
    std::string Checks;
    Settings Options;
  };

  const Folder &folderOf(llvm::StringRef File);
  void complain(llvm::Error Fault);

  clang::tidy::ClangTidyContext &Tidy;
  std::string Root;
  ThirdPartyCode Others;
  llvm::StringMap<Folder> Folders;
  bool HasFault = false;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_PLUGIN_TIDYPREFERENCES_H
