//===- LoopBindings.h - References ahead of loops ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPBINDINGS_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPBINDINGS_H

#include "checks/fix/accessor/EditBuffer.h"
#include "checks/fix/accessor/Rewrite.h"

namespace firstuse::accessor {

/// What becomes of one token.
struct TokenChange {
  std::string Before, After;
  std::optional<std::string> Text;
};
using TokenChanges = std::map<const Token *, TokenChange>;

/// Declares a reference for each call that has a place for one, and puts its
/// name in the call's place. Returns the last tokens of those calls' names.
std::set<const Token *>
bindReferences(llvm::ArrayRef<const Rewrite *> Rewrites, TokenChanges &Changes,
               llvm::function_ref<const FileStyle &(const Token *)> StyleOf);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_LOOPBINDINGS_H
