//===- Rewrite.h - All that changes for one variable ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_REWRITE_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_REWRITE_H

#include "checks/fix/accessor/ProgramUses.h"
#include "checks/fix/accessor/Statement.h"
#include "checks/fix/text/Edit.h"
#include "checks/fix/text/Syntax.h"

namespace firstuse::accessor {

/// A name that becomes a call of the accessor.
struct Call {
  /// With its template arguments.
  Span Name;
  /// If set, parentheses go from here around the name, so that a function-like
  /// macro with the same name does not expand.
  const Token *Guard = nullptr;
  /// The "decltype" that it is the operand of.
  const Token *Decltype = nullptr;
  bool IsDependent = false;
  /// The "decltype" of a "decltype(auto)" that must become "auto".
  const Token *Placeholder = nullptr;
  /// If set, a reference is bound before this token, and takes the call's
  /// place.
  const Token *BindBefore = nullptr;
  /// The function that has that token, and the '[' of a lambda in between.
  Location Function;
  const Token *Captures = nullptr;
};

/// A declaration that becomes one of the accessor.
struct Part {
  Statement Syntax;
  bool IsDefinition = false;
  bool InClass = false;
  bool InFunction = false;
  bool InHeader = false;
  bool NeverDestroyed = false;
  bool StaysEager = false;
  bool MayStayEager = false, MayEndAsBefore = false;
  bool NeedsStreams = false;
  /// It is a compile-time constant, in a branch that this build skips.
  bool IsConstant = false;
  bool DestructorShows = false;
  bool MustBeDestroyed = false;
  /// The spelling of its type would mean something else inside the accessor.
  bool TypeIsHidden = false;
  /// Some configuration may have no use of it.
  bool MayBeUnused = false;

  /// An object that is built no later than before dies no earlier, so that may
  /// do in place of never destroying it. Returns whether it does.
  bool endAsBefore() {
    StaysEager |= MayEndAsBefore;
    NeverDestroyed &= !MayEndAsBefore;
    return MayEndAsBefore;
  }
};

struct Rewrite {
  const Entity *Subject = nullptr;
  std::optional<Refusal> Refused;
  /// The refusal comes from UsesFrontend::mayRewrite.
  bool IsForbidden = false;
  /// Those that must be rewritten if this one is.
  std::set<EntityId> Partners;
  std::vector<Call> Calls;
  std::vector<Part> Parts;

  /// The '{' of the getter that the object moves into, if there is one.
  const Token *Getter = nullptr;
  /// An operand of noexcept uses it. An initializer that throws ends the
  /// program either way.
  bool IsNoexcept = false;
  bool HasMacroNamesake = false;
  bool ReturnsAuto = false;
  bool NeedsOwnStorage = false;
  /// What an inline accessor needs to stay as visible as the variable was.
  std::string Visibility;
  /// No use needs more than a copy of its value.
  bool IsOnlyCopied = true;
  /// The build warns of an external function that was not declared before.
  bool NeedsPrototype = false;
  /// As in LazyVerdict, for any of its definitions.
  bool BuildsOnUseOnly = false, Cures = false;
  /// If it is never destroyed, that is to keep it from calling a runtime.
  bool SparesRuntime = false;
  /// Stems for the names of what a fix adds outside an accessor. No file
  /// spells a name that is made from them.
  std::string FreshName, FreshClassName;

  /// Whether the function for a constant can return a copy of it.
  bool returnsValue(const Part &Constant) const {
    const Token *Open = Constant.Syntax.Initializer.First;
    Open = Open->is("=") ? Open->Next : Open;
    return IsOnlyCopied && Open->Next != Open->Partner &&
           (Constant.Syntax.hasNumberType() ||
            Constant.Syntax.typeTokens().back() ==
                Parts.front().Syntax.typeTokens().back()) &&
           Constant.Syntax.typeTokens().back() != "auto";
  }
  bool has(Trait Which) const { return Subject->has(Which); }
  /// The name, and the template arguments after it.
  Span withArguments(const Token *Name) const {
    bool HasArguments = has(Trait::Template) && Name->Next->is("<");
    return {Name, HasArguments ? matchAngle(Name->Next) : Name};
  }
};

/// The text of these rewrites together, as joinEdits leaves it.
std::vector<Edit> writeRewrites(llvm::ArrayRef<const Rewrite *> Rewrites);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_REWRITE_H
