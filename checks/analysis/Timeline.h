//===- Timeline.h - What runs at load and at exit ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_TIMELINE_H
#define FIRSTUSE_CHECKS_ANALYSIS_TIMELINE_H

#include "checks/analysis/FlowGraph.h"
#include "checks/analysis/Reach.h"
#include <memory>

namespace firstuse {

/// The roots of a program before and after main, and what each reaches.
class Timeline {
public:
  explicit Timeline(const Program &Whole);

  const Program &program() const { return Whole; }
  const FlowGraph &flow() const { return Flow; }

  /// Dynamic initializers, and functions with the `constructor` attribute.
  llvm::ArrayRef<const Routine *> loadRoots() const { return LoadRoots; }

  bool isLoadRoot(const Routine &Code) const;
  /// Whether it may run after load with no call that we can see: main, a
  /// callback, what runs at exit, and a library's external functions.
  bool isEntry(const Routine &Code) const;
  /// The steps that may call a function, or run a lazy static's initializer.
  llvm::ArrayRef<Site> callersOf(const Routine &Code) const;

  struct ExitRoot {
    const Routine *Code;
    /// The call of atexit, if that is why it runs.
    Site Registration;
  };
  /// Destructors of statics, functions with the `destructor` attribute, and
  /// handlers.
  llvm::ArrayRef<ExitRoot> exitRoots();

  /// What a root reaches if it runs while the program loads, or later. The
  /// difference is which code may have stored something before.
  const Reach &atLoad(const Routine &Root) { return reach(Root, true); }
  const Reach &afterLoad(const Routine &Root) { return reach(Root, false); }
  /// The same, solved anew with other options.
  Reach solve(const Routine &Root, bool AtLoad, ReachOptions Options);

  /// The first call of a device runtime on a path.
  std::optional<Reach::OutsideCall> deviceCall(const Reach &Path) const;
  bool isDeviceCall(SymbolId Callee) const;

private:
  const Reach &reach(const Routine &Root, bool AtLoad);
  void findEarlyCode();

  const Program &Whole;
  FlowGraph Flow;
  std::vector<const Routine *> LoadRoots;
  std::optional<std::vector<ExitRoot>> ExitRoots;
  /// The code that initializers call directly or indirectly, by name.
  RoutineSet EarlyCode;
  /// Null while it is being solved.
  std::map<std::pair<const Routine *, bool>, std::unique_ptr<Reach>> Reaches;
  std::map<std::tuple<SymbolId, FileIndex, bool>, ValueSet> SlotContents;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_TIMELINE_H
