//===- TypeTables.h - Room for Clang's types --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang keeps each type once, in hash tables that it lets fill up and then
// doubles. Every probe and every move reads a node that is no longer in the
// processor's cache. In code that is heavy in templates, keeping the tables
// sparse saves a tenth of the parse, and changes nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_TYPETABLES_H
#define FIRSTUSE_REFACTOR_PARSE_TYPETABLES_H

#include <memory>

namespace clang {
class FrontendAction;
} // namespace clang

namespace firstuse {

std::unique_ptr<clang::FrontendAction>
withSparseTypeTables(std::unique_ptr<clang::FrontendAction> Action);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_TYPETABLES_H
