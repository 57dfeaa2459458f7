//===- Binding.h - What the linker and the loader join ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Layout says which files may end up together. This says which of an archive's
// files do, which binaries meet at run time, and whether they then bind a
// symbol to one definition. A binary is a position in Layout::units().
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_BINDING_H
#define FIRSTUSE_CHECKS_LINK_BINDING_H

#include "checks/link/Emission.h"
#include "checks/link/VersionScript.h"
#include <map>

namespace firstuse {

enum class BarrierKind : std::uint8_t {
  Visibility,
  Dll,
  VersionScript,
  ExcludedArchive,
  /// A program exports nothing to what it opens at run time.
  ClosedProgram,
  /// GCC's unique symbols get past these two.
  Symbolic,
  LocalScope,
};

/// What keeps two binaries of one process from sharing a symbol.
struct Barrier {
  BarrierKind Kind;
  /// The one that keeps its definition to itself.
  unsigned Binary;
};

inline llvm::StringRef sourceOf(const Program &Whole, FileIndex File) {
  return Whole.summary(File).source();
}

class Binding {
public:
  explicit Binding(const Program &Whole);

  const LinkUnit &unit(unsigned Binary) const { return Links.units()[Binary]; }
  bool is(unsigned Binary, UnitKind Wanted) const {
    return unit(Binary).Kind == Wanted;
  }
  /// The other binaries that are in some process with this one.
  const llvm::BitVector &neighboursOf(unsigned Binary) const {
    return Neighbours[Binary];
  }
  /// Whether the linker takes the file into the binary.
  bool holds(unsigned Binary, FileIndex File);
  /// Whether we know all that the linker is given for it, and so what it drops.
  bool isComplete(unsigned Binary) const {
    return unit(Binary).IsComplete &&
           llvm::all_of(unit(Binary).Links,
                        [&](unsigned Link) { return unit(Link).IsComplete; });
  }
  bool scriptHides(unsigned Binary, llvm::StringRef Symbol) const {
    return Scripts[Binary].hides(Symbol);
  }
  /// Whether the binary hides all of the file's symbols, as an archive's.
  bool excludes(unsigned Binary, FileIndex File) const;

  /// A binary that defines a symbol, and the file that brings the definition.
  struct Definer {
    unsigned Binary;
    FileIndex File;
    bool Hidden;
  };
  /// For two neighbours among \p All, on ELF.
  std::optional<Barrier> barrier(const Definer &A, const Definer &B,
                                 llvm::ArrayRef<Definer> All,
                                 llvm::StringRef Symbol) const;

  /// Whether \p User, as a part of \p Binary, would link and load with a call
  /// of a new function in \p Home, a file of that same binary.
  bool canCallWithin(unsigned Binary, FileIndex User, FileIndex Home) const;
  /// The same for a function that another binary exports. A library that left
  /// it to the loader would no longer link by itself.
  bool canImport(unsigned Binary, unsigned Exporter) const {
    return llvm::is_contained(unit(Binary).Links, Exporter);
  }

private:
  static void join(const llvm::BitVector &Process,
                   std::vector<llvm::BitVector> &Met);
  void addOpenedLibraries();
  llvm::BitVector withLibraries(unsigned Binary) const;
  bool isVariantOf(unsigned A, unsigned B) const;
  bool owns(unsigned Unit, FileIndex File) const {
    return OwnFiles[Unit][File];
  }
  void indexSymbols();
  const llvm::BitVector &filesOf(unsigned Binary);
  std::optional<FileIndex> memberFor(SymbolId Id, unsigned Binary,
                                     const llvm::BitVector &Taken);

  const Program &Whole;
  const Layout &Links;

  std::vector<VersionScript> Scripts;
  std::vector<llvm::BitVector> OwnFiles;
  /// Those that a binary meets by linking alone, and all that it meets.
  std::vector<llvm::BitVector> LinkedWith, Neighbours;
  /// The programs that open libraries at run time, and what they link.
  llvm::BitVector Openers;

  // These are filled when an archive is first asked about.
  std::map<unsigned, llvm::BitVector> Files;

  /// The files with a definition that is not inline, and whether it is hidden.
  llvm::DenseMap<SymbolId, llvm::SmallVector<std::pair<FileIndex, bool>, 1>>
      Definers;
  llvm::DenseMap<llvm::StringRef, SymbolId> ByKey;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_BINDING_H
