//===- SfinaeParameter.h - Parameters that only test ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SFINAEPARAMETER_H
#define FIRSTUSE_CHECKS_EXTRACT_SFINAEPARAMETER_H

#include "clang/AST/DeclTemplate.h"

namespace firstuse {

enum class SfinaeKind : std::uint8_t {
  /// `class = enable_if_t<C>`, or `enable_if_t<C, int> = 0`.
  EnableIf,
  /// `class = void_t<...>`, `class = decltype(...)` and the like.
  Detection,
  /// `bool = C`. It rejects nothing, but puts C into symbols all the same.
  Switch,
};

/// A defaulted template parameter that tests the others.
struct SfinaeParameter {
  SfinaeKind Kind = SfinaeKind::EnableIf;
  unsigned Index = 0;
  /// In the declaration of the template that gives the default.
  const clang::NamedDecl *Defaulted = nullptr;
  const clang::TemplateParameterList *List = nullptr;
  /// The type that is valid if the test passes. Null for a switch.
  clang::TypeLoc Tested;
  /// What that type is then. Null if it varies.
  clang::QualType Result;
  /// What must hold, with aliases expanded. Null if it is not that simple.
  const clang::Expr *Condition = nullptr;
};

llvm::SmallVector<SfinaeParameter, 1>
sfinaeParameters(const clang::RedeclarableTemplateDecl &Template);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SFINAEPARAMETER_H
