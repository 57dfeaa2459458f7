//===- Process.h - The rest of a static's process ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fix must allow for code that we don't see. How much of that there can be,
// and what it can reach, depends on what the whole process calls and exports.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_SAFETY_PROCESS_H
#define FIRSTUSE_CHECKS_FIX_SAFETY_PROCESS_H

#include "checks/analysis/ProgramEffects.h"
#include <map>

namespace firstuse {

/// Each question is about the processes that a file is in.
class Process {
public:
  explicit Process(ProgramEffects &Effects);

  /// A function whose body we lack and that the catalogue does not list, or
  /// Absent. It may start a thread, keep a callback, or open a module.
  SymbolId foreignCall(FileIndex File) const { return find(Foreign, File); }
  /// The same, outside the standard library.
  SymbolId otherLibraryCall(FileIndex File) const {
    return find(OtherLibraries, File);
  }
  /// A function that the code names and that writes a setting, reads a count or
  /// uses errno, or Absent.
  SymbolId named(Category Kind, FileIndex File) const;

  /// Whether it maps memory that others can see.
  bool sharesMemory(FileIndex File) const {
    return find(Mappers, File) != Absent;
  }

  /// Whether it may make a pointer whose target we don't know.
  bool losesPointers(FileIndex File) const {
    return find(Losers, File) != Absent;
  }

  /// A function that makes a mutable pointer or reference to the static, or
  /// null.
  const Routine *lenderOf(SymbolId Id) const { return Lenders.lookup(Id); }

  /// Whether code that we don't see can name the file's external symbols.
  bool isOpen(FileIndex File) const { return Open[File]; }
  /// Whether its binary is one that nothing links, and any process may open.
  bool mayBeOpened(FileIndex File) const {
    return Whole.layout().binariesOf(File).anyCommon(Openable);
  }
  /// Whether the file's binary may be unloaded while the process runs on.
  bool mayUnload(FileIndex File) const {
    return Whole.layout().binariesOf(File).anyCommon(Unloadable);
  }

  /// One of the functions that \p Start runs, if the linker may call another in
  /// its place.
  const Routine *replacedCallee(ProgramEffects &Effects,
                                const Routine &Start) const;

  /// The program's own operator new and operator delete, or malloc and free, if
  /// the initializer may call them.
  std::vector<const Routine *> allocatorsOf(const Variable &Var) const;
  /// Those of them that free.
  std::vector<const Routine *> deallocators(FileIndex File) const {
    return within(Deallocators, File);
  }

private:
  /// By process, one function that it calls.
  using Examples = std::vector<SymbolId>;
  void note(Examples &Into, SymbolId Callee, FileIndex File) const;
  SymbolId find(const Examples &Among, FileIndex File) const;
  void findForeignCalls(ProgramEffects &Effects);
  void readSymbols();
  void findReplaced();
  std::vector<const Routine *> within(std::vector<const Routine *> All,
                                      FileIndex File) const;

  const Program &Whole;
  Examples Foreign, OtherLibraries;
  /// Functions that the project declares, and that no file of it defines.
  Examples Undefined;
  Examples Openers, Mappers, Losers;
  std::map<Category, Examples> ByCategory;
  llvm::BitVector Open, Openable, Unloadable;
  std::vector<const Routine *> Allocators, Deallocators;
  llvm::DenseSet<const Routine *> Replaced;
  llvm::DenseMap<SymbolId, const Routine *> Lenders;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_SAFETY_PROCESS_H
