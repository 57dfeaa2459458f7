//===- Pages.h - The manual's page for each check ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_REPORT_PAGES_H
#define FIRSTUSE_REFACTOR_REPORT_PAGES_H

#include "llvm/ADT/StringRef.h"

namespace firstuse {

/// The Markdown of docs/checks/NAME.md, for "firstuse-NAME".
llvm::StringRef pageOf(llvm::StringRef Check);

/// The first sentence of the page, on one line and without links.
std::string descriptionOf(llvm::StringRef Check);

/// The page's first paragraph, on one line.
std::string introductionOf(llvm::StringRef Check);

/// \p Markdown with each link into the manual replaced by its text.
std::string withoutLinks(llvm::StringRef Markdown);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_PAGES_H
