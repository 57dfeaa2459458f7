//===- Conditionals.h - Names that differ by configuration ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_CONDITIONALS_H
#define FIRSTUSE_CHECKS_FIX_TEXT_CONDITIONALS_H

#include "checks/fix/text/SourceSet.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse::accessor {

using MacroWords = std::set<llvm::StringRef>;

/// All the tokens that a macro may expand to.
MacroWords expansionOf(llvm::StringRef Macro, SourceSet &Sources);

inline bool hasAny(const MacroWords &All,
                   llvm::ArrayRef<llvm::StringRef> Wanted) {
  return llvm::any_of(Wanted,
                      [&](llvm::StringRef Word) { return All.count(Word); });
}

/// Whether some configuration may define the macro so that it drops them.
bool mayDropArguments(llvm::StringRef Macro, SourceSet &Sources);

/// Whether it is a macro that a conditional defines, or that uses such a one.
bool isConditionalMacro(llvm::StringRef Name, SourceSet &Sources);

/// Whether a type that is deduced from the code may be another in another
/// build.
bool hasConditionalType(llvm::ArrayRef<Token> Code, SourceSet &Sources);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_TEXT_CONDITIONALS_H
