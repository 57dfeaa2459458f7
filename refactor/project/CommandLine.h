//===- CommandLine.h - Words of a shell command -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_COMMANDLINE_H
#define FIRSTUSE_REFACTOR_PROJECT_COMMANDLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace firstuse {

using Words = std::vector<std::string>;

/// Splits a command as its shell would, expanding nothing.
Words splitCommand(llvm::StringRef Command);

/// One run of a program.
struct SimpleCommand {
  std::string Directory;
  Words Arguments;
};

/// Splits "cd DIR && A && B" into A and B, which run in DIR.
std::vector<SimpleCommand> splitSequence(llvm::ArrayRef<std::string> Line,
                                         llvm::StringRef Directory);

/// Replaces each @FILE, and each --options-file of nvcc, by the words in it.
llvm::Expected<Words> expandResponseFiles(llvm::ArrayRef<std::string> Command,
                                          llvm::StringRef Directory);

struct ProgramOutput {
  std::string Output, Errors;
  int Status = 0;
};

/// Runs a program with no input. Fails only if it does not start, is killed, or
/// takes more than \p Seconds, where those are not zero.
llvm::Expected<ProgramOutput> runToEnd(llvm::ArrayRef<std::string> Command,
                                       unsigned Seconds);

/// Runs a short query with no input. \p Command starts with the program's path.
/// If the program fails, the error holds the first line of its complaint.
llvm::Expected<ProgramOutput> runProgram(llvm::ArrayRef<std::string> Command);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_COMMANDLINE_H
