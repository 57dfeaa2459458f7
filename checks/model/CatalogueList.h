//===- CatalogueList.h - One list of the catalogue --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_CATALOGUELIST_H
#define FIRSTUSE_CHECKS_MODEL_CATALOGUELIST_H

#include "checks/model/Settings.h"

namespace firstuse {

/// The globs under "[Name]" in catalogue.txt, which must have that list.
std::vector<llvm::StringRef> catalogueGlobs(llvm::StringRef Name);
NameSet catalogueList(llvm::StringRef Name);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_CATALOGUELIST_H
