//===- FunctionText.h - The parts of a function -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_FUNCTIONTEXT_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_FUNCTIONTEXT_H

#include "checks/fix/accessor/Statement.h"
#include "checks/fix/export/Macros.h"

namespace firstuse::exporter {

using accessor::Span;

enum class ModifierKind : std::uint8_t {
  Static,
  /// It only makes sense for a function that each file defines.
  Inline,
  Export,
  /// These two stay on the declaration.
  Attribute,
  Keyword,
  /// Callers need to see the body.
  NeedsBody,
};

/// A keyword, an attribute or a macro among a function's specifiers.
struct Modifier {
  Span Tokens;
  ModifierKind Kind;
  /// A macro may stand for "static" as well as for "inline".
  bool SaysStatic = false;
};

/// Null unless a modifier starts at \p At.
std::optional<Modifier> readModifier(const Token *At, SourceSet &Sources);
/// The first token of the declaration with this name, after any template
/// header.
const Token *declarationStart(const Token *Name, SourceSet &Sources);

/// A declaration or a definition:
///
///   inline   int (&   C::   name   (int x = 1)   const   )[2]   {...}
///   Modifiers Type  Qualifier Name  Parameters  Qualifiers Suffix  Body
struct FunctionText {
  Span Whole;
  std::vector<Modifier> Modifiers;
  /// Without the modifiers that stand among them.
  std::vector<const Token *> Type;
  /// With its qualifier, and any parentheses that stop a macro from expanding.
  Span Declarator;
  const Token *Qualifier = nullptr;
  Span Parameters, Qualifiers, Suffix;
  /// With a constructor's initializers. None for a declaration.
  Span Body;

  bool has(ModifierKind Wanted) const {
    return llvm::any_of(
        Modifiers, [&](const Modifier &Next) { return Next.Kind == Wanted; });
  }
};

/// Fails if a macro or a directive hides its structure.
std::optional<FunctionText> readFunction(const Token *Name, SourceSet &Sources);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_FUNCTIONTEXT_H
