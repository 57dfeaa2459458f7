//===- Unparsed.h - The mentions that no AST shows --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Skipped branches, dropped macro arguments, macros and templates that nothing
// expands, and files that no command compiles.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_UNPARSED_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_UNPARSED_H

#include "checks/fix/accessor/ProgramUses.h"
#include "checks/fix/text/SourceSet.h"

namespace firstuse::accessor {

enum class MentionKind : std::uint8_t {
  Use,
  Declaration,
  /// The definition of a function-like macro with the same name.
  MacroNamesake,
  Obstacle,
};

struct UnparsedMention {
  MentionKind Kind = MentionKind::Use;
  const Token *Where = nullptr;
  /// The variables that it concerns.
  std::set<EntityId> Entities;
  Obstacle Cause = Obstacle::UnexplainedToken;
  llvm::StringRef Detail;
};

/// The mentions of all variables with this name.
std::vector<UnparsedMention> findUnparsedMentions(llvm::StringRef Name,
                                                  const ProgramUses &Known,
                                                  SourceSet &Sources);

/// Where the code expands a macro, directly or through other macros.
struct Expansions {
  std::vector<const Token *> Places;
  /// Skipped code has another definition of one of those macros.
  bool IsAmbiguous = false;
};
Expansions findExpansions(const Token *Macro, const ProgramUses &Known,
                          SourceSet &Sources);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_UNPARSED_H
