//===- Mentions.h - Where the AST names things ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_MENTIONS_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_MENTIONS_H

#include "checks/fix/accessor/UseContext.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class NamedDecl;
} // namespace clang

namespace firstuse::accessor {

class MentionListener {
public:
  virtual ~MentionListener() = default;

  virtual void declared(const clang::NamedDecl &Named) = 0;
  /// \p Path ends in the expression. \p Target is null if it is not known
  /// before a template is instantiated.
  virtual void named(clang::SourceLocation Name, const clang::NamedDecl *Target,
                     llvm::ArrayRef<Ancestor> Path) = 0;
  /// For a constructor, which no name calls.
  virtual void called(const clang::FunctionDecl &, llvm::ArrayRef<Ancestor>) {}
};

/// Walks all of the code, with each instantiation of its templates.
void findMentions(clang::ASTContext &Context, MentionListener &Listener);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_MENTIONS_H
