//===- Compat.h - Differences between LLVM versions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_COMPAT_H
#define FIRSTUSE_CHECKS_EXTRACT_COMPAT_H

#include "clang/AST/ASTContext.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

namespace firstuse {

/// The table of the driver's flags, and their `OPT_` constants.
#if LLVM_VERSION_MAJOR >= 22
using clang::getDriverOptTable;
namespace driver_options = clang::options;
#else
using clang::driver::getDriverOptTable;
namespace driver_options = clang::driver::options;
#endif

inline clang::QualType typeOf(const clang::TagDecl &Tag) {
#if LLVM_VERSION_MAJOR >= 22
  return Tag.getASTContext().getCanonicalTagType(&Tag);
#else
  return Tag.getASTContext().getTagDeclType(&Tag);
#endif
}

/// The argument of a `constructor` or `destructor` attribute.
template <typename Attribute>
std::optional<unsigned>
priorityOf(const Attribute &Given,
           [[maybe_unused]] const clang::ASTContext &Context) {
#if LLVM_VERSION_MAJOR >= 22
  if (!Given.getPriority())
    return std::nullopt;
  return Given.getPriority()->EvaluateKnownConstInt(Context).getZExtValue();
#else
  return Given.getPriority();
#endif
}

/// The `A` of `typename A::B`, or null.
inline const clang::Type *qualifierOf(const clang::DependentNameType &Member) {
#if LLVM_VERSION_MAJOR >= 22
  clang::NestedNameSpecifier Scope = Member.getQualifier();
  return Scope.getKind() == clang::NestedNameSpecifier::Kind::Type
             ? Scope.getAsType()
             : nullptr;
#else
  return Member.getQualifier()->getAsType();
#endif
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_COMPAT_H
