//===- Lookup.h - Name lookup without a compiler ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code that no compile command parses must still compile after a rewrite. This
// finds what a name there refers to, from the scopes that the raw tokens show
// and the declarations that the surveys found, and says when it cannot tell.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOKUP_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOKUP_H

#include "checks/fix/accessor/ProgramUses.h"
#include "checks/fix/text/SourceSet.h"

namespace firstuse::accessor {

struct Answer {
  /// The variables that the name is, or may be.
  std::set<EntityId> Entities;
  /// It may also be something else.
  bool InDoubt = false;
  /// The doubt comes from a namesake that only some configurations declare.
  bool IsShadowed = false;
  /// A namesake is in sight.
  bool HasNamesake = false;
};

/// Whether some translation unit, in any configuration, may read both files.
bool canMeet(const std::string &A, const std::string &B,
             const ProgramUses &Known, SourceSet &Sources);

/// Looks up one name.
class Lookup {
public:
  Lookup(llvm::StringRef Name, const ProgramUses &Known, SourceSet &Sources);

  /// The tokens with the name, in the files where it could be a variable's.
  llvm::ArrayRef<const Token *> tokens() const { return Tokens; }

  /// Takes note of a declaration that was not parsed, outside functions or
  /// "extern". Returns the variables that it declares again.
  Answer declare(const Token *Name);
  /// What \p Name means at \p Place: itself, or where its macro is expanded.
  Answer resolve(const Token *Name, const Token *Place);
  /// Whether a qualified name, which is parsed, may mean a skipped namesake in
  /// another configuration or instantiation.
  bool mayMeanTwin(const Token *Name, bool IsDependent);
  /// The static members that a test in a template may find by the name.
  std::set<EntityId> detectableAt(const Token *Place);
  /// The variables with the name that code at \p Place can see.
  std::set<EntityId> visibleAt(const Token *Place);

private:
  /// One way to reach something by the name.
  struct Binding {
    /// Empty for a namesake, which is not one of the variables.
    std::optional<EntityId> Id;
    std::vector<std::string> Scope;
    Location Where;
    bool IsMember = false;
  };
  using Filter = llvm::function_ref<bool(const Binding &)>;

  void addImports(EntityId Id);
  bool canSee(const Token *Place, const Binding &Bound);
  bool isConditional(const Token *Place, const Binding &Bound);
  Answer collect(const Token *Place, Filter Matches);
  const std::set<llvm::StringRef> &basesOf(llvm::StringRef Class);
  bool hasTwin(llvm::StringRef Class);
  bool hasDependentBase(llvm::StringRef Class);
  bool hasUnreadIncludes(const SourceFile &File) const;

  Answer resolveIn(llvm::StringRef Scope, const Token *Place);
  Answer resolveAnyMember(const Token *Place);
  Answer resolveMember(const Token *Operator, const Token *Place);
  Answer resolveQualified(const Token *Name, const Token *Place);
  Answer resolveUnqualified(const Token *Name, const Token *Place);
  Answer resolveName(const Token *Name, const Token *Place);
  Answer resolveOutward(const Token *Place);

  const ProgramUses &Known;
  SourceSet &Sources;
  std::vector<Binding> Bindings;
  std::vector<const Token *> Tokens;
  /// The parameters and locals with the name, and where their scopes end.
  std::vector<std::pair<const Token *, unsigned>> Locals;
  llvm::StringMap<std::set<llvm::StringRef>> Bases;
  bool IsCallable = false;
  /// Every header counts as included.
  bool SeesAllHeaders = false;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOKUP_H
