//===- Rule.h - What a rule is given ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_RULES_RULE_H
#define FIRSTUSE_CHECKS_RULES_RULE_H

#include "checks/analysis/Clients.h"
#include "checks/rules/Checks.h"
#include <set>

namespace firstuse {

/// One run of one rule.
class RuleContext {
public:
  RuleContext(llvm::StringRef Check, Order &Sequence, Clients &Users,
              Preferences &User, std::vector<Finding> &Found)
      : Whole(Sequence.Effects.Whole), Effects(Sequence.Effects),
        Sequence(Sequence), Users(Users), User(User), Check(Check),
        Found(Found) {}

  const Program &Whole;
  ProgramEffects &Effects;
  Order &Sequence;
  Clients &Users;
  Preferences &User;

  /// These start a finding, which is valid until the next one. They return null
  /// if the subject has one already, or if the options exempt it.
  Finding *report(const Variable &Subject);
  /// Reports the function, or the static that it builds or destroys.
  Finding *report(const Routine &Code);
  Finding *report(const Location &Where, llvm::StringRef Subject,
                  llvm::ArrayRef<MacroPlace> Macros);
  /// Reports the root of a device call, with the way to the call. \p When ends
  /// the message.
  Finding *reportDeviceCall(const Conflict &Call, llvm::StringRef When);

  /// This run's findings so far.
  llvm::MutableArrayRef<Finding> reported() {
    return llvm::MutableArrayRef(Found).take_back(Seen.size());
  }

  /// This check's option, as it is set for the file at a real path.
  llvm::StringRef text(llvm::StringRef Option, llvm::StringRef File) const {
    return User.settingsFor(File).text(Check, Option);
  }
  const NameSet &names(llvm::StringRef Option, llvm::StringRef File) const {
    return User.settingsFor(File).names(Check, Option);
  }

private:
  Finding *start(const VariableKey &Key, llvm::StringRef Subject,
                 llvm::ArrayRef<MacroPlace> Macros);

  llvm::StringRef Check;
  std::vector<Finding> &Found;
  std::set<VariableKey> Seen;
};

/// The rewrite that keeps a static from being destroyed. \p Goal says why.
inline FixRequest fixForDestruction(const Variable &Var, FixGoal Goal = {}) {
  Goal.Reorders = Goal.Immortalizes = true;
  if (Var.Facts->Scope == StaticScope::Function)
    return NeverDestroyFix{Goal};
  return LazyAccessorFix{Goal};
}

/// Whether it is worth a parse to find out.
bool mayBeConstant(const Variable &Var, ProgramEffects &Effects);
/// Whether a macro of a test framework defines the root.
bool isTestRegistration(const Root &Start);

#define CHECK(Name, Rule, Kind, Options) void Rule(RuleContext &Context);
#include "checks/rules/Checks.def"

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_RULES_RULE_H
