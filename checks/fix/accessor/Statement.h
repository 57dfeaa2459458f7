//===- Statement.h - The pieces of a declaration ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_STATEMENT_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_STATEMENT_H

#include "checks/fix/accessor/FileUses.h"
#include "checks/fix/text/SourceSet.h"

namespace firstuse::accessor {

/// The tokens from First to Last; false if there are none.
struct Span {
  const Token *First = nullptr, *Last = nullptr;

  explicit operator bool() const { return First != nullptr; }
  bool holds(const Token *Inside) const {
    return First && First->File == Inside->File && First <= Inside &&
           Inside <= Last;
  }
  llvm::ArrayRef<Token> tokens() const {
    return First ? llvm::ArrayRef(First, Last + 1) : llvm::ArrayRef<Token>();
  }
};

/// A keyword, an attribute, a macro or part of a type.
struct Specifier {
  /// Where it belongs once the variable is inside a function.
  enum class Place : std::uint8_t { Type, Accessor, Object, Nowhere };

  Span Tokens;
  Place Destination = Place::Type;
  /// Its tokens, or those of the macro that it is.
  std::vector<std::string> Words;
};

/// One declarator, with what it shares with the others of its statement:
///
///   static const T   *a,   *const   ns::   name   [2]   = {...}   ;
///   Specifiers             Prefix   Qualifier Name Suffix Initializer
struct Statement {
  /// After any template header, up to the ';' unless a macro leaves that out.
  Span Whole;
  /// A conditional just above it, which holds only `constexpr` or `constinit`.
  Span OptionalKeyword;
  std::vector<Specifier> Specifiers;
  /// From "struct" to '}', if the statement defines a type.
  Span Class;
  /// Null if that type has no name.
  const Token *ClassName = nullptr;
  /// All of the declarators, and this one.
  Span Declarators, Declarator;

  Span Prefix, Name, Suffix;
  /// The first token of the name's qualifier, or of the name.
  const Token *Qualifier = nullptr;
  /// Those that follow the name.
  std::vector<Specifier> Attributes;
  /// With its '=', if it has one.
  Span Initializer;

  /// Whether a specifier or an attribute is, or expands to, this word.
  bool says(llvm::StringRef Word) const;
  /// The tokens that give the variable its type.
  std::vector<llvm::StringRef> typeTokens() const;
  /// Whether its type is spelled as a built-in one, or as size_t and the like.
  bool hasNumberType() const;
  bool lacksBound() const {
    return Suffix && Suffix.First->is("[") && Suffix.First->Next->is("]");
  }
};

/// \p First and \p Last are those of Declaration, or null if no parse has seen
/// it. Fails if a macro or a directive hides its structure.
std::optional<Statement> readStatement(Span Name, const Token *First,
                                       const Token *Last,
                                       llvm::ArrayRef<MacroWord> Macros,
                                       SourceSet &Sources);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_STATEMENT_H
