//===- Html.h - What the parts of the web page share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_REPORT_HTML_H
#define FIRSTUSE_REFACTOR_REPORT_HTML_H

#include "refactor/index/Diagnostic.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace firstuse {

/// \p Text as it may stand between tags, or in a quoted attribute.
std::string asHtml(llvm::StringRef Text);

/// Draws the way from the code that runs too early or too late to the fault, as
/// an SVG element. For a finding without such a path, it draws the places of
/// the notes.
void printGraph(const Diagnostic &Found, llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_HTML_H
