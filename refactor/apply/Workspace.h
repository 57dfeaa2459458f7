//===- Workspace.h - A project's sources, ready for a fix -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_WORKSPACE_H
#define FIRSTUSE_REFACTOR_APPLY_WORKSPACE_H

#include "checks/fix/text/SourceSet.h"
#include "checks/model/Settings.h"
#include "refactor/apply/FixPlan.h"
#include "refactor/apply/LeftOutFiles.h"
#include "refactor/apply/SymbolLists.h"
#include "refactor/index/Analysis.h"

namespace firstuse {

/// The text of the project, who reads it, and which of it is ours to change.
class Workspace {
public:
  /// \p Found is the analysis of the project with \p Edited in place.
  Workspace(const Project &Build, const Analysis &Found,
            const FixOptions &Options, const Overlay &Edited);

  /// Reads each file that a job reads, and each other source below the root.
  llvm::Error load();

  /// The jobs that read the file at this real path, in order.
  llvm::ArrayRef<FileIndex> readersOf(const std::string &Path) const;
  /// The sources that no job parses, and that have or include an edit.
  std::vector<llvm::StringRef> unbuiltSourcesOf(llvm::ArrayRef<Edit> Edits);
  /// Refuses a file that is outside the root, generated, or another project's.
  std::optional<Refusal> checkEditable(const Location &Where);
  /// Refuses a header that other code can include, unless the user consents.
  std::optional<Refusal> checkConsent(const Location &Where) const;
  /// The same for an external variable, if a source that we lack can declare
  /// it.
  std::optional<Refusal> checkLinkage(const Location &Where) const;
  /// Edited, and \p More on top of that.
  Overlay overlayWith(llvm::ArrayRef<Edit> More) const;

  const Project &Build;
  const Analysis &Found;
  FixOptions Options;
  const Overlay &Edited;
  accessor::SourceSet Sources;
  SymbolLists Lists;

private:
  llvm::Error read(const std::string &Path, accessor::FileRole Role);
  llvm::Error readLeftOut();
  llvm::Error readUnbuilt();
  llvm::Error readUnbuilt(const std::string &Path);
  llvm::Error readForced(const CompileJob &Job);
  bool isThirdParty(const std::string &Path) const;
  llvm::Error findPublicHeaders();
  bool isPublic(const std::string &Path) const;

  std::map<std::string, std::vector<FileIndex>> Readers;
  IncludeGraph LeftOut;
  NameSet ListedHeaders;
  /// The name of a file that the build has and we cannot read, if any. It may
  /// include any header, and declare any external variable.
  llvm::StringRef Unseen;
  bool AllHeadersArePublic = false;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_WORKSPACE_H
