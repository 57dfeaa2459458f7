//===- Inspection.h - What audit and trace have in common -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_INSPECTION_H
#define FIRSTUSE_REFACTOR_TOOL_INSPECTION_H

#include "refactor/index/Configuration.h"
#include "refactor/tool/Console.h"

namespace firstuse {

/// A look at binaries, configured by the command line and by the .clang-tidy
/// that applies to the root.
class Inspection {
public:
  static llvm::Expected<std::unique_ptr<Inspection>>
  start(const Options &Given);

  llvm::StringRef root() const { return Place.Root; }
  const Settings &settings() { return Config->settingsFor(fileInRoot()); }

  /// Sorts the findings, drops those that are not wanted, and then publishes
  /// the rest or moves them into a new baseline. \p What keeps those published.
  llvm::Error deliver(Report &What, llvm::raw_ostream &OS);

  const Options &Given;

private:
  explicit Inspection(const Options &Given) : Given(Given) {}
  std::string fileInRoot() const { return Place.Root + "/file"; }
  bool isUnwanted(const Diagnostic &Found);

  /// It has only a root.
  Project Place;
  std::unique_ptr<Configuration> Config;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_INSPECTION_H
