//===- Program.h - All summaries, linked ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_PROGRAM_H
#define FIRSTUSE_CHECKS_LINK_PROGRAM_H

#include "checks/link/Layout.h"
#include "checks/model/Finding.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/TinyPtrVector.h"

namespace firstuse {

/// A symbol of the whole program. An internal one has an id for each file.
using SymbolId = std::uint32_t;

struct Variable;

/// One file's definition of a function.
struct Routine {
  const Function *Body;
  FileIndex File;
  SymbolId Id;
  /// The static that it initializes or destroys.
  const Variable *Owner = nullptr;
};

/// One file's definition of a static.
struct Variable {
  const Static *Facts;
  FileIndex File;
  SymbolId Id;
  const Routine *Initializer = nullptr, *Destructor = nullptr;
};

/// A step, and the function that it is in.
struct Site {
  const Routine *In = nullptr;
  const Step *At = nullptr;

  explicit operator bool() const { return At != nullptr; }
};

class Program {
public:
  /// The summaries must outlive the program. \p Partial says that they are not
  /// all that the link units hold.
  Program(std::vector<const Summary *> Summaries,
          llvm::ArrayRef<LinkUnit> Units, bool Partial);
  Program(const Program &) = delete;

  const Layout &layout() const { return Links; }
  const Summary &summary(FileIndex File) const { return *Summaries[File]; }
  unsigned fileCount() const { return Summaries.size(); }
  bool isPartial() const { return Partial; }
  /// By file, and then in each summary's order.
  llvm::ArrayRef<Routine> routines() const { return Routines; }
  llvm::ArrayRef<Variable> variables() const { return Variables; }

  SymbolId id(FileIndex File, SymbolIndex Index) const {
    return Ids[File][Index];
  }
  SymbolId target(Site Where) const {
    return id(Where.In->File, Where.At->Target);
  }
  const Symbol &symbol(SymbolId Id) const { return *Entities[Id].Facts; }
  const std::string &name(SymbolId Id) const { return symbol(Id).Name; }

  /// The definitions that a reference in the file \p From may bind to.
  llvm::TinyPtrVector<const Routine *> callees(SymbolId Id,
                                               FileIndex From) const;
  const Variable *variable(SymbolId Id, FileIndex From) const;
  /// The definitions in all files.
  llvm::ArrayRef<const Variable *> definitions(SymbolId Id) const {
    return Entities[Id].Variables;
  }
  /// What a virtual call of \p Method runs in an object of \p Class, or Absent.
  SymbolId overrider(SymbolId Class, SymbolId Method) const;
  llvm::ArrayRef<SymbolId> overriders(SymbolId Method) const;

  /// Whether code that we don't see can call the file's external functions.
  bool isOpen(FileIndex File) const { return Open[File]; }

  Location locate(FileIndex File, Point Where) const {
    return {summary(File).Files[Where.File], Where.Offset};
  }
  Location locate(Site Where) const {
    return locate(Where.In->File, Where.At->Where);
  }
  Location locate(const Routine &Code) const {
    return locate(Code.File, Code.Body->Where);
  }
  Location locate(const Variable &Var) const {
    return locate(Var.File, Var.Facts->Where);
  }
  VariableKey key(const Variable &Var) const {
    return {locate(Var), Var.Facts->Spelling};
  }

private:
  struct Entity {
    const Symbol *Facts;
    llvm::TinyPtrVector<const Routine *> Routines;
    llvm::TinyPtrVector<const Variable *> Variables;
  };

  void numberSymbols();
  void addDefinitions(FileIndex File);
  void addClasses(FileIndex File);
  void findOpenFiles();
  template <typename Definition>
  llvm::TinyPtrVector<const Definition *>
  bind(llvm::ArrayRef<const Definition *> All, FileIndex From) const;

  std::vector<const Summary *> Summaries;
  Layout Links;
  bool Partial;
  std::vector<std::vector<SymbolId>> Ids;
  std::vector<Entity> Entities;
  std::vector<Routine> Routines;
  std::vector<Variable> Variables;
  llvm::DenseMap<std::pair<SymbolId, SymbolId>, SymbolId> VirtualTables;
  llvm::DenseMap<SymbolId, llvm::SmallVector<SymbolId, 2>> Overriders;
  llvm::BitVector Open;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_PROGRAM_H
