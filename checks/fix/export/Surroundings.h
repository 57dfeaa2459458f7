//===- Surroundings.h - What a declaration is inside ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_SURROUNDINGS_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_SURROUNDINGS_H

#include "checks/fix/export/FunctionText.h"

namespace firstuse::exporter {

/// The directives of a conditional, up to the branch that is meant.
using Conditional = std::vector<const Token *>;

/// `#ifdef X` is the same as `#if defined(X)`.
bool isSameCondition(const Conditional &A, const Conditional &B);

/// The scopes and conditionals around a declaration, each outermost first.
struct Surroundings {
  std::vector<std::string> Namespaces;
  /// The '{' of an unnamed namespace that it is directly in.
  const Token *Unnamed = nullptr;
  /// Their names, with any template arguments, and their bodies.
  std::vector<Span> Classes;
  std::vector<const Token *> ClassBodies;
  /// The include guard is not among them.
  std::vector<Conditional> Conditions;
};

/// Fails inside a function, an unnamed class, or deep in an unnamed namespace.
std::optional<Surroundings> surroundingsOf(const Token *First);

/// See Surroundings::Conditions.
std::vector<Conditional> conditionsOf(const Token *Inside);

/// The names of the namespace that this brace opens; null for another brace.
std::optional<std::vector<std::string>> namespaceAt(const Token *Brace);

/// Whether a name in this return type may be found in one of the classes, where
/// it would not be looked for ahead of a qualified name.
bool mayNameMember(llvm::ArrayRef<const Token *> Type,
                   const Surroundings &Around);

inline llvm::StringRef textOf(Span Tokens) {
  return Tokens ? Tokens.First->File->text().slice(Tokens.First->Offset,
                                                   Tokens.Last->End)
                : "";
}

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_SURROUNDINGS_H
