//===- Syntax.h - C++ as far as raw tokens show it --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These read code that no compiler has parsed, so they guess from the tokens
// alone.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_SYNTAX_H
#define FIRSTUSE_CHECKS_FIX_TEXT_SYNTAX_H

#include "checks/fix/text/SourceFile.h"
#include "llvm/ADT/SmallVector.h"

namespace firstuse::accessor {

/// The '>' that closes this '<', or the '<' that this '>' closes. False if
/// there is none.
const Token *matchAngle(const Token *Angle);

/// The first token of the qualified name that ends in \p Name.
const Token *qualifierStart(const Token *Name);
/// The names before \p Name in a qualified name, outermost first.
llvm::SmallVector<llvm::StringRef> qualifiersOf(const Token *Name);

/// The first token of "a.b->ns::name", or null if it has other parts.
const Token *expressionStart(const Token *Name);
/// The "decltype" whose closing parenthesis follows \p Last, or else null.
const Token *decltypeBefore(const Token *Last);

/// The first token of the statement or declaration that holds \p Inside.
const Token *statementStart(const Token *Inside);
/// Whether one of these words comes before \p Inside in its statement.
bool statementHas(const Token *Inside, llvm::ArrayRef<llvm::StringRef> Words);

bool isBuiltinType(const Token *Word);
/// Whether \p Name is the name that a declaration introduces.
bool isDeclared(const Token *Name);
/// Whether \p Name is declared here as a mutable variable outside functions.
bool isMutableStatic(const Token *Name);

struct Scope {
  /// The namespaces and classes whose members can be named unqualified.
  llvm::SmallVector<llvm::StringRef> Path;
  bool InFunction = false;
  /// Directly in the body of a class.
  bool InClass = false;
  bool InUnnamedNamespace = false;
};
Scope scopeOf(const Token *Inside);
/// The namespaces and classes around a declared name, and its qualifiers.
llvm::SmallVector<llvm::StringRef> fullScopeOf(const Token *Name);

/// The '{' of the innermost function or lambda around \p Inside; false if none.
const Token *functionBody(const Token *Inside);

/// The '{' of the function that is defined with this name; false if none.
const Token *bodyAfter(const Token *Name);
/// Whether a function or a member function is defined with this name, outside
/// macros and other functions.
bool definesFunction(const Token *Name);

/// If \p Name is declared as a parameter or a local, the end of its scope.
std::optional<unsigned> localScopeEnd(const Token *Name);

/// The names that \p Name stands for or derives from, if this is where it is
/// defined as a class or an alias.
llvm::SmallVector<llvm::StringRef> basesAt(const Token *Name);

/// The '(' of the parameter list of the macro with this name; false if it
/// takes no arguments.
const Token *macroParameters(const Token *Macro);
/// Whether \p Word names a parameter of the macro whose definition holds it.
bool isMacroParameter(const Token *Word);
/// Whether a macro's name says that it checks a condition, so that the text of
/// its arguments is only printed when the check fails.
bool isAssertionName(llvm::StringRef Macro);
/// Whether a macro that expands to this word is taken to report a failure.
bool isFailureWord(llvm::StringRef Word);
/// Whether it is in the operand of `decltype`, `sizeof` or the like.
bool isUnevaluated(const Token *Name);
/// Whether it is in the argument of `assert`, or of a macro named like that.
bool isInAssertion(const Token *Name);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_TEXT_SYNTAX_H
