//===- Commands.h - The subcommands -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_COMMANDS_H
#define FIRSTUSE_REFACTOR_TOOL_COMMANDS_H

#include "refactor/tool/Options.h"

namespace firstuse {

class Inspection;
class Run;

/// The exit status.
enum Status : int {
  Clean = 0,
  HasFindings = 1,
  /// The run is incomplete or wrong. Every llvm::Error ends in this one.
  Failed = 2,
};

llvm::Expected<Status> runCheck(Run &This);
llvm::Expected<Status> runFix(Run &This);
llvm::Expected<Status> runIndex(Run &This);
llvm::Expected<Status> runAudit(Inspection &This);
/// With no finding, returns the command's own status.
llvm::Expected<Status> runTrace(Inspection &This);
llvm::Expected<Status> runExplain(llvm::ArrayRef<llvm::StringRef> Arguments);
/// Returns clang-tidy's own status.
llvm::Expected<Status> runTidy(llvm::ArrayRef<llvm::StringRef> Arguments);

llvm::Expected<std::string> findPlugin();

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_COMMANDS_H
