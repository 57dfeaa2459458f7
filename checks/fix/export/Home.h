//===- Home.h - The source that takes definitions ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_HOME_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_HOME_H

#include "checks/fix/accessor/EditBuffer.h"
#include "checks/fix/export/Definition.h"
#include "checks/fix/export/Surroundings.h"
#include "checks/model/Summary.h"

namespace firstuse::exporter {

/// Whether \p Function, from a header, would mean the same at the end of
/// \p Source in every configuration. \p Facts is its summary.
bool canTake(const SourceFile &Source, const Summary &Facts, Span Function,
             SourceSet &Sources);

/// Whether a function calls nothing except to build its statics, so that
/// little can depend on where it is compiled.
bool onlyKeepsState(Span Body, SourceSet &Sources);

/// Adds the definitions at the end, within the last namespace if that is
/// theirs.
void addDefinitions(llvm::ArrayRef<Definition> All, accessor::EditBuffer &Out);

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_HOME_H
