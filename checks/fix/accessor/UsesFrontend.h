//===- UsesFrontend.h - What an accessor needs of its caller ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_USESFRONTEND_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_USESFRONTEND_H

#include "checks/fix/accessor/ProgramUses.h"
#include "llvm/Support/Error.h"

namespace firstuse::accessor {

enum class EditKind : std::uint8_t {
  Declaration,
  /// It changes the symbol that some code refers to.
  Use,
  /// It is in a macro or a template, and so also applies to its other
  /// expansions or instantiations.
  Generic,
};

/// Finds the uses of variables, and says which may be changed. The plugin does
/// so for one file, and the tool for a project.
class UsesFrontend {
public:
  virtual ~UsesFrontend() = default;

  /// Updates \p Surveys to answer \p Request, which includes all earlier ones.
  virtual llvm::Error survey(const SurveyRequest &Request,
                             std::map<FileIndex, FileUses> &Surveys) = 0;
  /// Whether the variable may be rewritten at all.
  virtual std::optional<Refusal> mayRewrite(const Entity &Subject) = 0;
  virtual std::optional<Refusal>
  mayEdit(const Entity &Subject, const Location &Where, EditKind Kind) = 0;
  /// Whether the build warns of a definition in this file that nothing
  /// declared.
  virtual bool wantsPrototypes(const std::string &Path) const = 0;
  /// Whether the edits will be compiled before they are applied.
  virtual bool verifies() const = 0;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_USESFRONTEND_H
