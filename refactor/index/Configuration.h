//===- Configuration.h - The user's choices ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_CONFIGURATION_H
#define FIRSTUSE_REFACTOR_INDEX_CONFIGURATION_H

#include "checks/config/ThirdParty.h"
#include "checks/model/LibraryModel.h"
#include "checks/rules/Checks.h"
#include "refactor/index/Baseline.h"
#include "refactor/project/Project.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace firstuse {

/// What the command line says that a .clang-tidy can say too.
struct Overrides {
  /// Globs that follow those of each .clang-tidy.
  std::string Checks;
  /// These replace firstuse.Level and firstuse.Platforms, unless they are
  /// empty.
  std::string Level, Platforms;
};

/// The command line and the .clang-tidy files. Files are given by real path.
class Configuration : public Preferences {
public:
  static llvm::Expected<std::unique_ptr<Configuration>>
  load(const Project &Build, const Overrides &Given = {});
  ~Configuration() override;

  bool isWanted(llvm::StringRef Check) override;
  const Settings &settingsFor(llvm::StringRef File) override;
  bool isPublicHeader(llvm::StringRef File) override;
  bool knowsPublicHeaders(llvm::StringRef File) override;
  bool namesCheck(llvm::StringRef Check, llvm::StringRef File) override;
  bool isThirdParty(llvm::StringRef File) override {
    return Others.contains(File, settingsFor(File));
  }

  bool isEnabled(llvm::StringRef Check, llvm::StringRef File);
  /// Whether the file's .clang-tidy, or one above it, lists checks of ours.
  bool listsOurChecks(llvm::StringRef File);
  /// The globs of firstuse.PublicHeaders, from every file read so far.
  std::vector<std::string> publicHeaderGlobs() const;
  /// The files that any question of Preferences has been about.
  std::vector<std::string> askedFiles() const;
  /// The answers to all those questions, for these files.
  std::string answersFor(llvm::ArrayRef<std::string> Files);
  /// The first fault in a .clang-tidy. The folders of headers are read only
  /// when they are asked about, so call this again after an analysis.
  llvm::Error fault() const;

  /// The findings that --baseline leaves out.
  BaselineFile Excused;
  /// Those that firstuse ships, and those of --model.
  LibraryModels Models;

private:
  struct Folder;

  Configuration(const Project &Build, Overrides Given);
  const Folder &folder(llvm::StringRef Path);
  llvm::Error read(llvm::StringRef File, Folder &Into);
  void applyOverrides(Folder &Into);

  const Project &Build;
  Overrides Given;
  ThirdPartyCode Others;
  llvm::StringSet<> Installed, Wanted, Asked;
  /// A folder with no .clang-tidy shares its parent's entry.
  llvm::StringMap<std::shared_ptr<const Folder>> Folders;
  std::string Fault;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_CONFIGURATION_H
