//===- Visibility.h - What hides a static -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_VISIBILITY_H
#define FIRSTUSE_CHECKS_EXTRACT_VISIBILITY_H

#include "checks/extract/Extraction.h"

namespace firstuse {

/// What is written for an instantiation, or else \p Named itself.
const clang::NamedDecl &patternOf(const clang::NamedDecl &Named);

/// Visits the classes and enumerations that a type is derived from.
void forEachTag(clang::QualType Given,
                llvm::function_ref<void(const clang::TagDecl &)> Visit);

/// Fills in the facts about exports. Sharing::PerFile and OnWindows must be
/// set.
void describeVisibility(Extraction &Unit, const clang::VarDecl &Definition,
                        const clang::DeclaratorDecl &Owner, Sharing &Facts);

/// Visits, once each, the declarations that the template arguments of an
/// instance or of its scopes name, and those that their arguments do.
void forEachTemplateArgument(
    const clang::Decl &Instance,
    llvm::function_ref<void(const clang::NamedDecl &)> Visit);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_VISIBILITY_H
