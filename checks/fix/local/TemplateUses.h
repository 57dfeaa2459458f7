//===- TemplateUses.h - Where a parse names a template ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_TEMPLATEUSES_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_TEMPLATEUSES_H

#include "checks/fix/local/AngleList.h"
#include "clang/AST/DeclTemplate.h"

namespace firstuse {

/// What one parse says about one template.
struct TemplateUses {
  struct Arguments {
    AngleList Written;
    llvm::SmallVector<clang::TemplateArgument> Values;
    /// The specialization of the template that they declare, if any.
    const clang::Decl *Declares = nullptr;
  };

  /// Those in friend declarations too.
  std::vector<const clang::TemplateParameterList *> Declarations;
  std::vector<Arguments> ArgumentLists;
  /// Every token with the template's name that the AST accounts for.
  std::vector<clang::SourceLocation> Explained;
  /// Functions that a call may choose instead.
  std::vector<const clang::NamedDecl *> Overloads;
  /// The project gives its name to something else too.
  bool HasNamesakes = false;
  /// Where code asks whether a use of the template is valid.
  std::vector<clang::SourceLocation> Tests;
  /// Where it is itself an argument, so that its arity matters.
  std::vector<clang::SourceLocation> PassedWhole;
  /// The templates whose substitution fails when this template's does.
  std::vector<const clang::TemplateDecl *> Dependents;

  /// The parameters of any template that can only be deduced, and their lists.
  llvm::DenseMap<const clang::NamedDecl *, const clang::TemplateParameterList *>
      Deduced;
  /// Where the parameters of any template are used.
  llvm::DenseMap<const clang::NamedDecl *,
                 llvm::SmallVector<clang::SourceLocation, 2>>
      ParameterUses;
};

TemplateUses findUses(const clang::TemplateDecl &Template);

/// The template parameter that an argument is, or null.
const clang::NamedDecl *asParameter(const clang::TemplateArgument &Argument);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_TEMPLATEUSES_H
