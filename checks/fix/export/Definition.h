//===- Definition.h - What a source will define -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_DEFINITION_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_DEFINITION_H

#include "checks/fix/export/Surroundings.h"
#include "checks/model/Sharing.h"

namespace firstuse::exporter {

/// A function or a variable on its way to a source.
struct Definition {
  std::vector<std::string> Namespaces;
  /// The directives that open its conditionals, and how many those are.
  std::vector<llvm::StringRef> Directives;
  unsigned Conditionals = 0;
  std::string Text;
  bool IsVariable = false;
};

/// \p Function outside its class and its header. \p Name is its qualified name,
/// as the compiler has it.
Definition defineElsewhere(const FunctionText &Function,
                           const Surroundings &Around, llvm::StringRef Name,
                           const Sharing &Facts, llvm::StringRef Newline);

/// The same for an inline variable. Fails if a macro or an inline namespace
/// hides its scope.
std::optional<Definition> defineElsewhere(const accessor::Statement &Variable,
                                          const Surroundings &Around,
                                          llvm::StringRef Name,
                                          const Sharing &Facts,
                                          llvm::StringRef Newline);

/// What goes in place of a deduced return type, up to the name.
std::string spellResult(const Sharing &Facts);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_DEFINITION_H
