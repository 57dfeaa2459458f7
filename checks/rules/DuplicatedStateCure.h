//===- DuplicatedStateCure.h - Where one copy can live ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATECURE_H
#define FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATECURE_H

#include "checks/analysis/Paths.h"
#include "checks/link/Binding.h"
#include "checks/rules/Rule.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

namespace firstuse::duplicates {

/// One file's definition of a static.
struct Copy {
  const Variable *Var;
  /// The first step of the file's used code that names it, if there is one.
  Site Use;
  /// The file's object refers to it.
  bool IsNeeded = false;
};

/// The copies of a static, or of one instantiation of it.
using Copies = std::vector<Copy>;

enum class DuplicationKind : std::uint8_t {
  PerFile,
  Unshared,
  LinkedTwice,
  Unexported
};

struct Duplication {
  struct Side {
    const Copy *HeldCopy = nullptr;
    unsigned Binary = 0;
  };

  DuplicationKind Kind;
  /// State that is only unexported has no second side yet.
  Side First, Second;
  /// Why the binaries don't share it.
  std::optional<Barrier> Separation;
  const Copies *AllCopies = nullptr;
  /// None for a member that only clients can use, and for a constant.
  std::optional<ProgramEffects::Touch> Write;
  /// The write is not of the static, but of a counter that its initializer
  /// takes a value from.
  bool IsDrawn = false;
  /// The binaries of this build share it, but DLLs would not.
  bool IsOfDlls = false;
  HazardLevel Level = HazardLevel::Possible;
};

/// Whether the plugin is asking.
inline bool isOneFile(const Program &Whole) {
  return Whole.isPartial() && Whole.fileCount() == 1;
}

inline std::string fileName(const Program &Whole, const Copy &One) {
  return quote(llvm::sys::path::filename(sourceOf(Whole, One.Var->File)));
}

inline std::string binaryName(const Program &Whole, unsigned Binary) {
  return quote(Whole.layout().units()[Binary].Name);
}

/// The binaries that define one static.
class Definers {
public:
  /// \p Exported supposes that the source exports it, and \p AsDlls that the
  /// libraries are built for Windows.
  Definers(const Program &Whole, const Binding &Links, const Copies &All,
           bool Exported, bool AsDlls = false);

  /// What keeps two neighbours from sharing it.
  std::optional<Barrier> barrier(Duplication::Side A,
                                 Duplication::Side B) const;

private:
  const Program &Whole;
  const Binding &Links;
  bool Exported, AsDlls;
  std::map<unsigned, Binding::Definer> ByBinary;
  std::vector<Binding::Definer> List;
};

/// Sets the message and the notes of a finding.
void describe(const Program &Whole, const Duplication &Fault, Finding &Report);

/// Finds the cure of one duplication.
class ExportChooser {
public:
  ExportChooser(RuleContext &Context, const Binding &Links,
                const Duplication &Fault, Finding &Report)
      : Context(Context), Whole(Context.Whole), Plan(Whole.layout()),
        Links(Links), Fault(Fault), Var(*Fault.First.HeldCopy->Var),
        Facts(Var.Facts->Shared), Report(Report) {}

  /// These fill in the finding, or else give the reason not to.
  std::optional<Refusal> exportAccessor();
  std::optional<Refusal> exportTemplate();
  Refusal changeBuild() const;

private:
  std::string nameOf(unsigned Binary) const {
    return binaryName(Whole, Binary);
  }
  /// Whether the cure must hold for DLLs.
  bool isForWindows() const {
    return Facts.OnWindows || Context.Sequence.JudgesWindows;
  }
  std::optional<Barrier> barrierIfExported() const;
  bool macroServesOthers() const;
  /// \p CanStay says that a cure in the header would do.
  std::optional<Refusal> findHomes(std::vector<std::string> &Homes,
                                   bool CanStay);
  bool bringsNewNeeds(FileIndex Home, unsigned Binary) const;
  std::string configuredMacro() const {
    return Context.text("ExportMacro", Report.Where.File).str();
  }
  std::optional<Refusal> checkOwner() const;
  llvm::SetVector<const Routine *> inlineUsers() const;
  std::vector<VariableKey> companions() const;
  std::optional<Refusal> checkHooks() const;
  const std::string &accessorName() const;
  std::string accessorSymbol() const;
  bool isNamesake(const Copy &Home) const;
  bool spansBinaries() const;
  bool mayStayInline() const;
  bool mayStayVariable(const SingleCopy &Fix) const;
  bool canBeHome(llvm::ArrayRef<const Copy *> Home, bool CanStay,
                 std::optional<unsigned> &Script) const;

  RuleContext &Context;
  const Program &Whole;
  const Layout &Plan;
  const Binding &Links;
  const Duplication &Fault;
  const Variable &Var;
  const Sharing &Facts;
  Finding &Report;
};

/// Sets the cure of a finding, or says why there is none. \p Faults has an
/// entry for each instantiation that is duplicated.
void chooseCure(RuleContext &Context, const Binding &Links,
                llvm::ArrayRef<Duplication> Faults, Finding &Report);

/// Gives one kind of cure to the members of a class that have one.
void unifyCures(llvm::ArrayRef<Finding *> Members);

} // namespace firstuse::duplicates

#endif // FIRSTUSE_CHECKS_RULES_DUPLICATEDSTATECURE_H
