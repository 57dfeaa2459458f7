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

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_REPORT_PAGES_H
