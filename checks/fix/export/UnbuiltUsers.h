//===- UnbuiltUsers.h - Who else needs a moved function ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_UNBUILTUSERS_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_UNBUILTUSERS_H

#include "checks/fix/text/SourceSet.h"
#include "checks/model/Summary.h"

namespace firstuse::exporter {

/// Those of the sources \p Users that may call a header's function, or use its
/// variable, directly or through other inline code. That does not count code
/// which needs \p Home already, if that is given.
std::vector<llvm::StringRef> usersAmong(std::vector<llvm::StringRef> Users,
                                        llvm::StringRef Name,
                                        llvm::StringRef Header,
                                        accessor::SourceSet &Sources,
                                        const Summary *Home = nullptr);

/// Whether \p Home is named after the header, and no configuration of the
/// header does without it.
bool isOwnSource(const Summary &Home, llvm::StringRef Header,
                 accessor::SourceSet &Sources);

/// Whether each of \p Users is shown to be linked with \p Home already: it
/// calls a function of that file, and no other source may take that file's
/// place.
bool areLinkedWith(llvm::ArrayRef<llvm::StringRef> Users, const Summary &Home,
                   accessor::SourceSet &Sources);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_UNBUILTUSERS_H
