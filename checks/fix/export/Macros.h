//===- Macros.h - What a project's macros stand for -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These go by every definition in the raw text, so that a choice also suits the
// configurations that this build is not.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_MACROS_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_MACROS_H

#include "checks/fix/text/Conditionals.h"

namespace firstuse::exporter {

using accessor::expansionOf;
using accessor::hasAny;
using accessor::SourceFile;
using accessor::SourceSet;
using accessor::Token;
using Words = accessor::MacroWords;

/// Whether these words of a specifier give default visibility, or dllexport.
bool saysExport(const Words &All);

constexpr llvm::StringLiteral ExportAttribute =
    "[[gnu::visibility(\"default\")]]";
constexpr llvm::StringLiteral HideAttribute = "[[gnu::visibility(\"hidden\")]]";

struct ExportMacro {
  std::string Name;
  /// The directive that brings it, if the file lacks that.
  std::string Include;
};

/// The macro that the file of \p Place, or else those beside it, mark their
/// exports with. \p Configured, if it is not empty, is the user's choice.
std::optional<ExportMacro> findExportMacro(const Token *Place,
                                           llvm::StringRef Configured,
                                           SourceSet &Sources);

/// The name in an #include directive, without "../". Empty for another token.
llvm::StringRef includedBy(const Token &Hash);
/// A directive with all its lines.
llvm::StringRef directiveText(const Token &Hash);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_MACROS_H
