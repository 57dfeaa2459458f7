//===- SymbolName.h - What a mangled name says ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_SYMBOLNAME_H
#define FIRSTUSE_REFACTOR_AUDIT_SYMBOLNAME_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace firstuse::binary {

/// The symbol of the function whose static \p Symbol names, or "".
std::string enclosingFunction(llvm::StringRef Symbol);

/// Whether the symbol belongs to the compiler or to the standard library, as a
/// virtual table or a guard does.
bool isReservedName(llvm::StringRef Symbol);

bool isMangled(llvm::StringRef Symbol);

/// Whether the source gave it internal linkage, by `static`, by an unnamed
/// namespace or by a type that has no name.
bool isInternalName(llvm::StringRef Symbol);

/// A function or a variable as the source would name it, such as
/// "pool::instance" or "pool::instance()::Blocks".
std::string readableName(llvm::StringRef Symbol);

/// The static of a function template, without the parts of its name on which
/// compilers disagree.
struct TemplateStatic {
  std::string Entity;
  /// The name holds an expression, as a SFINAE default leaves there.
  bool HasExpression = false;

  static std::optional<TemplateStatic> parse(llvm::StringRef Symbol);
};

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_SYMBOLNAME_H
