//===- Arguments.h - What the arguments of a call say -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_ARGUMENTS_H
#define FIRSTUSE_CHECKS_EXTRACT_ARGUMENTS_H

#include "checks/extract/Extraction.h"

namespace firstuse {

CallKeys keysOf(llvm::ArrayRef<const clang::Expr *> Arguments,
                Extraction &Unit);

/// Whether it is a C string, or a string of the standard library.
bool isText(const clang::Expr &Argument);

/// The parameter that an argument is, but for conversions. Or null.
const clang::ParmVarDecl *parameterIn(const clang::Expr &Argument);

/// Whether the argument is an empty value, as in `x = {}` or `x = nullptr`. If
/// a constructor makes that, \p Maker receives it.
bool isEmptyValue(const clang::Expr &Argument,
                  const clang::CXXConstructorDecl *&Maker);

/// Whether it is that, or the first mention of a local that starts as one.
bool isStillEmpty(const clang::Expr &Argument);

/// Whether it is arithmetic on constants, with functions such as sqrt, which
/// compilers work out themselves.
bool isFolded(const clang::Expr &Value, const clang::ASTContext &Context);

/// Whether these arguments of dlopen ask for RTLD_NODELETE.
bool pinsLibrary(llvm::ArrayRef<const clang::Expr *> Arguments,
                 const clang::ASTContext &Context);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_ARGUMENTS_H
