//===- Console.h - What the commands print ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_CONSOLE_H
#define FIRSTUSE_REFACTOR_TOOL_CONSOLE_H

#include "refactor/report/Report.h"
#include "refactor/tool/Options.h"

namespace firstuse {

/// Starts a line of ours on standard error, after all that is due on output.
llvm::raw_ostream &say();

/// Prints in the chosen format, and writes the page if one is asked for.
llvm::Error publish(const Report &What, const Options &Given,
                    llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_CONSOLE_H
