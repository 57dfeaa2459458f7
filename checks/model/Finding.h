//===- Finding.h - What a check reports -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_FINDING_H
#define FIRSTUSE_CHECKS_MODEL_FINDING_H

#include "checks/model/Level.h"
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace firstuse {

/// A byte of a source file. Inside a macro, it is the spelling of the argument
/// or else the place of the expansion, as by SourceManager::getFileLoc.
struct Location {
  /// A real path.
  std::string File;
  unsigned Offset = 0;

  auto fields() { return std::tie(File, Offset); }
  auto key() const { return std::tie(File, Offset); }
  bool operator==(const Location &Other) const { return key() == Other.key(); }
  bool operator<(const Location &Other) const { return key() < Other.key(); }
};

/// A variable as it is written: all instantiations of a template, and all
/// copies that a header makes, are one.
struct VariableKey {
  /// The name in its definition.
  Location Definition;
  /// Unqualified. It tells apart the variables that one macro defines.
  std::string Name;

  auto fields() { return std::tie(Definition, Name); }
  auto key() const { return std::tie(Definition, Name); }
  bool operator==(const VariableKey &Other) const {
    return key() == Other.key();
  }
  bool operator<(const VariableKey &Other) const { return key() < Other.key(); }
};

/// An edge on the way from a root to a hazard, such as a call of "read".
struct PathStep {
  enum class Verb : std::uint8_t {
    Calls,
    CallsVirtually,
    CallsIndirectly,
    Initializes,
    Uses,
    Returns,
    WaitsFor,
  };

  Verb Action = Verb::Calls;
  /// The qualified name of the function or variable that it leads to.
  std::string Target;

  auto fields() { return std::tie(Action, Target); }
  /// Such as "calls 'f' virtually", where \p Object is " 'f'".
  std::string phrase(const std::string &Object) const {
    switch (Action) {
    case Verb::Calls:
      break;
    case Verb::CallsVirtually:
      return "calls" + Object + " virtually";
    case Verb::CallsIndirectly:
      return "calls" + Object + " indirectly";
    case Verb::Initializes:
      return "initializes" + Object;
    case Verb::Uses:
      return "uses" + Object;
    case Verb::Returns:
      return "returns" + Object;
    case Verb::WaitsFor:
      return "waits for a thread that runs" + Object;
    }
    return "calls" + Object;
  }
};

struct Note {
  Location Where;
  std::string Message;
  /// Set if the message describes an edge.
  std::optional<PathStep> Edge;

  auto fields() { return std::tie(Where, Message, Edge); }
};

/// What the user may allow a fix to do.
enum class Permission : std::uint8_t { None, ApiChange, UnsafeFixes };

/// Why a finding has no fix. It prints as "not fixed: <Reason>; <Advice>".
struct Refusal {
  std::string Reason;
  /// What to do by hand.
  std::string Advice;
  /// The place that is in the way, if it is not the finding's own.
  std::optional<Location> Where;
  /// It would lift this refusal.
  Permission Lacks = Permission::None;
  /// The whole file of Where is in the way.
  bool IsOfFile = false;

  auto fields() { return std::tie(Reason, Advice, Where, Lacks, IsOfFile); }
  std::string message() const { return "not fixed: " + Reason + "; " + Advice; }
};

/// What the rewrite of a static must achieve, and so what it may change. With
/// nothing set, it must not change behaviour at all.
struct FixGoal {
  /// The static must be ready whenever it is used. It may still be built at
  /// load.
  bool Reorders = false;
  /// It must no longer be built at load.
  bool Defers = false;
  /// It must no longer be destroyed.
  bool Immortalizes = false;
  /// The device calls of its destructor are the fault, so they may go.
  bool DropsDeviceCalls = false;
  /// So may the calls that give a runtime's resources back.
  bool DropsReleases = false;
  /// The fault is not in the value that it gets at load, so that must stay.
  bool KeepsValue = false;
  /// It is deferred until a runtime has started, and nothing else may change.
  bool AwaitsRuntime = false;
  /// It must stay alive for a thread that nothing joins.
  bool OutlivesThread = false;
  /// Other load-time code gives it its contents, and would have to run first.
  bool NeedsFilling = false;
  /// A fault is in a client's program, so the library has clients.
  bool ServesClients = false;
  /// The build's own code needs it to stay alive, and not only a client's.
  bool OutlivesBuild = false;
};

/// Finding::Variable becomes a function that builds it on first use.
struct LazyAccessorFix {
  FixGoal Goal;
};

/// Finding::Variable, a function-local static, is no longer destroyed.
struct NeverDestroyFix {
  FixGoal Goal;
};

/// Finding::Variable is initialized at compile time, as its keyword will say.
struct ConstantFix {};

/// Whatever uses Finding::Variable at exit first calls the function that it is
/// local to, so that it is built earlier and destroyed later.
struct BuildFirstFix {};

/// The file of Finding::Where includes <iostream>.
struct IncludeStreamsFix {};

/// Where the one copy of a duplicated static can be.
struct SingleCopy {
  /// The sources that may define it, the best first. With none, it stays inline
  /// in its header.
  std::vector<std::string> Homes;
  /// Set if it must be exported. If it is empty, the fix looks for the
  /// project's macro.
  std::optional<std::string> ExportMacro;
  /// The declarations to export where they are, if it cannot move.
  std::vector<Location> Fallback;
  /// It is `static`, and an inline definition without that would do.
  bool MayStayInline = false;
  /// If it stays inline it must be hidden, or GCC pins its module in memory.
  bool MustBeHidden = false;
  /// The qualified name of the variable, or of the function that holds it.
  std::string Owner;
  /// The per-file statics that are used with it, and must be merged with it.
  std::vector<VariableKey> Companions;
};

/// Finding::Variable moves into one accessor that all of its users share.
struct SharedAccessorFix : SingleCopy {
  FixGoal Goal;
};

/// Finding::Variable stays a variable, and gets one definition.
struct SharedVariableFix : SingleCopy {
  /// The members of its class that must get the same kind of cure.
  std::vector<VariableKey> Peers;
};

/// Declarations get an export attribute where they are.
struct ExportInPlaceFix {
  std::vector<Location> Declarations;
  /// If it is empty, the fix looks for the project's macro.
  std::string ExportMacro;
};

/// SFINAE-defaulted template parameters become assertions.
struct StaticAssertFix {
  std::vector<Location> Parameters;
};

/// The call at Finding::Where tries the loaded copy of a library first.
struct LoadedCopyFix {
  /// Environment variables. A path that one of them holds is opened unchanged.
  std::vector<std::string> Overrides;
  /// If the call may also open something other than a runtime, the fix applies
  /// only to these exact paths, and to any version of these libraries.
  std::vector<std::string> Paths, Libraries;
  /// Tells the file from all others in the project, for the names of a helper.
  std::string FileLabel;
};

/// The rewrite that cures a finding, or std::monostate if none can.
using FixRequest =
    std::variant<std::monostate, LazyAccessorFix, NeverDestroyFix, ConstantFix,
                 BuildFirstFix, IncludeStreamsFix, SharedVariableFix,
                 SharedAccessorFix, ExportInPlaceFix, StaticAssertFix,
                 LoadedCopyFix>;

/// Null unless the fix changes when a static is built or destroyed.
inline const FixGoal *goalOf(const FixRequest &Fix) {
  if (const auto *Lazy = std::get_if<LazyAccessorFix>(&Fix))
    return &Lazy->Goal;
  if (const auto *Kept = std::get_if<NeverDestroyFix>(&Fix))
    return &Kept->Goal;
  const auto *Shared = std::get_if<SharedAccessorFix>(&Fix);
  return Shared ? &Shared->Goal : nullptr;
}

/// Null unless the fix merges the copies of a static.
inline const SingleCopy *singleCopyOf(const FixRequest &Fix) {
  if (const auto *Shared = std::get_if<SharedAccessorFix>(&Fix))
    return Shared;
  return std::get_if<SharedVariableFix>(&Fix);
}

/// What several findings may be due to, such as one destructor or one class.
struct CommonCause {
  /// A real path.
  std::string File;
  std::string Name;

  auto fields() { return std::tie(File, Name); }
};

struct Finding {
  /// Such as "firstuse-init-order".
  std::string Check;
  Location Where;
  /// The places in macros where a NOLINT comment silences it too.
  std::vector<Location> MacroPlaces;
  /// The qualified name of what is at fault. With Check and the file, it
  /// identifies the finding when the text around it changes.
  std::string Subject;
  /// For a local static, the qualified name of its function.
  std::string Function;
  std::string Message;
  /// A breach of policy has none, and is shown with the possible hazards.
  HazardLevel Level = HazardLevel::Possible;
  /// Findings of one check and level that have the same cause form a group.
  std::optional<CommonCause> Cause;
  /// Where the edges of Path start, such as "the initializer of 'x'".
  std::string Root;
  /// The way to the hazard.
  std::vector<Note> Path;

  /// Empty if the subject is not a variable.
  VariableKey Variable;
  FixRequest Fix;
  /// A smaller cure, which takes the place of Fix if it can be made.
  FixRequest Smaller;
  /// Set by the rule if it asks for no fix, else by whoever plans the fix.
  std::optional<Refusal> NotFixed;

  /// What a report needs. A fix is never planned from a stored finding.
  auto fields() {
    return std::tie(Check, Where, MacroPlaces, Subject, Function, Message,
                    Level, Cause, Root, Path, Variable, NotFixed);
  }
  template <typename... Kinds> bool asksFor() const {
    return (std::holds_alternative<Kinds>(Fix) || ...);
  }
  bool hasSmallerCure() const {
    return asksFor<ConstantFix, BuildFirstFix, SharedVariableFix>();
  }
};

/// A function that runs at load or at exit, and whose body we lack.
struct UnknownCode {
  /// Its qualified name. Empty for whatever a lost pointer leads to.
  std::string Subject;
  std::string Message;
  /// Where it is called, and the way there.
  Location Where;
  std::vector<Note> Path;

  auto fields() { return std::tie(Subject, Message, Where, Path); }
};

/// How often a bound of the analysis has cut a search short.
struct SpentBudget {
  /// Such as "rounds over a recursive group".
  std::string Bound;
  unsigned Count = 0;
  /// The first function or static that it happened to.
  std::string Example;

  auto fields() { return std::tie(Bound, Count, Example); }
};

/// The path of a finding, then its refusal if it has one.
inline std::vector<Note> notesOf(const Finding &Found) {
  std::vector<Note> Notes = Found.Path;
  if (Found.NotFixed)
    Notes.push_back({Found.NotFixed->Where.value_or(Found.Where),
                     Found.NotFixed->message()});
  return Notes;
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_FINDING_H
