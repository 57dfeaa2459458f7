//===- Finding.h - What a check reports -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_FINDING_H
#define FIRSTUSE_CHECKS_MODEL_FINDING_H

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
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

struct Note {
  Location Where;
  std::string Message;
};

/// Why a finding has no fix. It prints as "not fixed: <Reason>; <Advice>".
struct Refusal {
  std::string Reason;
  /// What to do by hand.
  std::string Advice;
  /// The place that is in the way, if it is not the finding's own.
  std::optional<Location> Where;

  std::string message() const { return "not fixed: " + Reason + "; " + Advice; }
};

/// The kind of rewrite that cures a finding.
enum class Cure : std::uint8_t {
  /// None can. Finding::NotFixed says why.
  None,
  /// Finding::Variable becomes a function that builds it on first use.
  LazyAccessor,
  /// Finding::Variable, a function-local static, is no longer destroyed.
  NeverDestroy,
  /// Finding::Variable moves into one exported accessor in Finding::Homes.
  ExportedAccessor,
  /// The templates at Finding::Targets get an export attribute.
  ExportTemplate,
  /// The template parameters at Finding::Targets become assertions.
  StaticAssert,
  /// The call at Finding::Where tries the loaded copy of a library first.
  PreferLoadedCopy,
};

struct Finding {
  /// Such as "firstuse-init-order".
  std::string Check;
  Location Where;
  /// The qualified name of what is at fault. With Check and the file, it
  /// identifies the finding when the text around it changes.
  std::string Subject;
  std::string Message;
  /// The way to the hazard.
  std::vector<Note> Path;

  Cure Remedy = Cure::None;
  VariableKey Variable;
  /// What else the cure changes.
  std::vector<Location> Targets;
  /// The sources that may take a definition, the best first.
  std::vector<std::string> Homes;
  /// Words that the cure writes, such as an export macro or a library's name.
  std::vector<std::string> Words;
  /// Set by the rule if Remedy is None, else by whoever plans the fix.
  std::optional<Refusal> NotFixed;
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
