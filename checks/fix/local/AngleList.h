//===- AngleList.h - Template parameters and arguments ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_ANGLELIST_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_ANGLELIST_H

#include "checks/fix/local/ParsedText.h"
#include <set>

namespace clang {
class TemplateParameterList;
} // namespace clang

namespace firstuse {

/// A list of template parameters or arguments, as it is written.
struct AngleList {
  clang::SourceLocation Open, Close;
  /// Where each item begins.
  llvm::SmallVector<clang::SourceLocation> Items;
};

AngleList angleListOf(const clang::TemplateParameterList &Parameters);

/// The tokens of each item of a list.
using ListItems = std::vector<llvm::ArrayRef<accessor::Token>>;

/// Empty if a macro or a directive hides where the items begin and end.
ListItems splitList(ParsedText &Text, const AngleList &List);
/// The arguments after a name, going by the tokens alone.
ListItems splitArguments(const accessor::Token *Name);
/// Deletes some of the items, which must not be all, with their commas.
std::vector<Edit> cutItems(const ListItems &Items,
                           const std::set<unsigned> &Indexes);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_ANGLELIST_H
