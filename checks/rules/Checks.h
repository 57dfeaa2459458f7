//===- Checks.h - The checks, for both front ends ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_RULES_CHECKS_H
#define FIRSTUSE_CHECKS_RULES_CHECKS_H

#include "checks/model/Finding.h"
#include "checks/model/Settings.h"
#include <memory>

namespace firstuse {

class Order;
class Program;
class ProgramEffects;

enum class CheckKind : std::uint8_t { Policy, Hazard };

struct CheckInfo {
  /// Such as "firstuse-init-order".
  llvm::StringRef Name;
  CheckKind Kind;
};

llvm::ArrayRef<CheckInfo> allChecks();
/// Every key that CheckOptions may have for us, such as
/// "firstuse-init-order.IgnoredTypes" and "firstuse.PublicHeaders".
std::vector<std::string> allOptions();
/// Fails, and says why, if the option can't have this value.
llvm::Error validateOption(llvm::StringRef Key, llvm::StringRef Value);

enum class AccessorForm : std::uint8_t { Automatic, Plain, NeverDestroyed };
/// The value of firstuse.AccessorForm.
AccessorForm accessorForm(const Settings &Options);

/// The value of firstuse.Level.
HazardLevel lowestLevel(const Settings &Options);
bool isHazard(llvm::StringRef Check);
/// The message of a finding, as a line of text gives it.
template <typename Reported> std::string withLevel(const Reported &Found) {
  return isHazard(Found.Check)
             ? Found.Message + " (" + nameOf(Found.Level).str() + ")"
             : Found.Message;
}

/// For IgnoredPaths: a glob may leave out any number of leading folders.
bool matchesPath(const NameSet &Globs, llvm::StringRef Path);
/// Whether the check's IgnoredPaths, or that for every check, has the file.
bool ignoresPath(const Settings &Options, llvm::StringRef Check,
                 llvm::StringRef Path);

/// What the user has configured. Files are given by real path.
class Preferences {
public:
  virtual ~Preferences() = default;

  /// Whether the check is on for any file.
  virtual bool isWanted(llvm::StringRef Check) = 0;
  virtual const Settings &settingsFor(llvm::StringRef File) = 0;
  /// Whether the build installs the header, or the configuration lists it.
  virtual bool isPublicHeader(llvm::StringRef File) = 0;
  /// Whether either of those says which headers are public, for this file.
  virtual bool knowsPublicHeaders(llvm::StringRef File) = 0;
  /// Whether the list of checks for the file has this one by its name.
  virtual bool namesCheck(llvm::StringRef Check, llvm::StringRef File) = 0;
  /// Whether firstuse.ThirdPartyPaths, or its default, has the file.
  virtual bool isThirdParty(llvm::StringRef File) = 0;

  /// Whether the level that is asked for takes the finding in.
  bool isAtLevel(const Finding &Found);
};

/// Draws conclusions from a program. Both arguments must outlive it.
class Checker {
public:
  Checker(const Program &Whole, Preferences &User, unsigned Threads = 1);
  ~Checker();

  /// Sorted by place, one for each check and variable. Exemptions have been
  /// applied; NOLINT, the level and each file's own list of checks have not.
  std::vector<Finding> findings();
  /// What the roots in the files that pass \p IsWanted call, and we cannot see.
  std::vector<UnknownCode>
  unknownCode(llvm::function_ref<bool(llvm::StringRef)> IsWanted);
  /// Where the searches so far were cut short.
  std::vector<SpentBudget> spentBudgets() const;
  /// For later stages, which reuse what the rules have computed.
  Order &order() { return *Sequence; }
  Preferences &preferences() { return User; }

private:
  Preferences &User;
  std::unique_ptr<ProgramEffects> Effects;
  std::unique_ptr<Order> Sequence;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_RULES_CHECKS_H
