//===- FixFrontend.h - What differs between plugin and tool -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_FIXFRONTEND_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_FIXFRONTEND_H

#include "checks/fix/accessor/ProgramUses.h"
#include "checks/fix/local/LocalCure.h"
#include "llvm/Support/Error.h"

namespace firstuse::accessor {

/// Parses for a planner, and says what it may change.
class FixFrontend {
public:
  virtual ~FixFrontend() = default;

  /// Brings \p Surveys up to date with a request that has only grown.
  virtual llvm::Error survey(const SurveyRequest &Request,
                             std::map<FileIndex, FileUses> &Surveys) = 0;
  /// Whether the variable may be rewritten at all.
  virtual std::optional<Refusal> mayRewrite(const Entity &Subject) = 0;
  /// \p IsGeneric says that the edit is in a macro or a template, and so also
  /// applies to whatever other code gives to that.
  virtual std::optional<Refusal>
  mayEdit(const Entity &Subject, const Location &Where, bool IsGeneric) = 0;
  /// Whether the edits will be compiled before they are applied.
  virtual bool verifies() const = 0;
  /// Whether the accessor's body will leave its declaration, which must then
  /// spell its type and be a function of its own.
  virtual bool movesBody(const Entity &) const { return false; }

  /// For each finding, the union of what the parses of its file propose.
  virtual llvm::Expected<std::vector<Proposal>>
  propose(llvm::ArrayRef<Finding *> Findings) = 0;
  virtual std::optional<Refusal> mayApply(const Proposal &Offer) = 0;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_FIXFRONTEND_H
